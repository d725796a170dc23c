"""The levels that think.

Two players hold long hands and can plan a whole round, which a trained network does best. With
three or four, a smaller network suggests moves, and playing the round out many times settles it.
"""

from dataclasses import replace
from random import Random

import numpy as np

from bot.computer.baselines import legal_lays
from bot.computer.coaching.habits import guess_styles
from bot.computer.coaching.prospects import stake
from bot.computer.endgame import find_forced_win, solve
from bot.computer.features import describe_moves
from bot.computer.network import run_network
from bot.computer.odds import Vector
from bot.computer.playouts import Style
from bot.computer.search import describe_group_moves, try_moves
from bot.engine.moves import Move
from bot.engine.views import SeatView

EXPERT_PLAYOUTS = 2000
HARD_PLAYOUTS = 600

# Only so many of the network's favourites are played out.
_CANDIDATES = 8
# What a unit of the network's rating is worth beside the playouts, as a share of the round's stake.
_RATING_WORTH = 0.004

# In a duel the network is the better judge, and playouts only settle its close calls.
_DUEL_CANDIDATES = 3
_DUEL_CLOSE_CALL = 6.0
_DUEL_WORLDS = 500
_DUEL_RATING_WORTH = 0.016

# These two set medium's strength: the spread of the error in its ratings, and how little it tries.
_MEDIUM_BLUR = 5.0
_MEDIUM_PLAYOUTS = 40


def expert_move(view: SeatView, seed: int, playouts: int = EXPERT_PLAYOUTS) -> Move:
    return _best_move(view, Style.FREE, Random(seed), playouts)


def hard_move(view: SeatView, seed: int, playouts: int = HARD_PLAYOUTS) -> Move:
    """The best tile. The view must offer at least one."""
    return _best_move(_lays_only(view), Style.ALWAYS_LAYS, Random(seed), playouts)


def medium_move(view: SeatView, seed: int) -> Move:
    """A good tile, not always the best. The view must offer at least one."""
    rng, view = Random(seed), _lays_only(view)
    if is_duel(view):
        ratings = run_network("duel", describe_moves(view, always_lays=True))
        return view.legal[np.argmax([rng.gauss(rating, _MEDIUM_BLUR) for rating in ratings])]
    worlds = max(1, _MEDIUM_PLAYOUTS // (len(view.legal) + 1))
    styles = np.full((len(view.public.scores), worlds), Style.HEAVIEST)
    chances = try_moves(view, view.legal, styles, np.random.default_rng(rng.getrandbits(64)))
    return view.legal[int(chances.mean(axis=1).argmax())]


def is_duel(view: SeatView) -> bool:
    return len(view.public.hand_sizes) == 2


def _lays_only(view: SeatView) -> SeatView:
    return replace(view, legal=tuple(legal_lays(view)))


def _best_move(view: SeatView, style: Style, rng: Random, playouts: int) -> Move:
    # The order settles ties.
    view = replace(view, legal=tuple(rng.sample(view.legal, len(view.legal))))
    style = Style.ALWAYS_LAYS if view.public.rules.must_lay else style
    guesses = np.random.default_rng(rng.getrandbits(64))
    if is_duel(view):
        return _best_in_duel(view, guesses, always_lays=style is Style.ALWAYS_LAYS)
    return _best_in_group(view, style, guesses, playouts)


def _best_in_duel(view: SeatView, rng: np.random.Generator, *, always_lays: bool) -> Move:
    name = "hard" if always_lays else "duel"
    ratings = run_network(name, describe_moves(view, always_lays=always_lays))
    moves = [view.legal[place] for place in _best_first(ratings)]
    if view.public.stock_size:
        # Duel playouts lay a tile at every turn, so they cannot judge holding one back.
        return _settle_close_call(view, ratings, rng) if always_lays else moves[0]
    if win := find_forced_win(view, moves, always_lays=always_lays):
        return win.move
    if guess_styles(view)[1 - view.seat, Style.FREE] < 1:
        # This rival has never been seen to hold a tile back, and may lose for want of a pass.
        win = find_forced_win(view, moves, always_lays=always_lays, rival_lays=True)
        return win.move if win else moves[0]
    # A rival who plays well will find the win, so it is made small.
    points = None if always_lays else solve(view)
    return max(moves, key=points.__getitem__) if points else moves[0]


def _settle_close_call(view: SeatView, ratings: Vector, rng: np.random.Generator) -> Move:
    favourites = _best_first(ratings)[:_DUEL_CANDIDATES]
    places = [at for at in favourites if ratings[at] > ratings.max() - _DUEL_CLOSE_CALL]
    moves = [view.legal[place] for place in places]
    if len(moves) == 1:
        return moves[0]
    chances = try_moves(view, moves, np.full((2, _DUEL_WORLDS), Style.HEAVIEST), rng).mean(axis=1)
    worth = _DUEL_RATING_WORTH * stake(view.public, view.seat)
    return moves[int(np.argmax(chances + worth * ratings[places]))]


def _best_in_group(view: SeatView, style: Style, rng: np.random.Generator, playouts: int) -> Move:
    odds = guess_styles(view)
    odds[view.seat] = np.arange(len(Style)) == style
    ratings = run_network("group", describe_group_moves(view, odds.argmax(axis=1)))
    places = _best_first(ratings)[:_CANDIDATES]
    moves = [view.legal[place] for place in places]
    if len(moves) == 1 or playouts < len(moves):
        return moves[0]
    styles = np.array([rng.choice(len(Style), playouts // len(moves), p=each) for each in odds])
    chances = try_moves(view, moves, styles, rng).mean(axis=1)
    worth = _RATING_WORTH * stake(view.public, view.seat)
    return moves[int(np.argmax(chances + worth * ratings[places]))]


def _best_first(ratings: Vector) -> list[int]:
    return sorted(range(len(ratings)), key=lambda place: -ratings[place])
