"""A player's review of a finished match: the summary, the costliest choices, and Try again."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import MatchId, button
from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Block, Button, Card, Picture, rows
from bot.chat.outgoing.sender import MessageSender, Posted
from bot.computer.coaching.coach import RatedMove
from bot.computer.coaching.reasons import explain
from bot.computer.coaching.report import Report, report_for
from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView
from bot.features.review import pictures
from bot.features.review.analyses import Analyses
from bot.features.review.steps import SUMMARY, Steps, step_of
from bot.features.review.subject import Subject, Subjects
from bot.i18n.translator import Text, Translator
from bot.runtime.workers import WorkerError
from bot.storage.people import PeopleStore
from bot.tables.refusals import Refusal, RefusedError
from bot.wording import describe
from bot.wording.reasons import reason_text
from bot.wording.shared_buttons import REVIEW, SIDE_STYLES
from bot.wording.text import lines

_PROGRESS_SECONDS = 1.5
_ANALYSES = Limit("analyses", 12, per_seconds=60)

_log = logging.getLogger(__name__)


@dataclass
class _Page:
    """What each card of a review is made from."""

    tr: Translator
    subject: Subject
    report: Report
    text_mode: bool

    def shown(self, picture: Picture) -> Block:
        return picture.alt if self.text_mode else picture

    def choice(self, rank: int) -> tuple[RatedMove, SeatView]:
        if not 1 <= rank <= len(self.report.costliest):
            raise RefusedError(Refusal.OLD_BUTTON)
        rated = self.report.costliest[rank - 1]
        return rated, self.subject.view_before(rated)


@dataclass
class Reviews:
    subjects: Subjects
    analyses: Analyses
    people: PeopleStore
    sender: MessageSender
    limits: PersonLimits

    @REVIEW.handler
    async def review(self, request: Request, match_id: MatchId) -> None:
        """In a message of its own, so that the result stays where it is."""
        posted: Posted | None = None

        async def show(card: Card) -> None:
            nonlocal posted

            async def compose() -> Card:
                return card

            if posted:
                await self.sender.edit(posted, compose)
            else:
                posted = await request.reply.send(card)

        await self._show(request, match_id, _summary_card, show)

    @SUMMARY.handler
    async def summary(self, request: Request, match_id: MatchId) -> None:
        await self._show(request, match_id, _summary_card, request.reply.update)

    @button("choice")
    async def choice(self, request: Request, match_id: MatchId, rank: int) -> None:
        await self._show(request, match_id, lambda p: _choice_card(p, rank), request.reply.update)

    @button("retry")
    async def retry(self, request: Request, match_id: MatchId, rank: int) -> None:
        await self._show(request, match_id, lambda p: _puzzle_card(p, rank), request.reply.update)

    @button("tried")
    async def tried(self, request: Request, match_id: MatchId, rank: int, move: Move) -> None:
        await self._show(
            request, match_id, lambda page: _puzzle_card(page, rank, move), request.reply.update
        )

    async def _show(
        self,
        request: Request,
        match_id: int,
        make_card: Callable[[_Page], Card],
        show: Callable[[Card], Awaitable[None]],
    ) -> None:
        tr, subject = request.tr, await self.subjects.find(request, match_id)
        match, seat, shown_at = subject.match, subject.seat, -_PROGRESS_SECONDS
        only_replay = rows([_replay_button(tr, match_id)])
        if seat is None:
            text = tr(
                "You did not play in this match, but you can step through it with every hand face up."
            )
            await show((text, *only_replay))
            return

        async def show_progress(number: int) -> None:
            nonlocal shown_at
            if time.monotonic() - shown_at >= _PROGRESS_SECONDS:
                text = tr(
                    "Analysing round {round} of {total}…", round=number, total=len(match.rounds)
                )
                await show((text,))
                shown_at = time.monotonic()

        if not self.analyses.cached(match_id, len(match.rounds)):
            self.limits.spend(_ANALYSES, request)
        try:
            rounds = await self.analyses.rounds(request.user_id, match_id, match, show_progress)
        except WorkerError as error:
            _log.warning("Could not review match %d: %r", match_id, error.__cause__)
            again = SUMMARY.button(tr("Analyse again"), match_id, style=ButtonStyle.primary)
            text = tr("The analysis could not run, so no move has been judged.")
            await show((text, *rows([again, _replay_button(tr, match_id)])))
            return
        report = report_for(rounds, match.rules.team_of(seat), seat, subject.unchosen)
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        await show(make_card(_Page(tr, subject, report, text_mode)))


def _summary_card(page: _Page) -> Card:
    tr, report, match_id = page.tr, page.report, page.subject.info.id
    title, replay = tr("## Your review"), _replay_button(tr, match_id)
    if report.accuracy is None:
        nothing = tr("You made no choice in this match, so there is nothing to judge.")
        return (lines(title, nothing), *rows([replay]))
    start, own, others, luck, end = report.in_percent()
    figures = [
        tr.plural(
            "**Accuracy {percent}** over {count} choice.",
            "**Accuracy {percent}** over {count} choices.",
            report.choices,
            percent=tr.percent(report.accuracy),
        ),
        tr(
            "Your chance went from {start} to {end}: **{own}** from your choices, **{others}** from other moves, and **{luck}** from the deal and the draws.",
            start=tr.percent(start / 100),
            end=tr.percent(end / 100),
            own=f"{own:+}",
            others=f"{others:+}",
            luck=f"{luck:+}",
        ),
    ]
    if report.passes_a_hundred:
        note = tr("A chance can be lost and won back many times, so these totals can pass 100.")
        figures.append(Text(f"-# {note}"))
    costliest = [
        tr(
            "🔴 {rank}. Round {round}: **{move}** cost you {percent}.",
            rank=rank,
            round=rated.round,
            move=describe.move_label(tr, rated.played),
            percent=tr.percent(rated.analysis.rounded_cost(rated.played)),
        )
        for rank, rated in enumerate(report.costliest, 1)
    ]
    choices = [_choice_button(tr, match_id, rank + 1) for rank in range(len(costliest))]
    retry = [Reviews.retry.button(tr("Try again"), match_id, 1)] if costliest else []
    return (
        title,
        page.shown(pictures.chances(tr, report)),
        lines(*figures, *(costliest or [tr("None of your choices was a clear mistake.")])),
        *rows(choices),
        *rows([*retry, replay]),
    )


def _choice_card(page: _Page, rank: int) -> Card:
    tr, match_id, (rated, view) = page.tr, page.subject.info.id, page.choice(rank)
    following = (
        [_choice_button(tr, match_id, rank + 1)] if rank < len(page.report.costliest) else []
    )
    step = step_of(page.subject.match, rated.round, rated.number)
    return (
        _heading(tr, rank, rated, view),
        page.shown(pictures.comparison(tr, view, rated, rated.played)),
        _why(tr, view, rated, rated.played),
        *rows([*following, Reviews.retry.button(tr("Try again"), match_id, rank)]),
        *rows([_replay_button(tr, match_id, step), SUMMARY.button(tr("Summary"), match_id)]),
    )


def _puzzle_card(page: _Page, rank: int, tried: Move | None = None) -> Card:
    tr, match_id, (rated, view) = page.tr, page.subject.info.id, page.choice(rank)
    if tried is not None and tried not in view.legal:
        raise RefusedError(Refusal.OLD_BUTTON)
    analysis, summary = rated.analysis, SUMMARY.button(tr("Summary"), match_id)
    if tried is None or analysis.is_mistake(tried):
        moves = [
            Reviews.tried.button(
                describe.move_label(tr, move),
                match_id,
                rank,
                move,
                style=SIDE_STYLES[move.side] if isinstance(move, Lay) else ButtonStyle.secondary,
            )
            for move in view.legal
        ]
        answer = Reviews.choice.button(tr("Show the answer"), match_id, rank)
        notes = describe.lay_notes(tr, view.public.chain, view.playable_tiles)
        return (
            _heading(tr, rank, rated, view),
            page.shown(pictures.puzzle(tr, view)),
            lines(*(notes if page.text_mode else ()), _prompt(tr, rated, tried)),
            *rows(moves),
            *rows([answer, summary]),
        )
    move, best = (describe.move_label(tr, each) for each in (tried, analysis.best))
    verdict = tr("✅ Yes: **{move}** is the best move.", move=move)
    if tried != analysis.best:
        verdict = tr(
            "✅ Yes: **{move}** is about as good as the best, **{best}**.", move=move, best=best
        )
    following = Reviews.retry.button(
        tr("Next position"), match_id, rank + 1, style=ButtonStyle.primary
    )
    return (
        _heading(tr, rank, rated, view),
        page.shown(pictures.comparison(tr, view, rated, rated.played)),
        lines(verdict, _why(tr, view, rated, rated.played)),
        *rows([following, summary] if rank < len(page.report.costliest) else [summary]),
    )


def _heading(tr: Translator, rank: int, rated: RatedMove, view: SeatView) -> str:
    title = tr(
        "### Choice {rank}: round {round}, move {move}",
        rank=rank,
        round=rated.round,
        move=rated.number,
    )
    drawn = tr("You had just drawn {tile}.", tile=view.drawn) if view.drawn else None
    return lines(title, drawn)


def _prompt(tr: Translator, rated: RatedMove, tried: Move | None) -> str:
    move = describe.move_label(tr, tried or rated.played)
    if tried is None:
        return tr("You chose **{move}** here. Find a better move.", move=move)
    cost = tr.percent(rated.analysis.rounded_cost(tried))
    return tr("❌ **{move}** costs {percent}. There is a better move.", move=move, percent=cost)


def _why(tr: Translator, view: SeatView, rated: RatedMove, worse: Move) -> str:
    best = rated.analysis.best
    return reason_text(tr, explain(view, best, worse, rated.analysis.solved), best, worse)


def _choice_button(tr: Translator, match_id: int, rank: int) -> Button:
    label = tr("Choice {rank}", rank=rank)
    return Reviews.choice.button(label, match_id, rank, style=ButtonStyle.primary)


def _replay_button(tr: Translator, match_id: int, step: int = 0) -> Button:
    return Steps.step.button(tr("Step through"), match_id, step)
