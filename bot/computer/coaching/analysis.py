"""Rates every legal move by the chance of winning the match, if experts played on in every seat."""

import numpy as np

from bot.computer.board import Board, tile_set, unseen_tiles
from bot.computer.coaching.prospects import (
    Chances,
    at_true_distance,
    from_log_odds,
    log_odds,
    nearer_needs,
    stake,
    win_chances,
)
from bot.computer.coaching.ratings import Analysis
from bot.computer.endgame import solve
from bot.computer.features import describe_moves
from bot.computer.network import run_network
from bot.computer.playouts import Style
from bot.computer.search import describe_group_moves, try_moves
from bot.computer.strategies import is_duel
from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView

# How far a judge may be wrong about a move's cost, as a share of the round's stake.
_JUDGE_ERROR = 0.04
# A cost must pass this many errors, and this much chance, before it is called a mistake.
_ERRORS = 2
_LEAST_MISTAKE = 0.01
_ENDING_WORLDS = 200
_SOLVER_BUDGET = 10_000


def analyse(view: SeatView, seed: int, playouts: int = 0) -> Analysis:
    """For the seat on turn. With three or four players, `playouts` check the judge's opinion."""
    rng, at_stake = np.random.default_rng(seed % 2**64), stake(view.public, view.seat)
    if solved := solve(view, _SOLVER_BUDGET):
        chances, error = _after_endgame(view, [solved[move] for move in view.legal]), 0.0
    else:
        chances, error = _judge(view), _JUDGE_ERROR * at_stake
        if not is_duel(view) and (worlds := playouts // len(view.legal)) > 1:
            tried = try_moves(view, view.legal, _experts(view, worlds), rng)
            chances, error = _weigh_together(chances, error, tried)
        chances = _with_endings(view, chances, rng)
    rated = dict(zip(view.legal, at_true_distance(view.public, chances).tolist(), strict=True))
    # Between equals a tile comes first, and the one that wins most points.
    order = sorted(view.legal, key=lambda move: (-rated[move], -solved[move] if solved else 0))
    noise = max(_LEAST_MISTAKE, _ERRORS * error)
    return Analysis({move: rated[move] for move in order}, noise, at_stake, solved)


def _experts(view: SeatView, worlds: int) -> np.ndarray:
    style = Style.ALWAYS_LAYS if view.public.rules.must_lay else Style.FREE
    return np.full((len(view.public.scores), worlds), style)


def _judge(view: SeatView) -> Chances:
    """The judge values the policy's favourite, and says how far each other move falls short."""
    rules = view.public.rules
    if is_duel(view):
        name, rows = "duel", describe_moves(view, always_lays=rules.must_lay)
    else:
        name, rows = "group", describe_group_moves(view, _experts(view, 1)[:, 0]).astype(float)
    ratings = run_network(name, rows)
    values, merits, risks = run_network(f"{name}-judge", rows).T
    favourite = ratings.argmax()
    gaps = ratings[favourite] - ratings
    worse = merits[favourite] - merits + risks + np.log1p(gaps)
    costs = np.tanh(gaps / 2) * np.logaddexp(0, worse) / 8
    start = log_odds(win_chances(nearer_needs(view.public), teams=rules.teams)[view.seat])
    return from_log_odds(start + values[favourite] - costs)


def _after_endgame(view: SeatView, points: list[int]) -> Chances:
    won = np.array([points, np.negative(points)]).clip(0)
    needs = np.array(nearer_needs(view.public))[[view.seat, 1 - view.seat], None] - won
    return np.asarray(win_chances(needs, teams=False)[0])


def _weigh_together(judged: Chances, error: float, tried: Chances) -> tuple[Chances, float]:
    """Two opinions of each move, trusted by their precision, and the error that is left."""
    variance = float((tried - tried[judged.argmax()]).var(axis=1).max()) / tried.shape[1]
    trust = error**2 / max(error**2 + variance, 1e-12)
    return trust * tried.mean(axis=1) + (1 - trust) * judged, error * (1 - trust) ** 0.5


def _with_endings(view: SeatView, chances: Chances, rng: np.random.Generator) -> Chances:
    """A move that ends the round needs no judge: only the hidden pips are in doubt."""
    places = [place for place, move in enumerate(view.legal) if _ends_round(view, move)]
    if not places:
        return chances
    moves = [view.legal[place] for place in places]
    ended = try_moves(view, moves, _experts(view, _ENDING_WORLDS), rng).mean(axis=1)
    # The judge knows costs better than chances, so all keep their distance from its favourite.
    favourite = int(chances.argmax())
    shift = ended[places.index(favourite)] - chances[favourite] if favourite in places else 0
    corrected: Chances = (chances + shift).clip(0, 1)
    corrected[places] = ended
    return corrected


def _ends_round(view: SeatView, move: Move) -> bool:
    if not isinstance(move, Lay):
        rules, passes = view.public.rules, view.public.idle_passes + 1
        is_idle = not view.public.stock_size and not view.drawn
        return is_idle and not rules.no_stalling and passes == len(view.public.scores)
    hand = tile_set(view.hand) ^ tile_set([move.tile])
    return not hand or not Board.of(view.public.chain).after(move).playable & (
        hand | unseen_tiles(view)
    )
