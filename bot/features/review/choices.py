"""One costly choice: set as a question, and with its answer."""

from collections.abc import Callable

from bot.chat.outgoing.cards import Button, Card
from bot.computer.coaching.coach import RatedMove
from bot.computer.coaching.reasons import explain
from bot.computer.coaching.report import lesson_of
from bot.engine.moves import Lay, Move
from bot.features.review.pages import Page
from bot.i18n.translator import Text
from bot.wording.coach_buttons import lesson_button
from bot.wording.comparison import comparison
from bot.wording.quiz import answer_rows, drawn_line, position_card, praise, retry_prompt
from bot.wording.reasons import reason_in_full
from bot.wording.text import lines, seat_names


def question(
    page: Page, rated: RatedMove, wrong: Move | None, make: Callable[[Text, Move], Button]
) -> Card:
    tr, analysis, view = page.tr, rated.analysis, page.subject.view_before(rated)
    names = seat_names(tr, page.subject.info.seats)
    return (
        *position_card(tr, view, names, text_mode=page.text_mode),
        retry_prompt(tr, view, analysis, rated.played, wrong),
        *answer_rows(tr, (each for each in view.legal if each in analysis.chances), make),
    )


def answer(page: Page, rated: RatedMove, found: Move | None = None) -> Card:
    """`found` is the good move that the player has just tried."""
    tr, best, view = page.tr, rated.analysis.best, page.subject.view_before(rated)
    reason = explain(view, best, rated.played, rated.analysis.solved)
    reason = reason._replace(idea=lesson_of(rated, never_held_back=page.report.never_held_back))
    text = [
        praise(tr, found, best) if found else drawn_line(tr, view),
        reason_in_full(tr, reason, best, rated.played),
    ]
    if page.report.never_held_back and not isinstance(best, Lay):
        text.append(
            tr(
                "In this match you laid a tile whenever you could. You may draw or pass instead, and the lesson shows when that pays."
            )
        )
    return (page.shown(comparison(tr, view, rated.analysis, rated.played, best)), lines(*text))


def lesson_buttons(page: Page, rated: RatedMove) -> list[Button]:
    idea = lesson_of(rated, never_held_back=page.report.never_held_back)
    return [lesson_button(page.tr, idea)] if idea else []
