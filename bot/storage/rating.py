"""Skill ratings: Weng and Lin's Plackett-Luce model, on a scale from 1000, made hard to farm."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

PROVISIONAL_MATCHES = 5
POINTS_PER_MU = 20
# The most points that can be gained from one person, who may be one's own second account.
MOST_LEAD = 80
# Below this a result says that it earned less.
NOTICEABLE_WEIGHT = 0.75

# openskill's defaults.
_MU = 25.0
_SIGMA = _MU / 3
_BETA_SQUARED = (_MU / 6) ** 2
_TAU_SQUARED = (_MU / 300) ** 2
_KAPPA = 0.0001
_START = 1000


class Skill(NamedTuple):
    mu: float = _MU
    sigma: float = _SIGMA
    matches: int = 0


class Rating(NamedTuple):
    value: int
    is_provisional: bool

    @classmethod
    def of(cls, mu: float, matches: int) -> "Rating":
        # The mean, not a cautious bound: with a bound, a newcomer's rating can rise after a loss.
        value = round(_START + POINTS_PER_MU * (mu - _MU))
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
    places: tuple[int, ...],
    length: float | None,
    lead: Callable[[int, int], float],
) -> list[Rated]:
    """`lead(a, b)` is what seat a has so far gained against seat b, less what it has lost to b.

    A short match earns its winner less but costs its loser as much, or resigning would pay.
    """
    rated = []
    for at, (mu, sigma) in enumerate(_modelled(skills, places)):
        old_mu, old_sigma, matches = skills[at]
        change = POINTS_PER_MU * (mu - old_mu)
        if length is None or not change:
            rated.append(Rated(Skill(mu, sigma, matches + 1), 1.0, {}))
            continue
        gains, rivals = {}, _rivals(places, at, change > 0)
        for rival in rivals:
            if change > 0:
                gains[rival] = _allowed(change * length / len(rivals), lead(at, rival))
            else:
                gains[rival] = change / len(rivals) * _room(lead(rival, at))
        weight = sum(gains.values()) / change
        mu, sigma = old_mu + weight * (mu - old_mu), old_sigma + weight * (sigma - old_sigma)
        rated.append(Rated(Skill(mu, sigma, matches + 1), weight, gains))
    return rated


def _modelled(skills: Sequence[Skill], places: Sequence[int]) -> list[tuple[float, float]]:
    """Each seat's new mu and sigma. openskill gives the same, but would be most of a recount."""
    total, strengths = 0.0, []
    for skill in skills:
        total += skill.sigma**2 + _TAU_SQUARED + _BETA_SQUARED
    spread = math.sqrt(total)
    # By place, the strength of all who came no higher.
    fields = dict.fromkeys(places, 0.0)
    for at, skill in enumerate(skills):
        strengths.append(strength := math.exp(skill.mu / spread))
        for place in fields:
            if place <= places[at]:
                fields[place] += strength
    modelled = []
    for at, (mu, sigma, _) in enumerate(skills):
        surprise, learnt = 1 / places.count(places[at]), 0.0
        for place, field in fields.items():
            if place <= places[at]:
                chance = strengths[at] / field
                surprise -= chance
                learnt += chance * (1 - chance)
        variance = sigma * sigma + _TAU_SQUARED
        left = max(1 - learnt * (variance / total) ** 1.5, _KAPPA)
        modelled.append((mu + surprise * variance / spread, math.sqrt(variance * left)))
    return modelled


@cache
def _rivals(places: tuple[int, ...], at: int, has_gained: bool) -> list[int]:
    """The seats from which a gain is taken, or to which a loss goes."""
    others = [other for other in range(len(places)) if other != at]
    if has_gained:
        return [other for other in others if places[other] >= places[at]] or others
    return [other for other in others if places[other] <= places[at]] or others


def _allowed(gain: float, lead: float) -> float:
    return min(gain * _room(lead), MOST_LEAD - lead) if lead < MOST_LEAD else 0.0


def _room(lead: float) -> float:
    """Near 1 for the leads that skill and luck give, and 0 at the most."""
    return 1.0 if lead <= 0 else max(0.0, 1 - (lead / MOST_LEAD) ** 2)
