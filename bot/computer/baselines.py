"""Players of one idea each. All of them lay a tile whenever they can."""

from collections.abc import Callable
from random import Random

from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView


def legal_lays(view: SeatView) -> list[Lay]:
    return [move for move in view.legal if isinstance(move, Lay)]


def any_tile(view: SeatView, seed: int) -> Move:
    return _best_lay(view, seed, lambda _: 0)


def heaviest_tile(view: SeatView, seed: int) -> Move:
    return _best_lay(view, seed, lambda lay: lay.tile.pips)


def lightest_tile(view: SeatView, seed: int) -> Move:
    return _best_lay(view, seed, lambda lay: -lay.tile.pips)


def _best_lay(view: SeatView, seed: int, merit: Callable[[Lay], int]) -> Move:
    lays = legal_lays(view)
    if not lays:
        return view.legal[0]
    best = max(map(merit, lays))
    return Random(seed).choice([lay for lay in lays if merit(lay) == best])
