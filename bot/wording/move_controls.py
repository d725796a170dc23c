"""A button for each legal move, or where those would fill the screen, a menu for each end."""

from collections.abc import Callable

from discord import ButtonStyle

from bot.chat.outgoing.cards import Button, Menu, Option, Row, rows
from bot.engine.moves import Lay, Move, Side
from bot.i18n.translator import Text, Translator
from bot.wording.describe import move_label
from bot.wording.shared_buttons import SIDE_STYLES

# Three lines of buttons on a phone.
MOST_BUTTONS = 9


def move_controls(
    tr: Translator,
    moves: tuple[Move, ...],
    button: Callable[[Text, Move], Button],
    menu: Callable[[list[Option[Move]], Side], Menu],
) -> list[Row | Menu]:
    menus = []
    if len(moves) > MOST_BUTTONS:
        for side in Side:
            options = [
                Option[Move](move_label(tr, m), m)
                for m in moves
                if isinstance(m, Lay) and m.side is side
            ]
            if options:
                prompt = tr("Lay a tile at {side}", side=side)
                menus.append(menu(options, side)._replace(placeholder=prompt))
        moves = tuple(move for move in moves if not isinstance(move, Lay))
    plain = ButtonStyle.primary if len(moves) == 1 and not menus else ButtonStyle.secondary
    buttons = (
        button(move_label(tr, move), move)._replace(
            style=SIDE_STYLES[move.side] if isinstance(move, Lay) else plain
        )
        for move in moves
    )
    return [*menus, *rows(buttons)]
