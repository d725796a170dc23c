"""The score: of all that a player's choices could have lost, the share that they kept.

Each choice weighs what its worst move would have lost. One that cannot go wrong, as in a round
that is already lost, weighs nothing, and a short round has no fewer losses for its weight.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bot.computer.coaching.ratings import Analysis
from bot.engine.moves import Move

FULL_MARKS = 100
DAYS_COUNTED = 5

# A move that throws away this share of the round's stake loses 63% of a whole choice.
_GRAVE = 0.08
# More than twice any week's points.
_MERIT_OF_A_MARK = 10_000


class Choice(NamedTuple):
    """`round` and `number` count from 1. No choice loses more than 1, however bad it was."""

    round: int
    number: int
    best: str
    lost: float
    at_risk: float


class Result(NamedTuple):
    score: int
    points: int
    conceded: int

    @property
    def merit(self) -> int:
        """What tables are sorted by. The points only part equal scores."""
        return self.score * _MERIT_OF_A_MARK + self.points - self.conceded


def rate(round_number: int, number: int, analysis: Analysis, played: Move) -> Choice:
    def loss(move: Move) -> float:
        return round(1 - math.exp(-analysis.cost(move) / analysis.stake / _GRAVE), 3)

    worst = max(map(loss, analysis.chances))
    return Choice(round_number, number, str(analysis.best), loss(played), worst)


def score(choices: Sequence[Choice]) -> int:
    return round(FULL_MARKS - marks_lost(choices, choices))


def marks_lost(some: Sequence[Choice], choices: Sequence[Choice]) -> float:
    """What some of an attempt's choices took off its score."""
    at_risk = sum(choice.at_risk for choice in choices)
    return FULL_MARKS * sum(choice.lost for choice in some) / at_risk if at_risk else 0.0


def monday_of(day: int) -> int:
    """Days are ordinals, of which the first was a Monday."""
    return day - (day - 1) % 7
