"""Guesses at the hidden tiles: whole deals that the player cannot tell from the real one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.board import tile_set, unseen_tiles
from bot.computer.clues import gather_clues
from bot.computer.odds import GREEDY, WARY, indicators, slot_weights
from bot.engine.views import SeatView

Integers = NDArray[np.int64]


class Worlds(NamedTuple):
    """Tile sets, with a column for each world.

    `hands` has a row for each seat, and `stock` one for each tile, in the order they are drawn.
    """

    hands: Integers
    stock: Integers


def sample_worlds(view: SeatView, count: int, rng: np.random.Generator) -> Worlds:
    unseen = np.flatnonzero(indicators([unseen_tiles(view)])[0])
    slots = [
        (seat, weights[unseen])
        for seat, clues in enumerate(gather_clues(view.public))
        if seat != view.seat
        for weights in slot_weights(clues, WARY if clues.lays_light_tiles else GREEDY)
    ]
    # The choosiest slots pick first, or the others would often take the tiles that they need.
    slots.sort(key=lambda slot: slot[1].sum())
    hands = np.zeros((len(view.public.hand_sizes), count), np.int64)
    hands[view.seat] = tile_set(view.hand)
    is_free = np.ones((len(unseen), count), bool)
    for seat, weights in slots:
        running_totals = (weights[:, None] * is_free).cumsum(axis=0)
        picks = (running_totals <= rng.random(count) * running_totals[-1]).sum(axis=0)
        is_free[picks, np.arange(count)] = False
        hands[seat] |= 1 << unseen[picks]
    left_over = unseen[is_free.T.nonzero()[1]].reshape(count, view.public.stock_size)
    return Worlds(hands, 1 << rng.permuted(left_over, axis=1).T)
