"""Small neural networks, trained by bench/training, that give numbers for each row of features."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

_LAYERS = 3
# Products of this few rows start no BLAS threads, which would only get in each other's way.
_BLOCK = 8


def run_network(name: str, rows: NDArray[np.floating]) -> NDArray[np.float64]:
    weights = _load_weights(name)
    signal = np.zeros((-(-len(rows) // _BLOCK), _BLOCK, rows.shape[1]), np.float32)
    signal.reshape(-1, rows.shape[1])[: len(rows)] = rows
    for depth in range(_LAYERS):
        signal = signal @ weights[f"weights{depth}"]
        signal += weights[f"biases{depth}"]
        np.maximum(signal, 0, out=signal)
    # Rounded so that moves which are alike stay tied, whatever the processor's last digit.
    outputs = signal @ weights["head"]
    return outputs.reshape(-1, *outputs.shape[2:])[: len(rows)].astype(np.float64).round(3)


@cache
def _load_weights(name: str) -> dict[str, NDArray[np.float32]]:
    path = files("bot.computer") / "weights" / f"{name}.npz"
    with path.open("rb") as file, np.load(file) as arrays:
        return {key: array.astype(np.float32, order="C") for key, array in arrays.items()}
