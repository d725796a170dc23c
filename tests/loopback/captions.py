"""Makes pictures readable: in the bot's process, each gets a note of what its scene holds.

The renderer may import nothing of the bot's, so a picture can show no more than its scene.
"""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from renderer import pictures
from renderer.scene import Piece, RoundEndScene

TILE = re.compile(r"(?<![\d-])[0-6]-[0-6](?![\d-])")

_MARK = b"\nloopback caption:"
_DRAWINGS = {name: draw for name, draw in vars(pictures).items() if name.startswith("draw_")}


class Glimpse(NamedTuple):
    """What a picture says of a position. Only a run of passes can bring the same one twice."""

    round: int
    tiles_laid: int
    # These are left out once the round is over.
    stock: int | None = None
    on_turn: int | None = None

    @property
    def is_round_end(self):
        return self.stock is None


class Caption(NamedTuple):
    tiles: frozenset[str]
    # None for a picture of no match, such as the rules.
    glimpse: Glimpse | None


@dataclass(frozen=True)
class Captioned:
    """Unlike a closure, this can be sent to the process that draws."""

    name: str
    draws: bool

    def __call__(self, *scene):
        picture = _DRAWINGS[self.name](*scene) if self.draws else b""
        note = [sorted(set(_tiles_in(scene))), _glimpse(*scene[:1])]
        return picture + _MARK + json.dumps(note).encode()


def install(*, draws):
    """Call before the bot is imported. Unless it `draws`, a picture is only its caption."""
    for name in _DRAWINGS:
        setattr(pictures, name, Captioned(name, draws))


def read(data):
    at = data.rfind(_MARK)
    if at < 0:
        return None
    tiles, glimpse = json.loads(data[at + len(_MARK) :])
    return Caption(frozenset(tiles), glimpse and Glimpse(*glimpse))


def _glimpse(scene=None):
    if isinstance(scene, RoundEndScene):
        return Glimpse(_number_in(scene.title), len(scene.board.pieces))
    if strip := getattr(scene, "strip", None):
        (on_turn,) = (at for at, seat in enumerate(strip.seats) if seat.on_turn)
        return Glimpse(
            _number_in(strip.round[0]), len(scene.board.pieces), int(strip.stock[0]), on_turn
        )
    return None


def _number_in(label):
    return int(re.search(r"\d+", label)[0])


def _tiles_in(values):
    """Wherever they are: on the board, as a pair of numbers, or in a label."""
    for value in values:
        if isinstance(value, str):
            yield from TILE.findall(value)
        elif isinstance(value, Piece):
            yield _spelled(value.near, value.far)
        elif isinstance(value, tuple):
            if len(value) == 2 and all(type(each) is int and 0 <= each <= 6 for each in value):
                yield _spelled(*value)
            else:
                yield from _tiles_in(value)


def _spelled(one, other):
    return f"{min(one, other)}-{max(one, other)}"
