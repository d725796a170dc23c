"""Trains the computer's two-player network by self-play, with proximal policy optimisation.

    python -m bench.training.train bot/computer/weights.npz

Needs PyTorch and a C compiler, neither of which the bot itself needs.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch

from bench.training.networks import CRITIC_WIDTHS, POLICY_WIDTHS, Scorer
from bench.training.selfplay import Experience, League, log_softmax
from bench.training.simulator import Rival, Setup

# An iteration plays one round at each of these tables, and learns from it. Self-play makes the
# policy sound; the baselines teach it to notice a careless rival and punish it.
TABLES = {
    Setup(): 1500,
    Setup(rival=Rival.HEAVIEST): 800,
    Setup(rival=Rival.RANDOM): 150,
    Setup(target=1): 80,
    Setup(target=1, rival=Rival.RANDOM): 40,
    Setup(two_sided=True): 80,
    Setup(two_sided=True, rival=Rival.HEAVIEST): 60,
}

ITERATIONS = 1000
BATCH = 4096
LEARNING_RATE = 1e-3
CLIP = 0.2
FIRST_ENTROPY_BONUS, LAST_ENTROPY_BONUS = 0.025, 0.004
# A move chosen with more certainty than this has almost no gradient, and is skipped to save time.
CERTAIN = 0.98
REPORT_EVERY = 50


class Learner:
    """A network with its optimisers: Muon for the matrices and Adam for the rest."""

    def __init__(self, widths: tuple[int, ...]) -> None:
        self.network = Scorer(widths)
        matrices = [each for each in self.network.parameters() if each.ndim == 2]
        vectors = [each for each in self.network.parameters() if each.ndim == 1]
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


def train(output: Path, iterations: int, seed: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    setups = [setup for setup, count in TABLES.items() for _ in range(count)]
    league = League(setups, np.random.default_rng(seed))
    policy, critic = Learner(POLICY_WIDTHS), Learner(CRITIC_WIDTHS)
    for iteration in range(1, iterations + 1):
        remaining = 1 - (iteration - 1) / iterations
        rate = LEARNING_RATE * remaining
        bonus = LAST_ENTROPY_BONUS + (FIRST_ENTROPY_BONUS - LAST_ENTROPY_BONUS) * remaining
        seen = league.play_round(policy.network, critic.network)
        for batch in batches(torch.where(seen.log_chances.exp() < CERTAIN)[0], BATCH):
            policy.descend(policy_loss(policy.network, seen, batch, bonus), rate)
        for batch in batches(torch.arange(len(seen.values)), BATCH):
            critic.descend(critic_loss(critic.network, seen, batch), rate)
        if iteration % REPORT_EVERY == 0 or iteration == iterations:
            report(iteration, league, setups)
            policy.network.export(output)


def report(iteration: int, league: League, setups: list[Setup]) -> None:
    """Print the win rate against heaviest since the last report, exploring moves included."""
    tables = np.array([setup == Setup(rival=Rival.HEAVIEST) for setup in setups])
    rate = league.wins[tables].sum() / max(1, league.matches[tables].sum())
    print(f"iteration {iteration}, {time.process_time():.0f} s of CPU: {rate:.1%}", flush=True)
    league.wins[:] = league.matches[:] = 0


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the computer's two-player network.")
    parser.add_argument("output", type=Path, help="the .npz file to write")
    parser.add_argument("--iterations", type=int, default=ITERATIONS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    train(arguments.output, arguments.iterations, arguments.seed)


if __name__ == "__main__":
    main()
