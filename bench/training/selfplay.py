"""Plays rounds with the current policy, and works out how much each decision helped."""

from typing import NamedTuple

import numpy as np
import torch

from bench.training.networks import Scorer, as_tensor
from bench.training.simulator import SEATS, Rival, Setup, Simulator
from bot.computer.prospects import win_chances

# How far a decision is judged by what really followed, rather than by the critic's next opinion.
_LAMBDA = 0.8
# The odds on beating a baseline. A favourite gains little by a big win, and learns to be careful.
_EDGE = 10


class Experience(NamedTuple):
    """`rows` has one entry per legal move, and the other fields one per decision."""

    rows: torch.Tensor
    move_counts: torch.Tensor
    moves: torch.Tensor
    log_chances: torch.Tensor
    critic_rows: torch.Tensor
    values: torch.Tensor
    advantages: torch.Tensor


class League:
    """Matches that go on for ever: as one ends, the next begins with the same setup."""

    def __init__(self, setups: list[Setup], rng: np.random.Generator) -> None:
        self._rng = rng
        self._simulator = Simulator(setups, rng)
        self._targets = np.array([setup.target for setup in setups])
        self._edges = np.array([(1 if s.rival is Rival.NETWORK else _EDGE, 1) for s in setups])
        self._scores = np.zeros((len(setups), SEATS), np.int32)
        self.matches = np.zeros(len(setups), int)
        self.wins = np.zeros(len(setups), int)

    @torch.no_grad()
    def play_round(self, policy: Scorer, critic: Scorer) -> Experience:
        tiles = np.tile(np.arange(28), (len(self._scores), 1))
        self._simulator.deal(self._rng.permuted(tiles, axis=1), self._scores)
        steps, deciders = [], []
        while questions := self._simulator.ask():
            rows, counts = as_tensor(questions.features), torch.from_numpy(questions.move_counts)
            firsts = counts.cumsum(0) - counts
            log_chances = log_softmax(policy(rows), counts)
            noise = torch.from_numpy(self._rng.gumbel(size=len(rows))).float()
            chosen = _best_rows(log_chances + noise, counts)
            # The critic sees the likeliest move, not the chosen one, which would bias the baseline.
            likeliest = _best_rows(log_chances, counts)
            critic_rows = torch.cat([rows[likeliest], as_tensor(questions.secrets)[likeliest]], 1)
            moves, values = chosen - firsts, critic(critic_rows)
            steps.append([rows.clone(), counts, moves, log_chances[chosen], critic_rows, values])
            deciders.append(torch.from_numpy(questions.games * SEATS + questions.seats))
            self._simulator.answer(moves.numpy())
        returns = torch.from_numpy(self._settle_round()).float().flatten()
        for step, decider in zip(reversed(steps), reversed(deciders), strict=True):
            values = step[-1]
            advantages = returns[decider] - values
            returns[decider] = values + _LAMBDA * advantages
            step.append(advantages)
        return Experience(*map(torch.cat, zip(*steps, strict=True)))

    def _settle_round(self) -> np.ndarray:
        """Each seat's reward: how the round changed its chance of winning the match."""
        scores = self._simulator.scores()
        even = self._chances(np.zeros_like(scores))[:, :1]
        # Lopsided matches move the chance less, and would otherwise teach less.
        rewards = (self._chances(scores) - self._chances(self._scores)) / (even * (1 - even))
        won = scores >= self._targets[:, None]
        self.matches += won.any(1)
        self.wins += won[:, 0]
        self._scores = np.where(won.any(1, keepdims=True), 0, scores)
        return rewards

    def _chances(self, scores: np.ndarray) -> np.ndarray:
        return win_chances(self._targets - scores.T, edges=self._edges.T).T


def log_softmax(scores: torch.Tensor, move_counts: torch.Tensor) -> torch.Tensor:
    """Within each decision, whose moves are consecutive rows."""
    owners = torch.repeat_interleave(move_counts)
    shifted = scores - torch.segment_reduce(scores.detach(), "max", lengths=move_counts)[owners]
    totals = torch.zeros(len(move_counts)).index_add(0, owners, shifted.exp())
    return shifted - totals.log()[owners]


def _best_rows(scores: torch.Tensor, move_counts: torch.Tensor) -> torch.Tensor:
    owners = torch.repeat_interleave(move_counts)
    is_best = scores == torch.segment_reduce(scores, "max", lengths=move_counts)[owners]
    rows = torch.arange(len(scores)) * is_best
    return torch.zeros_like(move_counts).scatter_reduce(0, owners, rows, "amax")
