"""What a score is worth: the chance of going on to win the match, between equal sides.

Each round goes to any side alike, for points drawn from a gamma distribution. Let the rounds come
at random times, and the sides finish independently of each other, so the race is one integral.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.engine.views import PublicView

Chances = NDArray[np.float64]

# A target further off than this many points is played for as if it were this far.
HORIZON = 100
# The mean and the spread of a round's points in expert self-play, by players and teams.
_ROUND_POINTS = {
    (2, False): (23, 17),
    (3, False): (29, 19),
    (4, False): (39, 19),
    (4, True): (26, 14),
}
_HOPELESS = 400
_MOST_WINS = 40
_TIMES = np.linspace(0, 5, 41) ** 2


def points_needed(public: PublicView) -> list[int]:
    """By seat. A single round is a match that any score wins."""
    target = 1 if public.rules.single_round else public.rules.target
    return [target - score for score in public.scores]


def nearer_needs(public: PublicView) -> list[int]:
    """The same race, with the finish brought within the leader's horizon."""
    needs = points_needed(public)
    surplus = max(0, min(needs) - HORIZON)
    return [min(_HOPELESS, need - surplus) for need in needs]


def at_true_distance(public: PublicView, chances: Chances) -> Chances:
    """Undoes `nearer_needs`: as in a random walk, a lead counts by the root of the way to go."""
    distance = min(points_needed(public))
    if distance <= HORIZON:
        return chances
    even = log_odds(1 / (2 if public.rules.teams else len(public.scores)))
    return from_log_odds(even + (log_odds(chances) - even) * (HORIZON / distance) ** 0.5)


def win_chances(needs: ArrayLike, *, teams: bool) -> Chances:
    """Before a deal, given the points needed. Both have a row for each seat."""
    by_seat = np.asarray(needs)
    by_side = by_seat[:2] if teams else by_seat
    going = _still_going(len(by_seat), teams)[by_side.clip(1, _HOPELESS)]
    meanwhile = (going[..., :-1] + going[..., 1:]) / 2
    firsts = (-np.diff(going) * meanwhile.prod(axis=0) / meanwhile).sum(axis=-1)
    has_won = by_side <= 0
    chances = np.where(has_won.any(axis=0), has_won, firsts / firsts.sum(axis=0))
    return chances[np.arange(len(by_seat)) % len(by_side)]


def score_chances(public: PublicView) -> tuple[float, ...]:
    """Each seat's chance by the score alone."""
    chances = win_chances(nearer_needs(public), teams=public.rules.teams)
    return tuple(at_true_distance(public, chances).tolist())


def stake(public: PublicView, seat: int) -> float:
    """How much more chance the seat has after winning a usual round than after losing it."""
    players, rules = len(public.scores), public.rules
    wins = np.array([[s in rules.team_of(each) for each in range(players)] for s in range(players)])
    needs = np.array(nearer_needs(public))[:, None] - wins * _ROUND_POINTS[players, rules.teams][0]
    chances = win_chances(needs, teams=rules.teams)[seat]
    return float(chances[seat] - chances[~wins[seat]].mean())


def log_odds(chances: ArrayLike) -> Chances:
    bounded = np.clip(chances, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(bounded / (1 - bounded)), np.float64)


def from_log_odds(odds: ArrayLike) -> Chances:
    return np.asarray(1 / (1 + np.exp(np.negative(odds))), np.float64)


@cache
def _still_going(players: int, teams: bool) -> Chances:
    """By points needed and by time, the chance that a side has not got them yet."""
    mean, spread = _ROUND_POINTS[players, teams]
    points = np.arange(_HOPELESS + 1)
    one_round = points ** ((mean / spread) ** 2 - 1) * np.exp(-points * mean / spread**2)
    total, this_many = np.asarray(points == 0, np.float64), np.exp(-_TIMES)
    going = np.zeros((len(points), len(_TIMES)))
    for wins in range(1, _MOST_WINS):
        going[1:] += np.outer(total.cumsum()[:-1], this_many)
        total = np.convolve(total, one_round / one_round.sum())[: len(points)]
        this_many = this_many * _TIMES / wins
    return going
