"""Checks the analysis: `python -m bench.analysis calibration 2 --matches 200`.

calibration  experts play each other, and each tenth of the chances is set against who won
ranking      the mean cost of a move for each player, and how often it is called a mistake
noise        moves are rated again by many playouts, to see whether the mistakes were real
reasons      the share of each sentence in the reviews and hints of medium and hard
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean, stdev

import numpy as np

from bot.computer.arena import play_match
from bot.computer.coaching.coach import RatedMove, RatedRound, find_hint, rate_round
from bot.computer.coaching.report import lesson_of, report_for
from bot.computer.playouts import Style
from bot.computer.search import try_moves
from bot.engine.match import Match
from bot.engine.record import replay
from bot.engine.views import seat_view

_CHECKING_WORLDS = 1500
_HINT_EVERY = 11


def reviewed(
    sides: list[str], matches: int, seed: int
) -> Iterator[tuple[Match, list[RatedMove], float, list[RatedRound]]]:
    for number in range(1, matches + 1):
        # Match numbers one above a multiple of the sides keep everyone in their seat.
        match = replay(play_match(sides, seed, (number - 1) * len(sides) + 1).record)
        started = time.process_time()
        rounds = [rate_round(match, at + 1, seed) for at in range(len(match.rounds))]
        yield (
            match,
            [move for rated in rounds for move in rated.moves],
            time.process_time() - started,
            rounds,
        )


def calibration(players: int, matches: int, seed: int) -> None:
    # By match and tenth: moves, the sum of their chances, and how many of them were a winner's.
    sums, seconds, mistakes = np.zeros((matches, 10, 3)), [], 0
    for at, (match, moves, spent, _) in enumerate(reviewed(["expert"] * players, matches, seed)):
        seconds.append(spent)
        for move in moves:
            sums[at, min(9, int(10 * move.chance))] += (1, move.chance, move.seat in match.winners)
            mistakes += move.reason is not None
    print("tenth   moves  predicted    won  difference  standard error, by match")
    for tenth, (counts, chances, wins) in enumerate(sums.transpose(1, 2, 0)):
        total = max(1, counts.sum())
        gap = (wins - chances).sum() / total
        error = np.linalg.norm(wins - chances - gap * counts) / total
        shares = f"{chances.sum() / total:9.1%}  {wins.sum() / total:5.1%}"
        print(f"{10 * tenth:4}%  {total:6.0f}  {shares}  {100 * gap:+10.1f}  {100 * error:5.1f}")
    print(f"Experts' moves called mistakes: {mistakes / sums[..., 0].sum():.1%}")
    print(f"CPU for a review: mean {fmean(seconds):.2f} s, most {max(seconds):.2f} s")


def ranking(players: int, matches: int, seed: int) -> None:
    """Each player meets the same deals and rivals."""
    for name in ("easy", "heaviest", "medium", "hard"):
        games = reviewed([name, *["heaviest"] * (players - 1)], matches, seed)
        own = [[move for move in moves if move.seat == 0] for _, moves, *_ in games]
        costs = [100 * fmean(move.cost for move in moves) for moves in own]
        called = fmean(move.reason is not None for moves in own for move in moves)
        error = stdev(costs) / matches**0.5
        print(f"{name:8}  {fmean(costs):.2f} ± {error:.2f} points a move, {called:.0%} mistakes")


def noise(players: int, matches: int, seed: int) -> None:
    """For three or four players, whom the playouts' network can play."""
    rng, found = np.random.default_rng(seed), defaultdict(list)
    styles = np.full((players, _CHECKING_WORLDS), Style.FREE)
    for match, moves, *_ in reviewed(["medium"] * players, matches, seed):
        for move in (move for move in moves if move.cost > 0):
            view = seat_view(match.positions(move.round)[move.number - 1], move.seat)
            best, played = try_moves(view, [move.analysis.best, move.played], styles, rng).mean(1)
            found["mistakes" if move.reason else "not called"].append((move.cost, best - played))
    for kind, pairs in found.items():
        rated, checked = 100 * np.array(pairs).T
        costs = f"rated {rated.mean():.1f} points, played out {checked.mean():.1f}"
        print(f"{len(pairs)} {kind}: {costs}, and {np.mean(checked > 0):.0%} did worse")


def reasons(players: int, matches: int, seed: int) -> None:
    """Medium and hard play each other, and both are reviewed."""
    cards, hints, ideas = Counter(), Counter(), Counter()
    for match, moves, _, rounds in reviewed(["hard", *["medium"] * (players - 1)], matches, seed):
        for seat in range(players):
            report = report_for(rounds, (seat,), seat)
            cards.update(move.reason.why.name for move in report.costliest)
            taught = {lesson_of(move, never_held_back=True) for move in report.costliest}
            ideas[f"{len(taught)} in {len(report.costliest)} cards"] += 1
        for move in moves[::_HINT_EVERY]:
            view = seat_view(match.positions(move.round)[move.number - 1], move.seat)
            reason = find_hint(view, seed).reason
            hints[reason.why.name if reason else "no move is better"] += 1
    for title, counts in (("Cards", cards), ("Hints", hints), ("Ideas in a review", ideas)):
        shares = (f"{name} {n / counts.total():.1%}" for name, n in counts.most_common())
        print(f"{title}, {counts.total()}: {', '.join(shares)}")


def main() -> None:
    checks = {check.__name__: check for check in (calibration, ranking, noise, reasons)}
    parser = argparse.ArgumentParser(description="Check the analysis.")
    parser.add_argument("check", choices=checks)
    parser.add_argument("players", type=int, choices=(2, 3, 4))
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    checks[arguments.check](arguments.players, arguments.matches, arguments.seed)


if __name__ == "__main__":
    main()
