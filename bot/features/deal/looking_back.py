"""For whoever has finished: their costliest choices, and where they parted from the best line."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from discord import ButtonStyle

from bot.chat.incoming.buttons import button
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Button, Picture, rows
from bot.chat.outgoing.paging import Page
from bot.computer.coaching.ratings import Analysis
from bot.computer.coaching.reasons import explain
from bot.engine.moves import Move, parse_move
from bot.engine.views import SeatView
from bot.features.deal import scoring
from bot.features.deal.attempts import Attempt, AttemptStore
from bot.features.deal.boards import Board, Boards
from bot.features.deal.buttons import BEST_LINE, DEAL_OF, DEAL_REVIEW
from bot.features.deal.deals import Deals, thinking
from bot.features.deal.line import PLAYER, RIVAL, Line, partings
from bot.features.deal.referee import Referee
from bot.features.deal.scoring import Choice, Result
from bot.i18n.translator import Translator
from bot.storage.people import PeopleStore
from bot.wording.comparison import comparison
from bot.wording.describe import move_label
from bot.wording.quiz import (
    answer_rows,
    choice_heading,
    drawn_line,
    is_right,
    position_card,
    praise,
    retry_prompt,
)
from bot.wording.reasons import reason_in_full
from bot.wording.text import LEVELS, lines, plain

_MOST_REVIEWED = 5
# A choice that lost less than this is within the analysis's own error.
_LEAST_REVIEWED = 0.3


class _Mistake(NamedTuple):
    """`page` holds the one choice, and `marks` is what that took off the score."""

    page: Page[Choice]
    view: SeatView
    analysis: Analysis
    played: Move
    marks: float

    def heading(self, tr: Translator) -> str:
        (choice,) = self.page.items
        return choice_heading(tr, self.page.number, choice.round, choice.number)


@dataclass
class LookingBack:
    boards: Boards
    deals: Deals
    people: PeopleStore
    referee: Referee
    store: AttemptStore

    @DEAL_REVIEW.handler
    async def review(self, request: Request, day: date, rank: int) -> None:
        if mistake := await self._mistake(request, day, rank):
            page = mistake.page
            retry = self.retry.button(request.tr("Try again"), day, page.number, None)
            turns = page.buttons(request.tr, DEAL_REVIEW, day)
            await self._answer(request, day, mistake, None, [*turns, retry])

    @button("deal-retry")
    async def retry(
        self, request: Request, day: date, rank: int, tried: Move | None = None
    ) -> None:
        if (mistake := await self._mistake(request, day, rank)) is None:
            return
        tr, (page, view, analysis, played, _) = request.tr, mistake
        if tried and is_right(analysis, played, tried):
            onward = self.retry.button(
                tr("Next position"), day, page.number + 1, None, style=ButtonStyle.primary
            )
            await self._answer(request, day, mistake, tried, [onward] * (page.number < page.pages))
            return
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        names = [tr(LEVELS[RIVAL].computer)] * 2
        moves = (each for each in view.legal if each in analysis.chances)
        reveal = DEAL_REVIEW.button(tr("Show the answer"), day, page.number)
        card = (
            mistake.heading(tr),
            *position_card(tr, view, names, text_mode=text_mode),
            retry_prompt(tr, view, analysis, played, tried),
            *answer_rows(tr, moves, lambda label, m: self.retry.button(label, day, page.number, m)),
            *rows([reveal, _back(tr, day)]),
        )
        await request.reply.update(card)

    @BEST_LINE.handler
    async def best_line(self, request: Request, day: date, rank: int) -> None:
        tr, attempt = request.tr, await self.deals.finished(request, day)
        own, (name, result, best) = attempt.play.line, await self._best(request, attempt)
        found = partings(own, best)
        if not found or result.merit <= attempt.play.result.merit:
            await _say(request, day, tr("No line here is better than yours."))
            return
        with thinking():
            rated = [(await self.referee.analysis(request.user_id, at[0]), *at) for at in found]
        # The parting that mattered most comes first.
        rated.sort(key=lambda each: each[0].chances[each[2]] - each[0].chances[each[3]])
        page = Page.of(rated, 1, rank)
        ((analysis, position, ours, theirs),) = page.items
        heading = lines(
            tr("### Where your line parted in round {round}", round=position.number),
            tr("-# The best line: {name}, with a score of {score}", name=name, score=result.score),
        )
        parted = tr(
            "You chose **{ours}**, and the round ended {our_end}. The best line chose **{theirs}**, and it ended {their_end}.",
            ours=move_label(tr, ours),
            theirs=move_label(tr, theirs),
            our_end=_round_score(own, position.number),
            their_end=_round_score(best, position.number),
        )
        picture = comparison(tr, position.view, analysis, ours, theirs, is_of_best_line=True)
        text = lines(drawn_line(tr, position.view), parted)
        await self._show(request, day, heading, picture, text, page.buttons(tr, BEST_LINE, day))

    async def _mistake(self, request: Request, day: date, rank: int) -> _Mistake | None:
        """None if there is none, which the person is then told."""
        line, choices = (await self.deals.finished(request, day)).play
        costly = sorted((c for c in choices if c.lost >= _LEAST_REVIEWED), key=lambda c: -c.lost)
        if not costly:
            await _say(request, day, request.tr("None of your choices was a clear mistake."))
            return None
        page = Page.of(costly[:_MOST_REVIEWED], 1, rank)
        position, played = line.before(page.items[0].round, page.items[0].number)
        with thinking():
            analysis = await self.referee.analysis(request.user_id, position)
        marks = scoring.marks_lost(page.items, choices)
        return _Mistake(page, position.view, analysis, played, marks)

    async def _answer(
        self, request: Request, day: date, mistake: _Mistake, found: Move | None, more: list[Button]
    ) -> None:
        """`found` is the good move that the player has just tried."""
        tr, (page, view, analysis, played, marks) = request.tr, mistake
        best = parse_move(page.items[0].best)
        cost = tr(
            "**{move}** took {marks} off your score.",
            move=move_label(tr, played),
            marks=tr.number(marks, 1),
        )
        why = reason_in_full(tr, explain(view, best, played, analysis.solved), best, played)
        text = lines(praise(tr, found, best) if found else drawn_line(tr, view), cost, why)
        picture = comparison(tr, view, analysis, played, best)
        await self._show(request, day, mistake.heading(tr), picture, text, more)

    async def _best(self, request: Request, attempt: Attempt) -> tuple[str, Result, Line]:
        """Whoever heads the table here."""
        tr, day = request.tr, attempt.day
        computer = (await self.deals.computers(day))[0]
        for top in await self.boards.rows(Board(request.venue.scope_id, day.toordinal()), 0, 1):
            theirs = await self.store.of(top.user_id, day)
            if theirs and top.result.merit >= computer.result.merit:
                return plain(tr, top.name), top.result, theirs.play.line
        line = Line.of(attempt.play.line.secret, computer.moves)
        return tr(LEVELS[computer.level].computer), computer.result, line

    async def _show(
        self,
        request: Request,
        day: date,
        heading: str,
        picture: Picture,
        text: str,
        turns: list[Button],
    ) -> None:
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        shown = picture.alt if text_mode else picture._replace(asker=request.user_id)
        await request.reply.update((heading, shown, text, *rows([*turns, _back(request.tr, day)])))


async def _say(request: Request, day: date, text: str) -> None:
    await request.reply.update((text, *rows([_back(request.tr, day)])))


def _back(tr: Translator, day: date) -> Button:
    return DEAL_OF.button(tr("Summary"), day)


def _round_score(line: Line, number: int) -> str:
    outcome = line.match.rounds[number - 1].outcome
    points = outcome.points if outcome else 0
    return f"{points}:0" if outcome and PLAYER in outcome.winners else f"0:{points}"
