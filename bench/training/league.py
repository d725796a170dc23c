"""What the trainers need of a set of tables, whatever plays them."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
import torch


class Question(NamedTuple):
    """Waiting decisions. `rows` and `secrets` have one entry per move, the rest one per decision.

    A decider is 4 * table + seat.
    """

    rows: torch.Tensor
    secrets: torch.Tensor
    counts: torch.Tensor
    deciders: torch.Tensor


# Answers with each decision's move, counted from the first of its own.
Decide = Callable[[Question], torch.Tensor]


class Results(NamedTuple):
    """By seat and table: the points needed before and after a round, and who was the network."""

    before: np.ndarray
    after: np.ndarray
    is_network: np.ndarray
    teams: bool = False

    @property
    def sides(self) -> int:
        return 2 if self.teams else len(self.before)

    def by_decider(self, by_side: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(by_side[np.arange(4) % self.sides].T).float().flatten()


class League(Protocol):
    def play_round(self, decide: Decide) -> Results:
        """One round at every table."""
