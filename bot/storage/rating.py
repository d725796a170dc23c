"""Skill ratings: openskill's Plackett-Luce model, shown on a scale that starts at 1000."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

PROVISIONAL_MATCHES = 5
POINTS_PER_MU = 20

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


def after_match(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    teams = [[_MODEL.rating(mu=skill.mu, sigma=skill.sigma)] for skill in skills]
    rated = _MODEL.rate(teams, ranks=[float(place) for place in places])
    return [
        Skill(new.mu, new.sigma, old.matches + 1) for old, (new,) in zip(skills, rated, strict=True)
    ]
