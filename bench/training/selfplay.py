"""Plays rounds with the current policy, and works out how much each decision helped."""

from typing import NamedTuple

import numpy as np
import torch

from bench.training.league import League, Question, Results
from bench.training.networks import Scorer

# How far a decision is judged by what really followed, rather than by the critic's next opinion.
_LAMBDA = 0.8
# The odds on beating a baseline, by the number of sides. A favourite gains little by a big win,
# and learns to be careful.
_EDGE = {2: 10, 3: 5, 4: 4}
# Even a side that needs one point has to win a round, which is worth about this many.
_ROUND_POINTS = 50


class Experience(NamedTuple):
    """`rows` has one entry per legal move, and the other fields one per decision."""

    rows: torch.Tensor
    move_counts: torch.Tensor
    moves: torch.Tensor
    log_chances: torch.Tensor
    critic_rows: torch.Tensor
    values: torch.Tensor
    advantages: torch.Tensor


@torch.no_grad()
def explore(
    league: League, policy: Scorer, critic: Scorer, rng: np.random.Generator
) -> tuple[Experience, Results]:
    """One round at each of the league's tables."""
    steps, deciders = [], []

    def decide(question: Question) -> torch.Tensor:
        rows, secrets, counts, _ = question
        log_chances = log_softmax(policy(rows), counts)
        noise = torch.from_numpy(rng.gumbel(size=len(rows))).float()
        chosen = best_rows(log_chances + noise, counts)
        # The critic sees the likeliest move, not the chosen one, which would bias the baseline.
        likeliest = best_rows(log_chances, counts)
        critic_rows = torch.cat([rows[likeliest], secrets[likeliest]], 1)
        moves, values = chosen - (counts.cumsum(0) - counts), critic(critic_rows)
        steps.append([rows.clone(), counts, moves, log_chances[chosen], critic_rows, values])
        deciders.append(question.deciders)
        return moves

    results = league.play_round(decide)
    returns = _rewards(results)
    for step, decider in zip(reversed(steps), reversed(deciders), strict=True):
        values = step[-1]
        advantages = returns[decider] - values
        returns[decider] = values + _LAMBDA * advantages
        step.append(advantages)
    return Experience(*map(torch.cat, zip(*steps, strict=True))), results


def _rewards(results: Results) -> torch.Tensor:
    """How the round changed each side's chance of winning the match."""
    sides = results.sides
    edges = np.where(results.is_network[:sides], _EDGE[sides], 1)
    edges //= edges.min(axis=0)

    def chances(needs: np.ndarray) -> np.ndarray:
        """Rough, but it allows for unequal sides: half the distance is four times the chance."""
        strengths = edges / (needs[:sides].clip(0) + _ROUND_POINTS) ** 2
        has_won = needs[:sides] <= 0
        return np.where(has_won.any(axis=0), has_won, strengths / strengths.sum(axis=0))

    even = edges[0] / edges.sum(axis=0)
    # Lopsided matches move the chance less, and would otherwise teach less.
    change = chances(results.after) - chances(results.before)
    return results.by_decider(change / (even * (1 - even)))


def log_softmax(scores: torch.Tensor, move_counts: torch.Tensor) -> torch.Tensor:
    """Within each decision, whose moves are consecutive rows."""
    owners = torch.repeat_interleave(move_counts)
    shifted = scores - torch.segment_reduce(scores.detach(), "max", lengths=move_counts)[owners]
    totals = torch.zeros(len(move_counts)).index_add(0, owners, shifted.exp())
    return shifted - totals.log()[owners]


def best_rows(scores: torch.Tensor, move_counts: torch.Tensor) -> torch.Tensor:
    owners = torch.repeat_interleave(move_counts)
    is_best = scores == torch.segment_reduce(scores, "max", lengths=move_counts)[owners]
    rows = torch.arange(len(scores)) * is_best
    return torch.zeros_like(move_counts).scatter_reduce(0, owners, rows, "amax")
