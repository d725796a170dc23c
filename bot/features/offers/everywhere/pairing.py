"""Who plays whom: near ratings at once, and further ones as the wait goes on."""

import math
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from bot.storage.models import Pace

NEAR_POINTS = 50
# How long the wait is for each point of a wider gap. Even the widest is reached before it lapses.
_SECONDS_A_POINT = {Pace.BLITZ: 0.2, Pace.LIVE: 0.2, Pace.SLOW: 6.0}


class Seeker(NamedTuple):
    user_id: int
    pace: Pace
    rating: int
    since: float


class Pairing(NamedTuple):
    # In each, the one who has waited longer comes first.
    pairs: list[tuple[Seeker, Seeker]]
    # When two of the rest are next near enough.
    next_at: float


def pair(seekers: Sequence[Seeker], apart: Collection[frozenset[int]], now: float) -> Pairing:
    """The nearest two first. Those who are `apart` never meet."""
    possible = [
        (first, second)
        for first, second in combinations(sorted(seekers, key=lambda each: each.since), 2)
        if first.pace is second.pace and frozenset((first.user_id, second.user_id)) not in apart
    ]
    free, pairs = set(seekers), []
    for two in sorted(possible, key=lambda two: gap(*two)):
        if free.issuperset(two) and _due_at(*two) <= now:
            free.difference_update(two)
            pairs.append(two)
    rest = (_due_at(*two) for two in possible if free.issuperset(two))
    return Pairing(pairs, min(rest, default=math.inf))


def gap(one: Seeker, other: Seeker) -> int:
    return abs(one.rating - other.rating)


def _due_at(longer: Seeker, other: Seeker) -> float:
    return longer.since + (gap(longer, other) - NEAR_POINTS) * _SECONDS_A_POINT[longer.pace]
