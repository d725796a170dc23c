"""The 28 tiles."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from bot.engine.errors import InvalidError

# Phones and word processors swap the hyphen for other dashes.
TILE_PATTERN = r"([0-6])\s*[-\u2010-\u2015\u2212]\s*([0-6])"


class Tile(NamedTuple):
    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low}-{self.high}"

    @staticmethod
    @cache
    def of(one: int, other: int) -> "Tile":
        return Tile(min(one, other), max(one, other))

    @classmethod
    def parse(cls, text: str) -> "Tile":
        """Read a tile written either way round.

        >>> print(Tile.parse("6-3"))
        3-6
        """
        found = re.fullmatch(TILE_PATTERN, text.strip())
        if not found:
            raise InvalidError(f"{text[:40]!r} is not a tile: write two numbers 0 to 6, like 3-6")
        return cls.of(int(found[1]), int(found[2]))

    @property
    def pips(self) -> int:
        return self.low + self.high

    @property
    def is_double(self) -> bool:
        return self.low == self.high

    def other_half(self, number: int) -> int:
        return self.pips - number


ALL_TILES = tuple(Tile(low, high) for low in range(7) for high in range(low, 7))


def count_pips(tiles: Iterable[Tile]) -> int:
    return sum(tile.pips for tile in tiles)
