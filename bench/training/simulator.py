"""Thousands of two-player matches side by side, played by the C code in c/."""

import ctypes
import subprocess
import tempfile
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

FEATURES = 242
SECRETS = 64
SEATS = 2
MAX_MOVES = 32

_SOURCES = Path(__file__).parent / "c"
_FLAGS = (
    "-O3 -march=native -shared -fPIC -Wall -Werror"
    " -fassociative-math -ffinite-math-only -fno-signed-zeros -fno-trapping-math"
)


class Rival(IntEnum):
    """Who sits in the second seat. The first is always the network's."""

    NETWORK = 0
    HEAVIEST = 1
    RANDOM = 2


class Setup(NamedTuple):
    """The first `always_lay` seats lay whenever they can: one is hard's style, two `must_lay`."""

    two_sided: bool = False
    target: int = 100
    rival: Rival = Rival.NETWORK
    always_lay: int = 0


class Questions(NamedTuple):
    """The decisions that wait, and a row of bfloat16 bits for each of their legal moves.

    The rows are overwritten by the next `ask`.
    """

    games: np.ndarray
    seats: np.ndarray
    move_counts: np.ndarray
    features: np.ndarray
    secrets: np.ndarray


class Simulator:
    def __init__(self, setups: list[Setup], rng: np.random.Generator) -> None:
        self._count = count = len(setups)
        self._games = np.zeros(count * compiled("simulator").game_size(), np.uint8)
        self._decisions = np.zeros((count, 3), np.int32)
        self._features = np.zeros((count * MAX_MOVES, FEATURES), np.uint16)
        self._secrets = np.zeros((count * MAX_MOVES, SECRETS), np.uint16)
        seeds = rng.integers(2**63, size=count, dtype=np.uint64)
        self._call("set_up", count, np.array(setups, np.int32), seeds)

    def deal(self, deals: np.ndarray, scores: np.ndarray) -> None:
        """Begin a round in every game. A deal lists tiles by their place in ALL_TILES."""
        self._call("deal", self._count, deals.astype(np.uint8), scores.astype(np.int32))

    def ask(self) -> Questions | None:
        """Play on until the network has a choice. None once every round is over."""
        waiting = self._call("ask", self._count, self._decisions, self._features, self._secrets)
        if not waiting:
            return None
        games, seats, move_counts = self._decisions[:waiting].T.astype(np.int64)
        rows = move_counts.sum()
        return Questions(games, seats, move_counts, self._features[:rows], self._secrets[:rows])

    def answer(self, moves: np.ndarray) -> None:
        """Make one move per question, each given by its place among the engine's legal moves."""
        self._call("answer", len(moves), self._decisions, moves.astype(np.int32))

    def scores(self) -> np.ndarray:
        scores = np.zeros((self._count, SEATS), np.int32)
        self._call("read_scores", self._count, scores)
        return scores

    def _call(self, name: str, count: int, *arrays: np.ndarray) -> int:
        games, *rest = (np.ascontiguousarray(array).ctypes for array in (self._games, *arrays))
        return getattr(compiled("simulator"), name)(games, count, *rest)


@cache
def compiled(name: str) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder) / f"{name}.so"
        subprocess.run(
            ["cc", *_FLAGS.split(), _SOURCES / f"{name}.c", "-o", built, "-lm"], check=True
        )
        return ctypes.CDLL(str(built))
