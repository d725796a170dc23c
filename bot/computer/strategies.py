"""The two levels that think.

Two players hold long hands and can plan a whole round, which a trained network does best. With
three or four, a round is a few turns of tactics, and playing it out many times does better.
"""

from random import Random

import numpy as np

from bot.computer.baselines import legal_lays
from bot.computer.endgame import find_forced_win
from bot.computer.network import rate_by_network
from bot.computer.playouts import play_out
from bot.computer.prospects import points_needed, win_chances
from bot.computer.worlds import sample_worlds
from bot.engine.moves import Move
from bot.engine.views import SeatView

_HARD_PLAYOUTS = 4000

# These two set medium's strength: the spread of the error in its ratings, and how little it tries.
_MEDIUM_BLUR = 3.9
_MEDIUM_PLAYOUTS = 40


def hard_move(view: SeatView, seed: int) -> Move:
    rng = Random(seed)
    moves = rng.sample(view.legal, len(view.legal))  # The order settles ties.
    if not _is_duel(view):
        return max(moves, key=_rate_by_playouts(view, _HARD_PLAYOUTS, rng).__getitem__)
    moves.sort(key=rate_by_network(view).__getitem__, reverse=True)
    win = find_forced_win(view, moves)
    return win.move if win else moves[0]


def medium_move(view: SeatView, seed: int) -> Move:
    """A good tile, not always the best. Like most people, it lays one whenever it can."""
    rng, lays = Random(seed), legal_lays(view)
    if len(lays) < 2:
        return view.legal[0]
    if not _is_duel(view):
        return max(lays, key=_rate_by_playouts(view, _MEDIUM_PLAYOUTS, rng).__getitem__)
    ratings = rate_by_network(view)
    return max(lays, key=lambda lay: rng.gauss(ratings[lay], _MEDIUM_BLUR))


def _is_duel(view: SeatView) -> bool:
    return len(view.public.hand_sizes) == 2


def _rate_by_playouts(view: SeatView, playouts: int, rng: Random) -> dict[Move, float]:
    """Each move's chance of winning the match, with all of them tried in the same worlds."""
    generator = np.random.default_rng(rng.getrandbits(64))
    worlds = sample_worlds(view, playouts // len(view.legal), generator)
    needs = np.reshape(points_needed(view.public), (-1, 1, 1)) - play_out(view, worlds, generator)
    # Partners share a score, so the first two seats stand for the teams.
    sides = 2 if view.public.rules.teams else len(needs)
    chances = win_chances(needs[:sides])[view.seat % sides].mean(axis=1)
    return dict(zip(view.legal, chances.tolist(), strict=True))
