"""One player's account of a match, summed up from its rated rounds."""

import math
from collections.abc import Container, Sequence
from statistics import fmean
from typing import NamedTuple

from bot.computer.coaching.coach import RatedMove, RatedRound

_COSTLIEST = 3
# A move that throws away this share of what the round had at stake scores 37%.
_GRAVE = 0.08
# Less than this at stake counts as this, so that a decided match magnifies nothing.
_LEAST_STAKE = 0.1
# However many good moves surround a mistake, the accuracy is not shown as 100%.
_BEST_WITH_A_MISTAKE = 0.99


class Point(NamedTuple):
    """The player's chance after `move`, or between rounds."""

    round: int
    chance: float
    move: RatedMove | None = None


class Report(NamedTuple):
    """The curve's change from start to end is `others` + `luck` - `cost`.

    `cost` is what the player's own choices lost, and `others` what all other moves gave or took.
    """

    curve: tuple[Point, ...]
    choices: int
    mistakes: int
    accuracy: float | None
    costliest: tuple[RatedMove, ...]
    cost: float
    others: float
    luck: float

    def in_percent(self) -> tuple[int, int, int, int, int]:
        """Start, own choices, others' moves, luck and end, rounded so that they add up."""
        start, end = self.curve[0].chance, self.curve[-1].chance
        first, own, others, last = (round(100 * n) for n in (start, -self.cost, self.others, end))
        return first, own, others, last - first - own - others, last

    @property
    def passes_a_hundred(self) -> bool:
        """Sums can, as a chance that was won back can be lost again. The reader needs telling."""
        return max(map(abs, self.in_percent())) > 100


def report_for(
    rounds: Sequence[RatedRound],
    team: tuple[int, ...],
    seat: int,
    unchosen: Container[tuple[int, int]] = (),
) -> Report:
    """`unchosen` holds the round and number of each move that was made for its player."""
    curve, own, others = [Point(1, rounds[0].before[seat])], [], 0.0
    for number, rated in enumerate(rounds, 1):
        for move in rated.moves:
            if move.seat == seat and (move.round, move.number) not in unchosen:
                own.append(move)
                curve.append(Point(number, move.chance, move))
            elif move.seat in team:
                others -= move.cost
            else:
                others += move.cost * _share(rated.before, seat, move.seat)
        if rated.after:
            curve.append(Point(number, rated.after[seat]))
    mistakes = sorted((move for move in own if move.reason), key=lambda move: -move.cost)
    cost = sum(move.cost for move in own)
    ceiling = _BEST_WITH_A_MISTAKE if mistakes else 1.0
    return Report(
        curve=tuple(curve),
        choices=len(own),
        mistakes=len(mistakes),
        accuracy=min(ceiling, fmean(map(_accuracy, own))) if own else None,
        costliest=tuple(mistakes[:_COSTLIEST]),
        cost=cost,
        others=others,
        luck=curve[-1].chance - curve[0].chance + cost - others,
    )


def _share(chances: tuple[float, ...], seat: int, rival: int) -> float:
    """What a rival throws away goes to the other sides in proportion to their chances."""
    return min(1.0, chances[seat] / max(1 - chances[rival], 1e-9))


def _accuracy(move: RatedMove) -> float:
    return math.exp(-move.cost / max(move.analysis.stake, _LEAST_STAKE) / _GRAVE)
