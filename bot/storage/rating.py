"""Skill ratings: openskill's Plackett-Luce model, on a scale from 1000, made hard to farm."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

PROVISIONAL_MATCHES = 5
POINTS_PER_MU = 20
# The most points that can be gained from one person, who may be one's own second account.
MOST_LEAD = 80
# Below this a result says that it earned less.
NOTICEABLE_WEIGHT = 0.75

_MODEL = PlackettLuce()
_START = 1000


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    matches: int = 0


class Rating(NamedTuple):
    value: int
    is_provisional: bool

    @classmethod
    def of(cls, mu: float, matches: int) -> "Rating":
        # The mean, not a cautious bound: with a bound, a newcomer's rating can rise after a loss.
        value = round(_START + POINTS_PER_MU * (mu - _MODEL.mu))
        return cls(value, matches < PROVISIONAL_MATCHES)


class RatingChange(NamedTuple):
    after: Rating
    change: int
    is_reduced: bool = False


class Rated(NamedTuple):
    skill: Skill
    # How much of the model's change was applied.
    weight: float
    # By seat, the points that were gained against each rival, or lost to them.
    gains: dict[int, float]


def after_match(
    skills: Sequence[Skill],
    places: Sequence[int],
    length: float | None,
    lead: Callable[[int, int], float],
) -> list[Rated]:
    """`lead(a, b)` is what seat a has so far gained against seat b, less what it has lost to b.

    A short match earns its winner less but costs its loser as much, or resigning would pay.
    """
    teams = [[_MODEL.rating(mu=skill.mu, sigma=skill.sigma)] for skill in skills]
    modelled = _MODEL.rate(teams, ranks=[float(place) for place in places])
    rated = []
    for at, (old, (new,)) in enumerate(zip(skills, modelled, strict=True)):
        change = POINTS_PER_MU * (new.mu - old.mu)
        if length is None or not change:
            rated.append(Rated(Skill(new.mu, new.sigma, old.matches + 1), 1.0, {}))
            continue
        others = [other for other in range(len(places)) if other != at]
        if change > 0:
            beaten = [other for other in others if places[other] >= places[at]] or others
            gains = {b: _allowed(change * length / len(beaten), lead(at, b)) for b in beaten}
        else:
            better = [other for other in others if places[other] <= places[at]] or others
            gains = {b: change / len(better) * _room(lead(b, at)) for b in better}
        weight = sum(gains.values()) / change
        mu, sigma = (
            old.mu + weight * (new.mu - old.mu),
            old.sigma + weight * (new.sigma - old.sigma),
        )
        rated.append(Rated(Skill(mu, sigma, old.matches + 1), weight, gains))
    return rated


def _allowed(gain: float, lead: float) -> float:
    return max(0.0, min(gain * _room(lead), MOST_LEAD - lead))


def _room(lead: float) -> float:
    """Near 1 for the leads that skill and luck give, and 0 at the most."""
    return max(0.0, 1 - (max(0.0, lead) / MOST_LEAD) ** 2)
