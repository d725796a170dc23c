"""A player's review of a finished match: the summary, the costliest choices, and Try again."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import MatchId, button
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Button, Card, rows
from bot.chat.outgoing.sender import MessageSender, Posted, given
from bot.computer.coaching.coach import RatedMove
from bot.computer.coaching.report import lesson_of
from bot.engine.moves import Move
from bot.features.review import choices, pictures
from bot.features.review.pages import Page, Pages, Show
from bot.features.review.steps import SUMMARY, Steps, step_of
from bot.features.review.subject import Subjects
from bot.i18n.translator import Text, Translator
from bot.runtime.workers import WorkerError
from bot.tables.refusals import Refusal, RefusedError
from bot.wording import describe
from bot.wording.coach_buttons import practise_button
from bot.wording.quiz import choice_heading, is_right
from bot.wording.reasons import IDEAS
from bot.wording.shared_buttons import REVIEW
from bot.wording.text import dotted, lines

_log = logging.getLogger(__name__)


@dataclass
class Reviews:
    subjects: Subjects
    pages: Pages
    sender: MessageSender

    @REVIEW.handler
    async def review(self, request: Request, match_id: MatchId) -> None:
        """In a message of its own, so that the result stays where it is."""
        posted: Posted | None = None

        async def show(card: Card) -> None:
            nonlocal posted

            if posted:
                await self.sender.edit(posted, given(card))
            else:
                posted = await request.reply.send(card)

        await self._show(request, match_id, _summary_card, show)

    @SUMMARY.handler
    async def summary(self, request: Request, match_id: MatchId) -> None:
        await self._show(request, match_id, _summary_card)

    @button("choice")
    async def choice(self, request: Request, match_id: MatchId, rank: int) -> None:
        await self._show(request, match_id, lambda p: _choice_card(p, rank))

    @button("retry")
    async def retry(self, request: Request, match_id: MatchId, rank: int) -> None:
        await self._show(request, match_id, lambda p: _puzzle_card(p, rank))

    @button("tried")
    async def tried(self, request: Request, match_id: MatchId, rank: int, move: Move) -> None:
        await self._show(request, match_id, lambda page: _puzzle_card(page, rank, move))

    async def _show(
        self,
        request: Request,
        match_id: int,
        make: Callable[[Page], Card],
        show: Show | None = None,
    ) -> None:
        show = show or request.reply.update
        tr, subject = request.tr, await self.subjects.find(request, match_id)
        if subject.seat is None:
            text = tr(
                "You did not play in this match, but you can step through it with every hand face up."
            )
            await show((text, *rows([_replay_button(tr, match_id)])))
            return
        try:
            page = await self.pages.of(request, subject, subject.seat, show)
        except WorkerError as error:
            _log.warning("Could not review match %d: %r", match_id, error.__cause__)
            again = SUMMARY.button(tr("Analyse again"), match_id, style=ButtonStyle.primary)
            text = tr("The analysis could not run, so no move has been judged.")
            await show((text, *rows([again, _replay_button(tr, match_id)])))
            return
        await show(make(page))


def _summary_card(page: Page) -> Card:
    tr, report, match_id = page.tr, page.report, page.subject.info.id
    title, replay = tr("## Your review"), _replay_button(tr, match_id)
    if report.accuracy is None:
        nothing = tr("You made no choice in this match, so there is nothing to judge.")
        return (lines(title, nothing), *rows([replay]))
    accuracy = tr.plural(
        "**Accuracy {percent}** over {count} choice.",
        "**Accuracy {percent}** over {count} choices.",
        report.choices,
        percent=tr.percent(report.accuracy),
    )
    costliest = [_listed(page, *each) for each in enumerate(report.costliest, 1)]
    verdict = costliest or [tr("None of your choices was a clear mistake.")]
    retry = [Reviews.retry.button(tr("Try again"), match_id, 1)] if costliest else []
    return (
        title,
        page.shown(pictures.chances(tr, report)),
        lines(accuracy, *_account(page), *verdict),
        *rows(_choice_button(tr, match_id, rank + 1) for rank in range(len(costliest))),
        *rows([*retry, replay, practise_button(tr)]),
    )


def _account(page: Page) -> list[str]:
    tr, (info, match, seat, _) = page.tr, page.subject
    start, own, others, luck, end = page.report.in_percent()
    text: list[str] = [
        tr(
            "Your chance went from {start} to {end}. In percentage points, that is **{own}** from your choices, **{others}** from other moves, and **{luck}** from the deal and the draws.",
            start=tr.percent(start / 100),
            end=tr.percent(end / 100),
            own=f"{own:+}",
            others=f"{others:+}",
            luck=f"{luck:+}",
        )
    ]
    if seat is not None and info.seats[seat].away:
        text.append(tr("-# You left this match, so the review stops at your last choice."))
    elif not match.is_over:
        text.append(tr("-# The match ended early, so the review stops where play did."))
    if page.report.passes_a_hundred:
        note = tr("A chance can be lost and won back many times, so these totals can pass 100.")
        text.append(f"-# {note}")
    return text


def _listed(page: Page, rank: int, rated: RatedMove) -> str:
    tr, idea = page.tr, lesson_of(rated, never_held_back=page.report.never_held_back)
    cost = tr(
        "🔴 {rank}. Round {round}: **{move}** cost you {percent}.",
        rank=rank,
        round=rated.round,
        move=describe.move_label(tr, rated.played),
        percent=tr.percent(rated.analysis.rounded_cost(rated.played)),
    )
    return dotted(cost, tr(IDEAS[idea]) if idea else None)


def _choice_card(page: Page, rank: int) -> Card:
    tr, match_id, rated = page.tr, page.subject.info.id, _ranked(page, rank)
    following = (
        [_choice_button(tr, match_id, rank + 1)] if rank < len(page.report.costliest) else []
    )
    retry = Reviews.retry.button(tr("Try again"), match_id, rank)
    step = step_of(page.subject.match, rated.round, rated.number)
    return (
        choice_heading(tr, rank, rated.round, rated.number),
        *choices.answer(page, rated),
        *rows([*following, retry, *choices.lesson_buttons(page, rated)]),
        *rows([_replay_button(tr, match_id, step), SUMMARY.button(tr("Summary"), match_id)]),
    )


def _puzzle_card(page: Page, rank: int, tried: Move | None = None) -> Card:
    tr, match_id, rated = page.tr, page.subject.info.id, _ranked(page, rank)
    heading = choice_heading(tr, rank, rated.round, rated.number)
    summary = SUMMARY.button(tr("Summary"), match_id)

    def make(label: Text, move: Move) -> Button:
        return Reviews.tried.button(label, match_id, rank, move)

    if tried is None or not is_right(rated.analysis, rated.played, tried):
        reveal = Reviews.choice.button(tr("Show the answer"), match_id, rank)
        return (heading, *choices.question(page, rated, tried, make), *rows([reveal, summary]))
    following = Reviews.retry.button(
        tr("Next position"), match_id, rank + 1, style=ButtonStyle.primary
    )
    return (
        heading,
        *choices.answer(page, rated, tried),
        *rows([following, summary] if rank < len(page.report.costliest) else [summary]),
    )


def _ranked(page: Page, rank: int) -> RatedMove:
    if not 1 <= rank <= len(page.report.costliest):
        raise RefusedError(Refusal.OLD_BUTTON)
    return page.report.costliest[rank - 1]


def _choice_button(tr: Translator, match_id: int, rank: int) -> Button:
    label = tr("Choice {rank}", rank=rank)
    return Reviews.choice.button(label, match_id, rank, style=ButtonStyle.primary)


def _replay_button(tr: Translator, match_id: int, step: int = 0) -> Button:
    return Steps.step.button(tr("Step through"), match_id, step)
