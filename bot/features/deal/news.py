"""What the deal adds to the daily post, to statistics, to the home card and to a season's end."""

from dataclasses import dataclass
from datetime import datetime

from bot.chat.events import DailyNews, DealPodium, Honours, Medallist
from bot.chat.home import HomeEntries, HomeEntry, HomeRank
from bot.chat.incoming.days import Days
from bot.chat.outgoing.cards import Section
from bot.features.deal.attempts import AttemptStore
from bot.features.deal.boards import Boards
from bot.features.deal.line import ROUNDS
from bot.features.deal.scoring import monday_of
from bot.i18n.translator import Translator
from bot.storage.puzzles import streak_of
from bot.storage.servers import ServerStore
from bot.wording.podium import MEDALS
from bot.wording.shared_buttons import deal_button
from bot.wording.text import dotted, lines, plain, streak_text

_TREND_DAYS = 7


@dataclass
class News:
    boards: Boards
    days: Days
    servers: ServerStore
    store: AttemptStore

    async def for_daily_post(self, asked: DailyNews) -> str:
        tr, scope_id, text = asked.tr, asked.venue.scope_id, []
        zone = (await self.servers.settings(scope_id)).time_zone
        today = datetime.fromtimestamp(asked.now, zone).toordinal()
        if top := await self.boards.podium(scope_id, today - 1, today - 1):
            text += [tr("**Yesterday's daily deal**"), *(_medal(tr, each) for each in top)]
        monday = monday_of(today)
        if asked.opens_week and (top := await self.boards.podium(scope_id, monday - 7, monday - 1)):
            winners = (_medal(tr, each) for each in top if each.place == 1)
            text += [tr("**Best of last week's daily deals**"), *winners]
        return lines(*text)

    async def for_season(self, asked: DealPodium) -> list[Medallist]:
        span = asked.first_day.toordinal(), asked.last_day.toordinal()
        return await self.boards.podium(asked.scope_id, *span)

    async def for_stats(self, asked: Honours) -> str | None:
        """Others see only the days that are on this place's tables."""
        request, user_id = asked.request, asked.user_id
        is_own = user_id == request.user_id and not asked.is_public
        tr, now = request.shared_tr if asked.is_public else request.tr, await self.days.now(request)
        scope_id = user_id if is_own else request.venue.scope_id
        if not (played := await self.boards.days_of(scope_id, user_id, now.toordinal())):
            return None
        trend = " → ".join(str(row.score) for row in played[-_TREND_DAYS:])
        streak = streak_of(played, now.toordinal(), now.timestamp())
        return dotted(
            tr("**Daily deal:** {scores}", scores=trend),
            streak_text(tr, streak) if streak else None,
        )

    async def for_home(self, asked: HomeEntries) -> list[HomeEntry]:
        request, tr = asked.request, asked.request.tr
        attempt = await self.store.of(request.user_id, (await self.days.now(request)).date())
        text = tr("📅 **Today's deal:** the same tiles for everyone, in about five minutes.")
        if attempt and attempt.play.line.is_over:
            text = tr("📅 **Today's deal:** you scored {score}.", score=attempt.play.result.score)
        elif attempt:
            text = tr(
                "📅 **Today's deal:** you are in round {round} of {total}.",
                round=attempt.play.line.position.number,
                total=ROUNDS,
            )
        return [(HomeRank.DEAL, Section(text, deal_button(tr)))]


def _medal(tr: Translator, who: Medallist) -> str:
    return dotted(f"{MEDALS[who.place]} {plain(tr, who.name or '')}", str(who.score))
