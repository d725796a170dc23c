"""A finished attempt: its score, where that stands, and sharing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from discord import ButtonStyle

from bot.chat.incoming.buttons import button
from bot.chat.incoming.days import Days, end_of_day
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Button, Card, rows
from bot.chat.outgoing.sharing import Sharing
from bot.features.deal import scoring
from bot.features.deal.attempts import Attempt, AttemptStore, ComputerAttempt
from bot.features.deal.boards import Board, Boards, Entrant
from bot.features.deal.buttons import (
    BEST_LINE,
    DEAL_OF,
    DEAL_REVIEW,
    deal_title,
    points_of,
    table_button,
    what_counts,
)
from bot.features.deal.deals import Deals
from bot.features.deal.line import ROUNDS
from bot.features.deal.referee import Play
from bot.features.deal.watches import Watches
from bot.i18n.translator import Translator
from bot.storage.puzzles import streak_of
from bot.wording.shared_buttons import TODAYS_DEAL
from bot.wording.text import LEVELS, dotted, lines, plain, streak_text

_SUBJECT = "deal"
# By the least score of a round.
_MARKS = {85: "🟩", 65: "🟨", 0: "🟥"}


@dataclass
class Results:
    boards: Boards
    days: Days
    deals: Deals
    sharing: Sharing
    store: AttemptStore
    watches: Watches

    @button("deal-share")
    async def share(self, request: Request, day: date) -> None:
        tr, now = request.shared_tr, await self.days.now(request)
        attempt = await self.deals.finished(request, day)
        if await self.boards.standing(_board(request, day), request.user_id) is None:
            raise DeclinedError("Only a score on this leaderboard can be shared here.")
        text = lines(
            dotted(f"**{plain(tr, request.name)}**", deal_title(tr, day)),
            _score_line(tr, attempt.play),
            _marks_line(tr, attempt.play, await self._streak(attempt, now)),
        )
        play = TODAYS_DEAL.button(tr("Play"), style=ButtonStyle.primary)
        rest = await self.card(request, attempt, now, may_share=False)
        await self.sharing.post(
            request, _SUBJECT, (text, *rows([play, table_button(tr, day)])), rest, day
        )

    @button("deal-watch")
    async def watch(self, request: Request, day: date, on: bool) -> None:
        now, attempt = await self.days.now(request), await self.deals.finished(request, day)
        if on and _may_watch(request, day, now):
            await self.watches.begin(request, now, end_of_day(now))
        else:
            await self.watches.end(request.venue.scope_id, request.user_id)
        await request.reply.update(await self.card(request, attempt, now))

    async def card(
        self, request: Request, attempt: Attempt, now: datetime, *, may_share: bool = True
    ) -> Card:
        tr, day, result = request.tr, attempt.day, attempt.play.result
        place, is_today = await self._place(request, attempt, now), day >= now.date()
        text = [
            f"### {deal_title(tr, day)}",
            _score_line(tr, attempt.play),
            _marks_line(tr, attempt.play, await self._streak(attempt, now)),
            _beside_computers(tr, result.score, await self.deals.computers(day)),
            place if request.venue.delivery.has_company else None,
            None if attempt.is_ranked else tr("This attempt is unranked."),
            f"-# {what_counts(tr)}",
        ]
        buttons = [
            table_button(tr, day)._replace(style=ButtonStyle.primary),
            DEAL_REVIEW.button(tr("Review"), day, 1),
            BEST_LINE.button(tr("Best line"), day, 1),
        ]
        more = []
        if place and may_share and await self.sharing.is_offered(request, _SUBJECT, day):
            more.append(self.share.button(tr("Share"), day))
        if place and _may_watch(request, day, now):
            if await self.watches.is_on(request.venue.scope_id, request.user_id, day):
                text.append(tr("-# I will send you one DM if someone passes you here today."))
                more.append(self.watch.button(tr("Do not tell me"), day, False))
            else:
                more.append(self.watch.button(tr("Tell me if I am passed"), day, True))
        if is_today:
            at = f"<t:{int(end_of_day(now))}:t>"
            text.append(tr("-# A new deal comes every day at {time}.", time=at))
            more.append(await self.yesterday(tr, attempt, now))
        else:
            more.append(DEAL_OF.button(tr("Today's deal"), now.date()))
        return (lines(*text), *rows(buttons), *rows(more))

    async def yesterday(self, tr: Translator, attempt: Attempt, now: datetime) -> Button:
        day = now.date() - timedelta(days=1)
        earlier = await self.store.of(attempt.user_id, day)
        if earlier and earlier.counts(now) and not earlier.play.line.is_over:
            return DEAL_OF.button(tr("Finish yesterday's"), day)
        return DEAL_OF.button(tr("Yesterday's deal"), day)

    async def _place(self, request: Request, attempt: Attempt, now: datetime) -> str | None:
        """A score that was made elsewhere joins this table on being opened here."""
        board, user_id = _board(request, attempt.day), request.user_id
        standing = await self.boards.standing(board, user_id)
        if standing is None and attempt.is_ranked and (now.date() - attempt.day).days <= 1:
            entrant = Entrant(user_id, request.name, now.timestamp())
            await self.boards.enter(board.scope_id, entrant, board.day)
            self.watches.table_changed(request.venue)
            standing = await self.boards.standing(board, user_id)
        if standing is None:
            return None
        (size,) = await self.boards.size(board)
        if size == 1:
            return request.tr("You are the first to have played here.")
        return request.tr("**Place {place} of {size}** here.", place=standing.place, size=size)

    async def _streak(self, attempt: Attempt, now: datetime) -> int:
        day, user_id = attempt.day.toordinal(), attempt.user_id
        played = await self.boards.days_of(user_id, user_id, day) if attempt.is_ranked else ()
        return streak_of(played, day, now.timestamp())


def _board(request: Request, day: date) -> Board:
    return Board(request.venue.scope_id, day.toordinal())


def _may_watch(request: Request, day: date, now: datetime) -> bool:
    return request.venue.delivery.hands_by_dm and day == now.date()


def _score_line(tr: Translator, play: Play) -> str:
    return dotted(tr("**Score: {score}**", score=play.result.score), points_of(tr, play.result))


def _marks_line(tr: Translator, play: Play, streak: int) -> str:
    """How well each round was played, which says nothing of its tiles or of who won it."""
    rounds = ([c for c in play.choices if c.round == number] for number in range(1, ROUNDS + 1))
    marks = (
        next(mark for least, mark in _MARKS.items() if scoring.score(choices) >= least)
        for choices in rounds
    )
    return dotted("".join(marks), streak_text(tr, streak) if streak else None)


def _beside_computers(tr: Translator, score: int, computers: Sequence[ComputerAttempt]) -> str:
    """The computers come best first."""
    scores = [(each.result.score - score, tr(LEVELS[each.level].word)) for each in computers]
    if level := next((name for gap, name in scores if gap == 0), None):
        return tr("You scored the same as {level}.", level=level)
    beaten = next((name for gap, name in scores if gap < 0), None)
    if not (ahead := [each for each in scores if each[0] > 0]):
        return tr("You beat all four computers.")
    gap, level = ahead[-1]
    if beaten is None:
        return tr("You were {gap} behind {level}.", gap=gap, level=level)
    return tr(
        "You beat {beaten}, and were {gap} behind {level}.", beaten=beaten, gap=gap, level=level
    )
