"""A person's own matches taken together: their accuracy over time, and Practise my mistakes."""

import logging
from contextlib import suppress
from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import MatchId, button
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Button, Card, rows
from bot.computer.coaching.coach import RatedMove
from bot.computer.student import Idea
from bot.engine.moves import Move
from bot.features.review import choices, pictures
from bot.features.review.pages import Page, Pages
from bot.features.review.subject import Subjects
from bot.i18n.translator import Text, Translator
from bot.runtime.workers import WorkerError
from bot.storage.reviews import Mistake, ReviewStore
from bot.tables.clock import Clock
from bot.tables.refusals import Refusal, RefusedError
from bot.wording.coach_buttons import (
    PRACTISE,
    PROGRESS,
    lesson_button,
    practise_button,
    solo_button,
)
from bot.wording.quiz import is_right
from bot.wording.reasons import form_text
from bot.wording.text import lines, time_until

# So many of a person's latest matches are analysed when they ask, reviewed or not.
_CAUGHT_UP = 8
# Long enough to forget the answer, and due again by the same hour of the next day.
_BACK_AFTER_SECONDS = 20 * 3600

_log = logging.getLogger(__name__)


@dataclass
class Progress:
    subjects: Subjects
    pages: Pages
    store: ReviewStore
    clock: Clock

    @PROGRESS.handler
    async def progress(self, request: Request) -> None:
        await self._catch_up(request)
        tr, form = request.tr, await self.store.form(request.user_id)
        if not form.accuracies:
            await request.reply.update(_nothing_to_practise(tr, None))
            return
        text_mode = (await self.pages.people.preferences(request.user_id)).text_mode
        has_chart = len(form.accuracies) > 1 and not text_mode
        lesson = [lesson_button(tr, Idea(form.costliest))] if form.costliest else []
        await request.reply.update(
            (
                f"## {tr('My progress')}",
                *([pictures.accuracies(tr, form.accuracies)] if has_chart else []),
                form_text(tr, form),
                *rows([practise_button(tr), *lesson]),
            )
        )

    @PRACTISE.handler
    async def practise(self, request: Request) -> None:
        await self._catch_up(request)
        user_id, now = request.user_id, self.clock.now()
        while (waiting := await self.store.next_mistake(user_id, now)) and waiting[1] <= now:
            try:
                page, rated = await self._find(request, waiting[0])
            except RefusedError:
                # Its match is damaged, or a newer analysis no longer minds the move.
                await self.store.retire(user_id, waiting[0], now)
            else:
                await request.reply.update(self._question(page, rated, waiting[0]))
                return
        await request.reply.update(
            _nothing_to_practise(request.tr, waiting[1] if waiting else None)
        )

    @button("practised")
    async def tried(
        self, request: Request, match_id: MatchId, number: int, at: int, move: Move
    ) -> None:
        mistake = Mistake(match_id, number, at)
        page, rated = await self._find(request, mistake)
        if is_right(rated.analysis, rated.played, move):
            await self.store.retire(request.user_id, mistake, self.clock.now())
            await request.reply.update(_answer(page, rated, move))
        else:
            await self._missed(request, mistake)
            await request.reply.update(self._question(page, rated, mistake, move))

    @button("revealed")
    async def reveal(self, request: Request, match_id: MatchId, number: int, at: int) -> None:
        mistake = Mistake(match_id, number, at)
        page, rated = await self._find(request, mistake)
        await self._missed(request, mistake)
        await request.reply.update(_answer(page, rated, None))

    def _question(
        self, page: Page, rated: RatedMove, mistake: Mistake, wrong: Move | None = None
    ) -> Card:
        def make(label: Text, move: Move) -> Button:
            return self.tried.button(label, *mistake, move)

        return (
            _heading(page),
            *choices.question(page, rated, wrong, make),
            *rows([self.reveal.button(page.tr("Show the answer"), *mistake)]),
        )

    async def _missed(self, request: Request, mistake: Mistake) -> None:
        again_at = self.clock.now() + _BACK_AFTER_SECONDS
        await self.store.bring_back(request.user_id, mistake, again_at)

    async def _catch_up(self, request: Request) -> None:
        for match_id in await self.store.unreviewed(request.user_id, _CAUGHT_UP):
            with suppress(RefusedError):
                await self._page(request, match_id)

    async def _find(self, request: Request, mistake: Mistake) -> tuple[Page, RatedMove]:
        page = await self._page(request, mistake.match_id)
        for rated in page.report.costliest:
            if (rated.round, rated.number) == (mistake.round, mistake.move):
                return page, rated
        raise RefusedError(Refusal.OLD_BUTTON)

    async def _page(self, request: Request, match_id: int) -> Page:
        subject = await self.subjects.find(request, match_id)
        if subject.seat is None:
            raise RefusedError(Refusal.NOT_SEATED)
        try:
            return await self.pages.of(request, subject, subject.seat, request.reply.update)
        except WorkerError as error:
            _log.warning("Could not review match %d: %r", match_id, error.__cause__)
            raise DeclinedError("The analysis could not run, so no move has been judged.") from None


def _heading(page: Page) -> str:
    return page.tr("### From your match of {date}", date=f"<t:{int(page.subject.info.since)}:D>")


def _answer(page: Page, rated: RatedMove, found: Move | None) -> Card:
    onward = PRACTISE.button(page.tr("Next position"), style=ButtonStyle.primary)
    return (
        _heading(page),
        *choices.answer(page, rated, found),
        *rows([onward, *choices.lesson_buttons(page, rated)]),
    )


def _nothing_to_practise(tr: Translator, next_at: float | None) -> Card:
    text = lines(
        tr("You have no mistake to practise now: play a match, and look again."),
        tr("One that you missed comes back {when}.", when=time_until(next_at)) if next_at else None,
    )
    return (text, *rows([solo_button(tr)]))
