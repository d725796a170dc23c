"""Where the unseen tiles probably are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.board import PIPS, Tiles
from bot.computer.clues import Clues

Vector = NDArray[np.float64]

_BALANCING_ROUNDS = 8


class Reading(NamedTuple):
    """An assumption about how the others play. `doubt` is the weight of a tile that defies it."""

    lays_heaviest: bool
    doubt: float


# A person may draw while able to lay a tile, so no reading rules anything out altogether.
WARY = Reading(lays_heaviest=False, doubt=0.25)
HONEST = Reading(lays_heaviest=False, doubt=0.01)
GREEDY = Reading(lays_heaviest=True, doubt=0.01)


class Odds(NamedTuple):
    """For each tile, the chance that the one other player holds it, and that the stock does."""

    rival: Vector
    stock: Vector


def slot_weights(hand: Clues, reading: Reading) -> Vector:
    """A row for each slot of the hand: how well each tile would agree with what was seen."""
    unlikely = [
        slot.declined | (slot.outweighed if reading.lays_heaviest else 0) for slot in hand.slots
    ]
    return np.where(indicators(unlikely), reading.doubt, 1.0)


def guess_odds(rival: Clues, stock_size: int, unseen: Tiles, reading: Reading) -> Odds:
    """Share the unseen tiles between one hand and the stock, by Sinkhorn balancing."""
    # A row for each slot, and a last one for the whole stock.
    weights = np.vstack([slot_weights(rival, reading), np.ones(len(PIPS))])
    room = np.array([1] * len(rival.slots) + [stock_size])
    by_tile = supply = indicators([unseen])[0]
    for _ in range(_BALANCING_ROUNDS):
        by_row = room / (weights @ by_tile)
        by_tile = supply / (by_row @ weights)
    chances = by_row[:, None] * weights * by_tile
    return Odds(chances[:-1].sum(axis=0), chances[-1])


def indicators(sets: Sequence[Tiles]) -> Vector:
    """A row for each set, with 1 for the tiles in it and 0 for the rest."""
    return np.asarray(np.array(sets)[:, None] >> np.arange(len(PIPS)) & 1, dtype=np.float64)


def expected_pips(chances: Vector) -> float:
    return float(chances @ PIPS)
