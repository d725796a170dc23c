"""The puzzle of the day, made from the date alone so that it is the same everywhere.

Buttons already posted name only a date and a line of moves: a date must keep its puzzle for good.
"""

import random
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple, TypeVar

from bot.engine.chain import Chain
from bot.engine.tiles import ALL_TILES
from bot.puzzles.position import Position
from bot.puzzles.solver import analyse

T = TypeVar("T")


class Difficulty(NamedTuple):
    """`layouts` bounds how many layouts the tiles can reach: the size of the maze."""

    needed: int
    decoys: int
    layouts: range


WEEK = (
    Difficulty(2, 1, range(5, 10)),
    Difficulty(3, 1, range(10, 18)),
    Difficulty(3, 2, range(18, 30)),
    Difficulty(4, 1, range(30, 50)),
    Difficulty(4, 2, range(50, 90)),
    Difficulty(5, 2, range(90, 180)),
    Difficulty(6, 2, range(180, 600)),
)

_TILES_ON_TABLE = range(5, 14)
_DECOY_TRIES = 12


@lru_cache(maxsize=8)
def puzzle_for(day: date) -> Position:
    rng = random.Random(day.toordinal())
    difficulty = WEEK[day.weekday()]
    while True:
        chains = _random_play(rng, difficulty.needed)
        if not chains[-1].is_ring:
            continue
        chain = chains[-1 - difficulty.needed]
        used = [laid.tile for laid in chains[-1].laid]
        for _ in range(_DECOY_TRIES):
            hand = used[-difficulty.needed :]
            for _ in range(difficulty.decoys):
                hand.append(_pick(rng, [t for t in ALL_TILES if t not in used and t not in hand]))
            puzzle = Position(chain, tuple(sorted(hand)))
            solutions, traps, layouts = analyse(puzzle)
            if len(solutions) == 1 and traps and layouts in difficulty.layouts:
                return puzzle


def _random_play(rng: random.Random, needed: int) -> list[Chain]:
    """The chain after each tile of a random game, closing a ring of a useful size if it can."""
    opening = _pick(rng, ALL_TILES)
    position = Position(Chain.opened_with(opening), tuple(t for t in ALL_TILES if t != opening))
    chains = [position.chain]
    while len(chains) < _TILES_ON_TABLE[-1] + needed:
        may_close = len(chains) + 1 - needed in _TILES_ON_TABLE
        fitting = [each for each in position.chain.placements(position.hand) if each.fits]
        closing = [each for each in fitting if each.meets_other_end and may_close]
        choices = closing or [each for each in fitting if not each.meets_other_end]
        if not choices:
            break
        position = position.after(_pick(rng, choices).move)
        chains.append(position.chain)
    return chains


def _pick(rng: random.Random, choices: Sequence[T]) -> T:
    # Of Random's methods, only random() is promised to stay the same in later Pythons.
    return choices[int(rng.random() * len(choices))]
