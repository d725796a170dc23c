"""What the daily post, statistics and history say of tournaments."""

from dataclasses import dataclass

from bot.chat.events import DailyNews, Honours, OtherHistories
from bot.chat.incoming.sight import Sights
from bot.chat.outgoing.cards import Button
from bot.features.tournaments import buttons
from bot.features.tournaments.names import moment_text, title_text
from bot.features.tournaments.store import TournamentStore
from bot.wording.text import channel_mention


@dataclass
class Elsewhere:
    sights: Sights
    store: TournamentStore

    async def next_one(self, asked: DailyNews) -> str | None:
        tr, sight = asked.tr, self.sights.of_readers(asked.venue)
        coming = await self.store.next_in(sight, asked.now) if asked.opens_week else None
        return coming and tr(
            "🏆 **Next tournament:** {name}, {when}. Sign up in {channel}.",
            name=title_text(tr, coming.plan),
            when=moment_text(coming.plan.starts_at or 0),
            channel=channel_mention(coming.plan.channel_id),
        )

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
