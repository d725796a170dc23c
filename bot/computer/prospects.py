"""What a score is worth: the chance of going on to win the match."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.engine.views import PublicView

# A target further off than this many points is played for as if it were this far.
_HORIZON = 100
# Even a side that needs one point has to win a round, which is worth about this many.
_ROUND_POINTS = 50


def points_needed(public: PublicView) -> list[int]:
    """By seat. A single round is a match that any score wins."""
    target = 1 if public.rules.single_round else public.rules.target
    return [min(_HORIZON, target - score) for score in public.scores]


def win_chances(needs: NDArray[np.int64], edges: ArrayLike = 1) -> NDArray[np.float64]:
    """A rough model, given a row for each side: half the distance is four times the chance.

    `edges` multiplies the odds of sides that are known to play better.
    """
    strengths = np.divide(edges, (needs.clip(0) + _ROUND_POINTS) ** 2)
    has_won = needs <= 0
    return np.where(has_won.any(axis=0), has_won, strengths / strengths.sum(axis=0))
