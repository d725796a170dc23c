"""Why the expert wins: `python -m bench.study ideas --matches 40000`.

habits  when the duel network holds back against `heaviest`, and where its points come from
ideas   the student's wins against `heaviest` with every idea, and without each
"""

import argparse
from collections import defaultdict
from statistics import fmean

import numpy as np

from bench.training.simulator import compiled
from bot.computer.arena import PLAYERS, Tally, play_match
from bot.computer.counting import After, Outlook
from bot.computer.features import describe_moves
from bot.computer.network import run_network
from bot.computer.student import WORTH, Idea
from bot.engine.moves import Lay, Move
from bot.engine.record import replay
from bot.engine.round import Ending
from bot.engine.views import SeatView

_TARGET = 100
_NEVER = 900


def habits(matches: int, seed: int) -> None:
    held, points = defaultdict(list), defaultdict(list)

    def watched(view: SeatView, _seed: int) -> Move:
        move = view.legal[run_network("duel", describe_moves(view, always_lays=False)).argmax()]
        outlook = Outlook(view)
        *lays, waiting = (After(outlook, each).replies.bit_count() for each in view.legal)
        if not isinstance(view.legal[-1], Lay):
            held[min(3, max(-2, min(lays) - waiting))].append(not isinstance(move, Lay))
        return move

    # The arena knows its players by name.
    PLAYERS["network"] = watched
    for number in range(matches):
        for played in replay(
            play_match(["network", "heaviest"], seed, 2 * number + 1).record
        ).rounds:
            if played.outcome and played.outcome.winners == (0,):
                points[played.outcome.ending is Ending.OUT].append(played.outcome.points)
    print("Unseen tiles that its tightest lay would let in, and how often it holds back instead")
    for more, choices in sorted(held.items()):
        print(f"{more:+}  {fmean(choices):4.0%} of {len(choices)}")
    for went_out, won in points.items():
        print(
            f"Rounds won {'going out' if went_out else 'blocked'}: {len(won)}, for {fmean(won):.0f}"
        )


def play_rounds(deals: np.ndarray, whims: np.ndarray, worth: dict[str, int]) -> np.ndarray:
    """The points of the student and of `heaviest` in each deal."""
    scores = np.zeros((len(deals), 2), np.int32)
    worths = np.array([*(worth[idea] for idea in Idea), worth.get("reserve", 0)], np.int32)
    arrays = (deals.astype(np.uint8), whims.astype(np.uint8), worths, scores)
    compiled("student").play_rounds(len(deals), *(array.ctypes for array in arrays))
    return scores


def ideas(matches: int, seed: int) -> None:
    changes: dict[str, dict[str, int]] = {"every idea": {}}
    changes |= {f"without {idea}": {idea: _NEVER if idea is Idea.HOLD else 0} for idea in Idea}
    changes["without answer and guard"] = {Idea.ANSWER: 0, Idea.GUARD: 0}
    changes["with reserve"] = {"reserve": 8}
    for name, change in changes.items():
        rng, scores = np.random.default_rng(seed), np.zeros((matches, 2), int)
        while (going := scores.max(axis=1) < _TARGET).any():
            deals, whims = rng.random((2, going.sum(), 28)).argsort()
            scores[going] += play_rounds(deals, whims, {**WORTH, **change})
        tally = Tally(matches, int((scores[:, 0] >= _TARGET).sum()))
        low, high = tally.interval()
        print(f"{name:24}  {tally.wins / matches:.1%}  {low:.1%} to {high:.1%}")


def main() -> None:
    studies = {study.__name__: study for study in (habits, ideas)}
    parser = argparse.ArgumentParser(description="Study why the expert wins.")
    parser.add_argument("study", choices=studies)
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    studies[arguments.study](arguments.matches, arguments.seed)


if __name__ == "__main__":
    main()
