"""Exact play for two players once the stock is empty, when nothing is hidden any more."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bot.computer.board import Board, Tiles, pips_of, tile_set, unseen_tiles
from bot.engine.moves import Lay, Move
from bot.engine.rules import Rules
from bot.engine.views import SeatView

# Counted in positions, not seconds, so that a move is the same on every machine.
BUDGET = 40_000


class ForcedWin(NamedTuple):
    """A move that wins at least these points, whatever the other player does."""

    move: Move
    points: int


def find_forced_win(view: SeatView, moves: list[Move], budget: int = BUDGET) -> ForcedWin | None:
    """The biggest win that can be proved within the budget. Earlier moves are preferred."""
    public = view.public
    if public.stock_size or len(public.hand_sizes) != 2:
        return None
    enough = public.rules.target - public.scores[view.seat]
    options = {move: _position_after(view, move) for move in moves}
    search = _Search(public.rules, budget)
    best, aim = None, 1
    with suppress(_OverBudgetError):
        for move, position in options.items():
            while aim <= enough and (points := -search.bound(position, 1 - aim)) >= aim:
                best, aim = ForcedWin(move, points), points + 1
    return best


class _OverBudgetError(Exception):
    pass


class _Position(NamedTuple):
    """`hand` belongs to the player on turn. `passes` counts those in a row."""

    board: Board
    hand: Tiles
    other_hand: Tiles
    passes: int = 0

    def successors(self, rules: Rules) -> Iterator["_Position"]:
        for tile, board in self.board.successors(self.hand):
            yield _Position(board, self.other_hand, self.hand ^ 1 << tile)
        if not (rules.forces_lay(self.passes, 2) and self.freedom()):
            yield _Position(self.board, self.other_hand, self.hand, self.passes + 1)

    def freedom(self) -> int:
        return (self.board.playable & self.hand).bit_count()

    def result(self, rules: Rules) -> int | None:
        """The points that the player on turn has won, or lost if negative. None during play."""
        if not self.other_hand:
            return -pips_of(self.hand)
        passed_out = self.passes >= 2 and not rules.no_stalling
        if not passed_out and self.board.playable & (self.hand | self.other_hand):
            return None
        own, other = pips_of(self.hand), pips_of(self.other_hand)
        return other if own < other else -own if own > other else 0


def _position_after(view: SeatView, move: Move) -> _Position:
    board, hand, other_hand = Board.of(view.public.chain), tile_set(view.hand), unseen_tiles(view)
    if isinstance(move, Lay):
        return _Position(board.after(move), other_hand, hand ^ tile_set([move.tile]))
    # A pass that follows a draw does not count towards a block.
    return _Position(board, other_hand, hand, 0 if view.drawn else view.public.idle_passes + 1)


class _Search:
    """Null-window negamax that remembers the bounds it has proved."""

    def __init__(self, rules: Rules, budget: int) -> None:
        self._rules = rules
        self._budget = budget
        self._at_least: dict[object, int] = {}
        self._at_most: dict[object, int] = {}

    def bound(self, position: _Position, aim: int) -> int:
        """A lower bound on the result if it reaches `aim`, and otherwise an upper bound."""
        if (result := position.result(self._rules)) is not None:
            return result
        key = (position.board.ends, position.board.joints, *position[1:])
        if self._at_least.get(key, aim - 1) >= aim:
            return self._at_least[key]
        if self._at_most.get(key, aim) < aim:
            return self._at_most[key]
        # Moves that leave few replies are the likeliest to win and the quickest to check.
        successors = sorted(position.successors(self._rules), key=_Position.freedom)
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
