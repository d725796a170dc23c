"""One costly choice: set as a question, and with its answer."""

from collections.abc import Callable

from bot.chat.outgoing.cards import Button, Card
from bot.computer.coaching.coach import RatedMove
from bot.computer.coaching.reasons import explain
from bot.computer.coaching.report import lesson_of
from bot.engine.moves import Lay, Move
from bot.features.review.pages import Page
from bot.i18n.translator import Text
from bot.tables.refusals import Refusal, RefusedError
from bot.wording.coach_buttons import lesson_button
from bot.wording.comparison import comparison
from bot.wording.describe import move_label
from bot.wording.quiz import answer_rows, position_card
from bot.wording.reasons import fault_text, reason_text, sequel_lines
from bot.wording.text import lines, seat_names


def is_right(rated: RatedMove, tried: Move) -> bool:
    if tried not in rated.analysis.chances:
        raise RefusedError(Refusal.OLD_BUTTON)
    return not rated.analysis.is_mistake(tried)


def question(
    page: Page, rated: RatedMove, wrong: Move | None, make: Callable[[Text, Move], Button]
) -> Card:
    tr, analysis, view = page.tr, rated.analysis, page.subject.view_before(rated)
    move = move_label(tr, wrong or rated.played)
    prompt: str = tr("You chose **{move}** here. Find a better move.", move=move)
    if wrong:
        cost = tr.percent(analysis.rounded_cost(wrong))
        prompt = lines(
            tr("❌ **{move}** costs {percent}. There is a better move.", move=move, percent=cost),
            fault_text(tr, explain(view, analysis.best, wrong, analysis.solved), wrong),
        )
    names = seat_names(tr, page.subject.info.seats)
    return (
        *position_card(tr, view, names, text_mode=page.text_mode),
        lines(tr("You had just drawn {tile}.", tile=view.drawn) if view.drawn else None, prompt),
        *answer_rows(tr, (each for each in view.legal if each in analysis.chances), make),
    )


def answer(page: Page, rated: RatedMove, found: Move | None = None) -> Card:
    """`found` is the good move that the player has just tried."""
    tr, best, view = page.tr, rated.analysis.best, page.subject.view_before(rated)
    reason = explain(view, best, rated.played, rated.analysis.solved)
    reason = reason._replace(idea=lesson_of(rated, never_held_back=page.report.never_held_back))
    text: list[str] = []
    if found == best:
        text.append(tr("✅ Yes: **{move}** is the best move.", move=move_label(tr, best)))
    elif found:
        names = {"move": move_label(tr, found), "best": move_label(tr, best)}
        text.append(tr("✅ Yes: **{move}** is about as good as the best, **{best}**.", **names))
    elif view.drawn:
        text.append(tr("You had just drawn {tile}.", tile=view.drawn))
    text.append(reason_text(tr, reason, best, rated.played))
    text += (f"-# {line}" for line in sequel_lines(tr, reason))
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
