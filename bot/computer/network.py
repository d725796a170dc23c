"""Rates the moves of a two-player game with a small neural network, trained by bench/training."""

from functools import cache
from importlib.resources import files

import numpy as np

from bot.computer.features import describe_moves
from bot.computer.odds import Vector
from bot.engine.moves import Move
from bot.engine.views import SeatView

_LAYERS = 3


def rate_by_network(view: SeatView) -> dict[Move, float]:
    """Each legal move's rating. Higher is better, and only the differences mean anything."""
    weights = _load_weights()
    signal = describe_moves(view)
    for depth in range(_LAYERS):
        # Unlike `@`, einsum starts no BLAS threads, which would only get in each other's way.
        signal = np.einsum("mi,io->mo", signal, weights[f"weights{depth}"])
        signal = np.maximum(0, signal + weights[f"biases{depth}"])
    # Rounded so that moves which are alike stay tied, whatever the processor's last digit.
    return dict(zip(view.legal, (signal @ weights["head"]).round(6).tolist(), strict=True))


@cache
def _load_weights() -> dict[str, Vector]:
    with (files("bot.computer") / "weights.npz").open("rb") as file, np.load(file) as arrays:
        return {name: array.astype(np.float64) for name, array in arrays.items()}
