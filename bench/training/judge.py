"""Trains a judge: a network that says what each move is worth, when all play as a policy does.

    python -m bench.training.judge duel bot/computer/weights

It reads duel.npz from the folder and writes duel-judge.npz. bot/computer/coaching/analysis.py
puts the judge's three numbers together in the same way as `log_odds_of` here.
"""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from bench.training.courses import COURSES, Course
from bench.training.league import League, Question
from bench.training.networks import Scorer
from bench.training.selfplay import best_rows
from bench.training.train import BATCH, REPORT_EVERY, Learner, batches
from bot.computer.coaching.prospects import log_odds, win_chances
from bot.engine.rules import MAX_PLAYERS

ITERATIONS = 60
LEARNING_RATE = 1e-3
# How often the first seat, by table, tries a move at random. The judge learns from that seat alone,
# whose rivals make no such slips.
WHIMS = torch.tensor([0, 0.15, 0.4])
_LAMBDA = 0.7


class Choices(NamedTuple):
    """For each decision: the rows of the policy's favourite and of the move made, how far behind
    the policy rated that one, and the log odds of winning the match before the deal.
    """

    favourites: torch.Tensor
    played: torch.Tensor
    gaps: torch.Tensor
    starts: torch.Tensor


def log_odds_of(judge: Scorer, choices: Choices) -> tuple[torch.Tensor, torch.Tensor]:
    """Of winning the match after the favourite, and after the move made."""
    slips = torch.where(choices.gaps > 0)[0]
    gaps, outputs = (
        choices.gaps[slips],
        judge(torch.cat([choices.favourites, choices.played[slips]])),
    )
    best, other = outputs[: len(choices.gaps)], outputs[len(choices.gaps) :]
    worse = best[slips, 1] - other[:, 1] + other[:, 2] + gaps.log1p()
    costs = (gaps / 2).tanh() * functional.softplus(worse) / 8
    at_best = choices.starts + best[:, 0]
    return at_best, at_best.index_add(0, slips, -costs)


@torch.no_grad()
def observe(league: League, policy: Scorer, judge: Scorer) -> tuple[torch.Tensor, ...]:
    """One round's choices, and last the chance that each of them led to."""
    steps, deciders = [], []

    def decide(question: Question) -> torch.Tensor:
        rows, _, counts, decider = question
        ratings, firsts = policy(rows), counts.cumsum(0) - counts
        best, watched = best_rows(ratings, counts), decider % MAX_PLAYERS == 0
        slips = watched & (torch.rand(len(counts)) < WHIMS[decider // MAX_PLAYERS % len(WHIMS)])
        chosen = torch.where(slips, firsts + (torch.rand(len(counts)) * counts).long(), best)
        gaps = ratings[best] - ratings[chosen]
        steps.append((rows[best[watched]], rows[chosen[watched]], gaps[watched]))
        deciders.append(decider[watched])
        return chosen - firsts

    results = league.play_round(decide)
    starts = results.by_decider(log_odds(win_chances(results.before, teams=results.teams)))
    later = results.by_decider(win_chances(results.after, teams=results.teams))
    choices = Choices(*map(torch.cat, zip(*steps, strict=True)), starts[torch.cat(deciders)])
    guesses = log_odds_of(judge, choices)[0].sigmoid().split(list(map(len, deciders)))
    targets = []
    for (_, _, gaps), decider, guess in reversed(list(zip(steps, deciders, guesses, strict=True))):
        targets.append(later[decider])
        # What followed a slip says nothing of the moves before it.
        later[decider] = guess + _LAMBDA * (gaps == 0) * (later[decider] - guess)
    return *choices, torch.cat(targets[::-1])


def train(course: Course, policy_file: Path, iterations: int, seed: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    leagues = course.self_play(np.random.default_rng(seed))
    policy, judge = Scorer(course.policy_widths), Learner(course.policy_widths, outputs=(3,))
    policy.load(policy_file)
    judge.network.layers.load_state_dict(policy.layers.state_dict())
    for iteration in range(1, iterations + 1):
        rate = LEARNING_RATE * (1 - (iteration - 1) / iterations)
        rounds = [observe(league, policy, judge.network) for league in leagues]
        *seen, targets = map(torch.cat, zip(*rounds, strict=True))
        for batch in batches(torch.arange(len(targets)), BATCH):
            odds = log_odds_of(judge.network, Choices(*(each[batch] for each in seen)))[1]
            judge.descend(functional.binary_cross_entropy_with_logits(odds, targets[batch]), rate)
        if iteration % REPORT_EVERY == 0 or iteration == iterations:
            print(f"iteration {iteration}, {time.process_time():.0f} s of CPU", flush=True)
            judge.network.export(policy_file.with_stem(f"{policy_file.stem}-judge"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a network to say what moves are worth.")
    parser.add_argument("course", choices=COURSES)
    parser.add_argument("folder", type=Path, help="holds COURSE.npz, and gets COURSE-judge.npz")
    parser.add_argument("--iterations", type=int, default=ITERATIONS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    policy_file = arguments.folder / f"{arguments.course}.npz"
    train(COURSES[arguments.course], policy_file, arguments.iterations, arguments.seed)


if __name__ == "__main__":
    main()
