"""Sets a judge's chances against who won, in thousands of matches that its policy plays alone.

    python -m bench.training.calibrate duel bot/computer/weights

This leaves out the expert's searches, and in return has a far larger sample than bench.analysis.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from bench.training.courses import COURSES
from bench.training.league import League, Question
from bench.training.networks import Scorer
from bench.training.selfplay import best_rows
from bot.computer.coaching.prospects import log_odds, win_chances
from bot.engine.rules import MAX_PLAYERS


@torch.no_grad()
def first_matches(
    league: League, policy: Scorer, judge: Scorer
) -> tuple[np.ndarray, np.ndarray, int]:
    """For each move of every table's first match: its chance, and whether its player won.

    Last comes the number of matches.
    """
    steps, moves = [], []

    def decide(question: Question) -> torch.Tensor:
        rows, _, counts, deciders = question
        best = best_rows(policy(rows), counts)
        steps.append((deciders, judge(rows[best])[:, 0]))
        return best - (counts.cumsum(0) - counts)

    is_over, has_won = torch.tensor(False), torch.tensor(False)
    while not is_over.all():
        results = league.play_round(decide)
        deciders, values = map(torch.cat, zip(*steps, strict=True))
        steps.clear()
        starts = results.by_decider(log_odds(win_chances(results.before, teams=results.teams)))
        counted = ~is_over.expand(len(starts))[deciders]
        moves.append((deciders[counted], (starts[deciders] + values).sigmoid()[counted]))
        wins = results.by_decider(results.after <= 0).bool()
        has_won = has_won | wins & ~is_over
        is_over = is_over | wins.view(-1, MAX_PLAYERS).any(1).repeat_interleave(MAX_PLAYERS)
    deciders, chances = map(torch.cat, zip(*moves, strict=True))
    return chances.numpy(), has_won[deciders].numpy(), len(has_won) // MAX_PLAYERS


def main() -> None:
    parser = argparse.ArgumentParser(description="Check a judge against who won.")
    parser.add_argument("course", choices=COURSES)
    parser.add_argument("folder", type=Path, help="holds COURSE.npz and COURSE-judge.npz")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    course = COURSES[arguments.course]
    policy, judge = Scorer(course.policy_widths), Scorer(course.policy_widths, outputs=(3,))
    policy.load(arguments.folder / f"{arguments.course}.npz")
    judge.load(arguments.folder / f"{arguments.course}-judge.npz")
    for league in course.self_play(np.random.default_rng(arguments.seed)):
        chances, won, matches = first_matches(league, policy, judge)
        tenths = (10 * chances).astype(int).clip(0, 9)
        gaps = 100 * np.bincount(tenths, won - chances) / np.bincount(tenths).clip(1)
        print(f"{matches} matches, won less predicted by tenth:", *(f"{gap:+.1f}" for gap in gaps))


if __name__ == "__main__":
    main()
