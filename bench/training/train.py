"""Trains a network to choose moves, by self-play with proximal policy optimisation.

    python -m bench.training.train duel bot/computer/weights/duel.npz

Needs PyTorch and a C compiler, neither of which the bot itself needs.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import torch

from bench.training.courses import COURSES, Course
from bench.training.league import Results
from bench.training.networks import Scorer
from bench.training.selfplay import Experience, explore, log_softmax

BATCH = 4096
CLIP = 0.2
FIRST_ENTROPY_BONUS, LAST_ENTROPY_BONUS = 0.025, 0.004
# A move chosen with more certainty than this has almost no gradient, and is skipped to save time.
CERTAIN = 0.98
REPORT_EVERY = 50


class Learner:
    """A network with its optimisers: Muon for the matrices and Adam for the rest."""

    def __init__(self, widths: tuple[int, ...], outputs: tuple[int, ...] = ()) -> None:
        self.network = network = Scorer(widths, outputs)
        matrices = [layer.weight for layer in network.layers]
        vectors = [network.head, *(layer.bias for layer in network.layers)]
        self._optimisers = [
            torch.optim.Muon(matrices, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
            torch.optim.Adam(vectors, fused=True),
        ]

    def descend(self, loss: torch.Tensor, rate: float) -> None:
        loss.backward()
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()


def policy_loss(
    policy: Scorer, seen: Experience, batch: torch.Tensor, entropy_bonus: float
) -> torch.Tensor:
    counts = seen.move_counts[batch]
    firsts = counts.cumsum(0) - counts
    shifts = (seen.move_counts.cumsum(0) - seen.move_counts)[batch] - firsts
    rows = torch.arange(counts.sum()) + shifts.repeat_interleave(counts)
    log_chances = log_softmax(policy(seen.rows.index_select(0, rows)), counts)
    ratios = (log_chances[firsts + seen.moves[batch]] - seen.log_chances[batch]).exp()
    advantages = seen.advantages[batch]
    gain = torch.minimum(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages).sum()
    entropy = -(log_chances.exp() * log_chances).sum()
    return -(gain + entropy_bonus * entropy) / len(batch)


def critic_loss(critic: Scorer, seen: Experience, batch: torch.Tensor) -> torch.Tensor:
    returns = seen.values[batch] + seen.advantages[batch]
    return (critic(seen.critic_rows.index_select(0, batch)) - returns).square().mean()


def batches(decisions: torch.Tensor, size: int) -> tuple[torch.Tensor, ...]:
    shuffled = decisions[torch.randperm(len(decisions))]
    return shuffled.tensor_split(max(1, len(decisions) // size))


def train(course: Course, output: Path, iterations: int, stop: int, seed: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    leagues = course.leagues(rng)
    policy, critic = Learner(course.policy_widths), Learner(course.critic_widths)
    recent: list[Results] = []
    for iteration in range(1, min(stop, iterations) + 1):
        remaining = 1 - (iteration - 1) / iterations
        rate = course.learning_rate * remaining
        bonus = LAST_ENTROPY_BONUS + (FIRST_ENTROPY_BONUS - LAST_ENTROPY_BONUS) * remaining
        rounds = [explore(league, policy.network, critic.network, rng) for league in leagues]
        seen = Experience(*map(torch.cat, zip(*(each for each, _ in rounds), strict=True)))
        recent.append(rounds[0][1])
        for _ in range(course.epochs):
            for batch in batches(torch.where(seen.log_chances.exp() < CERTAIN)[0], BATCH):
                policy.descend(policy_loss(policy.network, seen, batch, bonus), rate)
        for batch in batches(torch.arange(len(seen.values)), BATCH):
            critic.descend(critic_loss(critic.network, seen, batch), rate)
        if iteration % REPORT_EVERY == 0 or iteration in (stop, iterations):
            report(iteration, course, recent)
            recent.clear()
            policy.network.export(output)


def report(iteration: int, course: Course, recent: list[Results]) -> None:
    """Print the win rates against heaviest since the last report, exploring moves included."""
    won = np.stack([results.after <= 0 for results in recent])
    rates = [
        f"{won[:, 0, tables].sum() / max(1, won[:, :, tables].sum()):.1%} {style}"
        for style, tables in course.measured.items()
    ]
    spent = f"{time.process_time():.0f} s of CPU"
    print(f"iteration {iteration}, {spent}: {', '.join(rates)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a network to choose moves.")
    parser.add_argument("course", choices=COURSES)
    parser.add_argument("output", type=Path, help="the .npz file to write")
    parser.add_argument("--iterations", type=int, help="the length of the whole schedule")
    parser.add_argument("--stop", type=int, default=sys.maxsize, help="end after this iteration")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    course = COURSES[arguments.course]
    train(
        course,
        arguments.output,
        arguments.iterations or course.iterations,
        arguments.stop,
        arguments.seed,
    )


if __name__ == "__main__":
    main()
