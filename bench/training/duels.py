"""Matches of two players, played in the C simulator."""

import numpy as np
import torch

from bench.training.league import Decide, Question, Results
from bench.training.simulator import SEATS, Rival, Setup, Simulator
from bot.engine.rules import MAX_PLAYERS


class DuelLeague:
    """Matches that go on for ever: as one ends, the next begins with the same setup."""

    def __init__(self, tables: dict[Setup, int], rng: np.random.Generator) -> None:
        setups = [setup for setup, count in tables.items() for _ in range(count)]
        self._rng = rng
        self._simulator = Simulator(setups, rng)
        self._targets = np.array([setup.target for setup in setups])
        self._is_network = np.array([(True, setup.rival is Rival.NETWORK) for setup in setups]).T
        self._scores = np.zeros((len(setups), SEATS), np.int32)

    def play_round(self, decide: Decide) -> Results:
        tiles = np.tile(np.arange(28), (len(self._scores), 1))
        self._simulator.deal(self._rng.permuted(tiles, axis=1), self._scores)
        while asked := self._simulator.ask():
            question = Question(
                torch.from_numpy(asked.features).view(torch.bfloat16),
                torch.from_numpy(asked.secrets).view(torch.bfloat16),
                torch.from_numpy(asked.move_counts),
                torch.from_numpy(asked.games * MAX_PLAYERS + asked.seats),
            )
            self._simulator.answer(decide(question).numpy())
        scores = self._simulator.scores()
        before, after = self._targets - self._scores.T, self._targets - scores.T
        self._scores = np.where((after <= 0).any(axis=0)[:, None], 0, scores)
        return Results(before, after, self._is_network)
