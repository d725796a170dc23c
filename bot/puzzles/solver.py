"""Exhaustive search of a puzzle."""

from collections.abc import Collection
from typing import NamedTuple

from bot.engine.chain import Chain
from bot.engine.lattice import Joint
from bot.engine.moves import Lay
from bot.engine.tiles import Tile
from bot.puzzles.position import Position

Layout = frozenset[frozenset[tuple[Joint, int]]]
Line = tuple[Lay, ...]


class Analysis(NamedTuple):
    """One line per distinct ring, the traps, and how many layouts can be reached.

    A trap is legal up to its last tile, which matches but would run into the chain, although
    going on from it the numbers would link up with the other end.
    """

    solutions: list[Line]
    traps: list[Line]
    layouts: int


def layout_of(chain: Chain) -> Layout:
    """Which numbers lie where, whatever the order and direction in which they were laid."""
    return frozenset(
        frozenset({(laid.pose.joint, laid.near), (laid.pose.after(laid.bend).joint, laid.far)})
        for laid in chain.laid
    )


def analyse(start: Position) -> Analysis:
    solutions: list[Line] = []
    traps: list[Line] = []
    seen = {layout_of(start.chain)}
    waiting: list[tuple[Position, Line]] = [(start, ())]
    while waiting:
        position, line = waiting.pop()
        if position.chain.is_ring:
            solutions.append(line)
        for move, laid, fits, meets_other_end in position.chain.placements(position.hand):
            if fits:
                after = position.after(move)
                if (layout := layout_of(after.chain)) not in seen:
                    seen.add(layout)
                    waiting.append((after, (*line, move)))
            elif not meets_other_end:
                goal = position.chain.ends[1 - move.side].number
                if _numbers_link(laid.far, goal, set(position.hand) - {move.tile}):
                    traps.append((*line, move))
    return Analysis(solutions, traps, len(seen))


def _numbers_link(number: int, goal: int, tiles: Collection[Tile]) -> bool:
    return number == goal or any(
        _numbers_link(tile.other_half(number), goal, set(tiles) - {tile})
        for tile in tiles
        if number in tile
    )
