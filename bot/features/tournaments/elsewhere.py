"""What the daily post, home, statistics and history say of tournaments."""

from dataclasses import dataclass

from bot.chat.events import DailyNews, Honours, OtherHistories
from bot.chat.home import HomeEntries, HomeEntry, HomeRank
from bot.chat.incoming.sight import Sights
from bot.chat.outgoing.cards import Button, Section
from bot.features.tournaments import buttons
from bot.features.tournaments.models import Stage
from bot.features.tournaments.names import moment_text, title_text
from bot.features.tournaments.store import TournamentStore
from bot.wording.text import channel_mention, dotted, lines

# A day on which the clocks go back.
_DAY_SECONDS = 25 * 3600


@dataclass
class Elsewhere:
    sights: Sights
    store: TournamentStore

    async def coming(self, asked: DailyNews) -> str | None:
        """Those that start before the next post, and once a week the next whenever it is."""
        tr, listed = asked.tr, await self.store.open_in_sight(self.sights.of_readers(asked.venue))
        ahead = [(at, each.plan) for each in listed if (at := each.plan.starts_at or 0) > asked.now]
        soon = [(at, plan) for at, plan in ahead if at <= asked.now + _DAY_SECONDS]
        said = (
            tr(
                "🏆 **Next tournament:** {name}, {when}. Sign up in {channel}.",
                name=title_text(tr, plan),
                when=moment_text(at),
                channel=channel_mention(plan.channel_id),
            )
            for at, plan in soon or ahead[: asked.opens_week]
        )
        return lines(*said) or None

    async def for_home(self, asked: HomeEntries) -> list[HomeEntry] | None:
        """The next that the person has joined, or can."""
        request, tr = asked.request, asked.request.tr
        for listed in await self.store.open_in_sight(self.sights.of(request)):
            tournament, plan = await self.store.load(listed.id), listed.plan
            if tournament and tournament.stage is Stage.SIGN_UP:
                when = moment_text(plan.starts_at) if plan.starts_at else None
                text = dotted(f"🏆 **{title_text(tr, plan)}**", when)
                action = buttons.JOIN.button(tr("Join"), listed.id)
                if tournament.entrant(request.user_id):
                    action = Button(tr("Go to tournament"), plan.link)
                return [(HomeRank.GAME_NIGHT, Section(text, action))]
        return None

    async def titles(self, asked: Honours) -> str | None:
        request = asked.request
        tr, sight = request.tr, self.sights.of(request)
        if asked.is_public:
            tr, sight = request.shared_tr, self.sights.of_readers(request.venue, request.parent_id)
        if not (titles := await self.store.titles(sight, asked.user_id)):
            return None
        return tr.plural(
            "🏆 **{count} tournament title:** {name}, {date}",
            "🏆 **{count} tournament titles,** the latest: {name}, {date}",
            len(titles),
            name=title_text(tr, titles[0].plan),
            date=f"<t:{int(titles[0].since)}:d>",
        )

    async def past_ones(self, asked: OtherHistories) -> Button | None:
        has_any = await self.store.finished(self.sights.of(asked.request), 0, 1)
        return buttons.PAST.button(asked.request.tr("Tournaments"), 1) if has_any else None
