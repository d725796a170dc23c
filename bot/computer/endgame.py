"""Exact play for two players once the stock is empty, when nothing is hidden any more."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bot.computer.board import Board, Tiles, pips_of, tile_set, unseen_tiles
from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView

# Counted in positions, not seconds, so that a move is the same on every machine.
BUDGET = 40_000


class ForcedWin(NamedTuple):
    """A move that wins at least these points, whatever the other player does."""

    move: Move
    points: int


def find_forced_win(
    view: SeatView,
    moves: list[Move],
    budget: int = BUDGET,
    *,
    always_lays: bool = False,
    rival_lays: bool = False,
) -> ForcedWin | None:
    """The biggest win that can be proved within the budget. Earlier moves are preferred.

    With `always_lays`, the win must need no pass by choice. With `rival_lays`, it may count on
    the other player making none.
    """
    if not _is_open(view):
        return None
    enough = view.public.rules.target - view.public.scores[view.seat]
    search = _Search(view, budget, (rival_lays, always_lays))
    best, aim = None, 1
    with suppress(_OverBudgetError):
        for move in moves:
            position = _position_after(view, move)
            while aim <= enough and (points := -search.bound(position, 1 - aim)) >= aim:
                best, aim = ForcedWin(move, points), points + 1
    return best


def solve(view: SeatView, budget: int = BUDGET) -> dict[Move, int] | None:
    """The points that each move wins, or loses if negative, when both play perfectly."""
    if _is_open(view):
        search = _Search(view, budget, (False, False))
        with suppress(_OverBudgetError):
            return {move: -search.value(_position_after(view, move)) for move in view.legal}
    return None


def _is_open(view: SeatView) -> bool:
    return not view.public.stock_size and len(view.public.hand_sizes) == 2


class _OverBudgetError(Exception):
    pass


# The board, the hand on turn, the other hand, the passes in a row, and whether it is the viewer's
# turn. A plain tuple, because a search makes so many.
_Position = tuple[Board, Tiles, Tiles, int, bool]


def _freedom(position: _Position) -> int:
    return (position[0].playable & position[1]).bit_count()


def _position_after(view: SeatView, move: Move) -> _Position:
    board, hand, other_hand = Board.of(view.public.chain), tile_set(view.hand), unseen_tiles(view)
    if isinstance(move, Lay):
        return (board.after(move), other_hand, hand ^ tile_set([move.tile]), 0, False)
    # A pass that follows a draw is not an idle one.
    passes = 0 if view.drawn else view.public.idle_passes + 1
    return (board, other_hand, hand, passes, False)


class _Search:
    """Null-window negamax that remembers the bounds it has proved."""

    def __init__(self, view: SeatView, budget: int, always_lays: tuple[bool, bool]) -> None:
        """`always_lays` is for the rival and for the viewer."""
        self._rules = view.public.rules
        self._budget = budget
        self._always_lays = always_lays
        self._at_least: dict[object, int] = {}
        self._at_most: dict[object, int] = {}

    def value(self, position: _Position) -> int:
        """Closes in on the result from whichever side the first bound falls."""
        points = self.bound(position, 1)
        if points >= 1:
            while (more := self.bound(position, points + 1)) > points:
                points = more
        else:
            while (fewer := self.bound(position, points)) < points:
                points = fewer
        return points

    def bound(self, position: _Position, aim: int) -> int:
        """A lower bound on the result if it reaches `aim`, and otherwise an upper bound."""
        if (result := self._result(position)) is not None:
            return result
        key = (position[0].shape, position[1:])
        if self._at_least.get(key, aim - 1) >= aim:
            return self._at_least[key]
        if self._at_most.get(key, aim) < aim:
            return self._at_most[key]
        # Moves that leave few replies are the likeliest to win and the quickest to check.
        successors = sorted(self._successors(position), key=_freedom)
        self._budget -= len(successors)
        if self._budget < 0:
            raise _OverBudgetError
        shortfalls = []
        for successor in successors:
            points = -self.bound(successor, 1 - aim)
            if points >= aim:
                self._at_least[key] = points
                return points
            shortfalls.append(points)
        self._at_most[key] = max(shortfalls)
        return self._at_most[key]

    def _successors(self, position: _Position) -> Iterator[_Position]:
        board, hand, other_hand, passes, is_viewer = position
        for tile, after in board.successors(hand):
            yield (after, other_hand, hand ^ 1 << tile, 0, not is_viewer)
        is_forced = self._rules.forces_lay(passes, 2) or self._always_lays[is_viewer]
        if not (is_forced and board.playable & hand):
            yield (board, other_hand, hand, passes + 1, not is_viewer)

    def _result(self, position: _Position) -> int | None:
        """The points that the player on turn has won, or lost if negative. None during play."""
        board, hand, other_hand, passes, _ = position
        if not other_hand:
            return -pips_of(hand)
        if (passes < 2 or self._rules.no_stalling) and board.playable & (hand | other_hand):
            return None
        own, other = pips_of(hand), pips_of(other_hand)
        return other if own < other else -own if own > other else 0
