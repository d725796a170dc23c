"""Guesses at the hidden tiles: whole deals that the player cannot tell from the real one."""

from typing import NamedTuple

import numpy as np

from bot.computer.board import outranking, tile_set, unseen_tiles
from bot.computer.boards import Integers
from bot.computer.clues import Clues, gather_clues
from bot.computer.odds import GREEDY, HONEST, WARY, Vector, indicators, slot_weights
from bot.engine.moves import Action
from bot.engine.round import Played
from bot.engine.views import SeatView

# In the order of Style.
_READINGS = (GREEDY, HONEST, WARY)
# A dealt tile cannot outrank the opening one. Not quite 0, so that a slot always has a pick.
_IMPOSSIBLE = 1e-9


class Worlds(NamedTuple):
    """Tile sets, with a column for each world.

    `hands` has a row for each seat, and `stock` one for each tile, in the order they are drawn.
    `styles` says how each seat plays there.
    """

    hands: Integers
    stock: Integers
    styles: Integers


def sample_worlds(view: SeatView, styles: Integers, rng: np.random.Generator) -> Worlds:
    """A world for each column of `styles`, whose hands agree with how their owners play."""
    count = styles.shape[1]
    unseen = np.flatnonzero(indicators([unseen_tiles(view)])[0])
    slots = [
        (seat, weights[unseen][:, styles[seat]])
        for seat, clues in enumerate(gather_clues(view.public))
        if seat != view.seat
        for weights in _weights_by_style(view, seat, clues)
    ]
    # The choosiest slots pick first, or the others would often take the tiles that they need.
    slots.sort(key=lambda slot: slot[1].sum())
    hands = np.zeros((len(view.public.hand_sizes), count), np.int64)
    hands[view.seat] = tile_set(view.hand)
    is_free = np.ones((len(unseen), count), bool)
    for seat, weights in slots:
        running_totals = (weights * is_free).cumsum(axis=0)
        picks = (running_totals <= rng.random(count) * running_totals[-1]).sum(axis=0)
        is_free[picks, np.arange(count)] = False
        hands[seat] |= 1 << unseen[picks]
    left_over = unseen[is_free.T.nonzero()[1]].reshape(count, view.public.stock_size)
    return Worlds(hands, 1 << rng.permuted(left_over, axis=1).T, styles)


def _weights_by_style(view: SeatView, seat: int, clues: Clues) -> Vector:
    """By slot, tile and style."""
    weights = np.stack([slot_weights(clues, reading) for reading in _READINGS], axis=2)
    draws = view.public.history.count(Played(seat, Action.DRAW))
    never_dealt = indicators([outranking(view.public.chain.laid[0].tile)])[0] > 0
    weights[: max(0, len(weights) - draws), never_dealt] = _IMPOSSIBLE
    return weights
