"""How each player seems to play, from what the match has shown so far."""

import numpy as np

from bot.computer.clues import Clues, gather_clues
from bot.computer.odds import Vector
from bot.engine.views import SeatView

# In the order of Style: heaviest, always lays, free.
_PRIOR = (0.35, 0.4, 0.25)
# The chance that a round gives away neither a light tile laid by choice, nor one held back.
_HIDES_LIGHT_TILES = 0.3
_HIDES_HOLDING_BACK = 0.8


def guess_styles(view: SeatView) -> Vector:
    """For each seat, the chance of each Style."""
    rounds = [gather_clues(view.public, past) for past in (*view.earlier, None)]
    odds = np.array([_odds_of(clues) for clues in zip(*rounds, strict=True)])
    odds[:, -1] *= not view.public.rules.must_lay
    chances: Vector = odds / odds.sum(axis=1, keepdims=True)
    return chances


def _odds_of(rounds: tuple[Clues, ...]) -> list[float]:
    heaviest, always_lays, free = _PRIOR
    finished = len(rounds) - 1
    if any(clues.draws_by_choice for clues in rounds):
        return [0, 0, 1]
    free *= _HIDES_HOLDING_BACK**finished
    if any(clues.lays_light_tiles for clues in rounds):
        return [0, always_lays, free]
    return [heaviest / _HIDES_LIGHT_TILES**finished, always_lays, free]
