"""Moves and their notation."""

import re
from enum import IntEnum, StrEnum
from typing import NamedTuple

from bot.engine.errors import InvalidError
from bot.engine.lattice import Bend
from bot.engine.tiles import TILE_PATTERN, Tile


class Side(IntEnum):
    """An end of the chain. The ends keep their names all round."""

    A = 0
    B = 1

    def __str__(self) -> str:
        return self.name


class Lay(NamedTuple):
    """Lay a tile. Legal moves carry a bend only where the player has a choice."""

    tile: Tile
    side: Side
    bend: Bend | None = None

    def __str__(self) -> str:
        where = f"{self.tile} {self.side}"
        return where if self.bend is None else f"{where} {self.bend}"


class Action(StrEnum):
    DRAW = "draw"
    PASS = "pass"


Move = Lay | Action

_LAY = re.compile(TILE_PATTERN + r"\s*([ab])(?:\s+(left|right))?")


def parse_move(text: str) -> Move:
    """Read a move in record notation; `str` writes one.

    >>> print(parse_move("6-3 a"), parse_move("0-0 B Left"), parse_move("Draw"), sep=", ")
    3-6 A, 0-0 B left, draw
    """
    plain = text.strip().lower()
    return Action(plain) if plain in (Action.DRAW, Action.PASS) else parse_lay(text)


def parse_lay(text: str) -> Lay:
    found = _LAY.fullmatch(text.strip().lower())
    if not found:
        raise InvalidError(
            f"{text[:40]!r} is not a move: write it like '3-6 A', '0-0 B left', 'draw' or 'pass'"
        )
    bend = Bend[found[4].upper()] if found[4] else None
    return Lay(Tile.of(int(found[1]), int(found[2])), Side[found[3].upper()], bend)
