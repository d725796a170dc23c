"""A position from a match, set as a question: in a lesson, in Try again and in practice."""

from collections.abc import Callable, Iterable, Sequence

from discord import ButtonStyle

from bot.chat.outgoing.cards import Button, Card, Picture, rows
from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView
from bot.i18n.translator import Text, Translator
from bot.wording import describe, scenes
from bot.wording.counts import counting_aid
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
