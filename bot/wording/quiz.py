"""A position from a match, set as a question: in a lesson, in Try again and in practice."""

from collections.abc import Callable, Iterable, Sequence

from discord import ButtonStyle

from bot.chat.outgoing.cards import Button, Card, Picture, rows
from bot.computer.coaching.ratings import Analysis
from bot.computer.coaching.reasons import explain
from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView
from bot.i18n.translator import Text, Translator
from bot.tables.refusals import Refusal, RefusedError
from bot.wording import describe, scenes
from bot.wording.counts import counting_aid
from bot.wording.reasons import fault_text
from bot.wording.shared_buttons import SIDE_STYLES
from bot.wording.text import dotted, lines, tiles_text
from renderer.pictures import draw_hand


def position_card(tr: Translator, view: SeatView, names: Sequence[str], *, text_mode: bool) -> Card:
    """All that it takes to find the move."""
    public, aid = view.public, counting_aid(tr, view, names)
    alt = f"{describe.chain_text(tr, public.chain)} {describe.hand_text(tr, view.hand)}."
    if not text_mode:
        scene = scenes.hand(tr, view)
        return (Picture("position.png", alt, draw_hand, scene, is_slow=True, tr=tr), aid)
    others = (
        f"{name}: {tiles_text(tr, size)}"
        for seat, (name, size) in enumerate(zip(names, public.hand_sizes, strict=True))
        if seat != view.seat
    )
    stock = tr.plural("Stock: {count} tile", "Stock: {count} tiles", public.stock_size)
    notes = describe.lay_notes(tr, public.chain, view.playable_tiles)
    return (lines(alt, dotted(*others, stock), *notes, aid),)


def answer_rows(
    tr: Translator, moves: Iterable[Move], make: Callable[[Text, Move], Button]
) -> Card:
    return tuple(
        rows(
            make(describe.move_label(tr, move), move)._replace(
                style=SIDE_STYLES[move.side] if isinstance(move, Lay) else ButtonStyle.secondary
            )
            for move in moves
        )
    )


def is_right(analysis: Analysis, played: Move, tried: Move) -> bool:
    if tried not in analysis.chances:
        raise RefusedError(Refusal.OLD_BUTTON)
    return tried != played and not analysis.is_mistake(tried)


def retry_prompt(
    tr: Translator, view: SeatView, analysis: Analysis, played: Move, wrong: Move | None
) -> str:
    """Asks for a better move than the one that was `played`. `wrong` is a try that has failed."""
    move = describe.move_label(tr, wrong or played)
    if wrong is None:
        return lines(
            drawn_line(tr, view), tr("You chose **{move}** here. Find a better move.", move=move)
        )
    cost = tr.percent(analysis.rounded_cost(wrong))
    return lines(
        drawn_line(tr, view),
        tr("❌ **{move}** costs {percent}. There is a better move.", move=move, percent=cost),
        fault_text(tr, explain(view, analysis.best, wrong, analysis.solved), wrong),
    )


def praise(tr: Translator, found: Move, best: Move) -> Text:
    move, best_move = describe.move_label(tr, found), describe.move_label(tr, best)
    if found == best:
        return tr("✅ Yes: **{move}** is the best move.", move=move)
    return tr(
        "✅ Yes: **{move}** is about as good as the best, **{best}**.", move=move, best=best_move
    )


def drawn_line(tr: Translator, view: SeatView) -> Text | None:
    return tr("You had just drawn {tile}.", tile=view.drawn) if view.drawn else None


def choice_heading(tr: Translator, rank: int, round_number: int, move: int) -> Text:
    return tr(
        "### Choice {rank}: round {round}, move {move}", rank=rank, round=round_number, move=move
    )
