"""Describes each move of a two-player game, by the position it leaves, as a row of numbers.

The divisors only bring each number to about 1. The weights were trained on exactly these rows:
a change here needs the same change in bench/training/c/describe.h, and new weights.
"""

from collections.abc import Iterator

import numpy as np

from bot.computer.board import (
    DOUBLES,
    NUMBERS,
    PIPS,
    POSES_AFTER,
    Board,
    End,
    Tiles,
    each_tile,
    pips_of,
    tile_set,
    unseen_tiles,
)
from bot.computer.clues import gather_clues
from bot.computer.coaching.prospects import HORIZON, points_needed
from bot.computer.odds import GREEDY, WARY, Odds, Vector, expected_pips, guess_odds, indicators
from bot.computer.tactics import TRAITS, best_run, reply_traits
from bot.engine.moves import Action, Lay, Move
from bot.engine.views import SeatView

_ROOM_DEPTH = 3

Features = Iterator[float]


def describe_moves(view: SeatView, *, always_lays: bool) -> Vector:
    """One row for each of `view.legal`, for a player who lays whenever it can or who need not."""
    outlook = _Outlook(view, always_lays)
    return np.array([list(outlook.describe(move)) for move in view.legal], dtype=np.float64)


class _Outlook:
    """What the seat on turn knows and suspects."""

    def __init__(self, view: SeatView, always_lays: bool) -> None:
        self._always_lays = always_lays
        self._public = public = view.public
        self._has_drawn = view.drawn is not None
        self._board = Board.of(public.chain)
        self._hand = tile_set(view.hand)
        self._unseen = unseen_tiles(view)
        needs = [min(HORIZON, need) for need in points_needed(public)]
        self._need, self._rival_need = needs[view.seat], needs[1 - view.seat]
        self._rival = gather_clues(public)[1 - view.seat]
        self._wary = guess_odds(self._rival, public.stock_size, self._unseen, WARY)
        self._greedy = guess_odds(self._rival, public.stock_size, self._unseen, GREEDY)
        self._held: list[float] = self._wary.rival.tolist()
        self._both_guesses = self._held + self._greedy.rival.tolist()

    def describe(self, move: Move) -> Features:
        board, hand = self._board, self._hand
        if isinstance(move, Lay):
            board, hand = board.after(move), hand ^ tile_set([move.tile])
        yield from self._setting()
        yield from self._move(move, board, hand)
        yield from self._own_hand(board, hand)
        yield from indicators([hand, self._unseen]).ravel().tolist()
        yield from self._both_guesses
        yield from self._ends(board, hand)
        yield from self._replies(board, hand)
        yield from self._if_blocked(self._wary, hand)
        yield from self._if_blocked(self._greedy, hand)
        yield from self._rival_hand(board, hand)

    def _setting(self) -> Features:
        stock = self._public.stock_size
        yield from (self._always_lays, self._public.rules.must_lay)
        yield from (self._board.two_sided, self._need / 50)
        yield from (stock / 7, stock == 0, stock == 1, stock == 2, stock % 2)

    def _move(self, move: Move, board: Board, hand: Tiles) -> Features:
        yield from (move is Action.DRAW, move is Action.PASS, self._has_drawn)
        yield move is Action.PASS and self._public.idle_passes > 0
        yield move.tile.pips / 6 if isinstance(move, Lay) else 0
        yield not board.playable & (hand | self._unseen)
        yield not board.playable & self._unseen

    def _own_hand(self, board: Board, hand: Tiles) -> Features:
        size, playable = hand.bit_count(), (board.playable & hand).bit_count()
        run = best_run(board, hand, self._unseen)
        yield from (size / 5, size == 0, size == 1, size == 2, size == 3, pips_of(hand) / 30)
        yield from (
            (hand & DOUBLES).bit_count() / 2,
            (board.playable & hand & DOUBLES).bit_count(),
        )
        yield from (playable / 3, playable == 0, run.length / 2, run.ends_round, run.pips / 10)

    def _ends(self, board: Board, hand: Tiles) -> Features:
        ends, fits = board.ends, (board.fits[:2], board.fits[2:])

        def liveliness(side: int) -> tuple[int, int]:
            left, right = fits[side]
            return ((left | right) & (hand | self._unseen)).bit_count(), ends[side].number

        # Which end is called A makes no difference, so the livelier one always comes first.
        for side in sorted((0, 1), key=liveliness, reverse=True):
            end, other_end = ends[side], ends[1 - side]
            yield from (number == end.number for number in NUMBERS)
            for tiles in fits[side]:
                yield (tiles & hand).bit_count() / 2
                yield (tiles & self._unseen).bit_count() / 3
                yield self._expected_in_rival_hand(tiles)
            yield from _room(board, board.shape[2 * side], other_end, _ROOM_DEPTH, reachable=True)

    def _replies(self, board: Board, hand: Tiles) -> Features:
        """The traits of the tile that may come next: from a greedy hand, any hand, the stock."""
        replies = sorted(each_tile(board.playable & self._unseen), key=lambda tile: -PIPS[tile])
        traits = np.array([reply_traits(board, tile, hand, self._unseen) for tile in replies])
        traits = traits.reshape(len(replies), TRAITS)
        held = self._greedy.rival[replies]
        none_heavier = np.cumprod([1, *(1 - held)])[:-1]
        yield from held * none_heavier @ traits
        yield from self._wary.rival[replies] @ traits / 2
        yield from self._wary.stock[replies] @ traits * 2 / max(self._public.stock_size, 1)

    def _if_blocked(self, odds: Odds, hand: Tiles) -> Features:
        """Who would be lighter, and what would be at stake, once the stock was dealt out."""
        stock = self._public.stock_size
        mean = expected_pips(odds.stock) / max(stock, 1)
        share, odd_tile = stock // 2 * mean, stock % 2 * mean
        own, rival = pips_of(hand) + share, expected_pips(odds.rival) + share
        # The odd tile goes to whoever did not block.
        yield from (_squash((rival + odd_tile - own) / 6), _squash((rival - odd_tile - own) / 6))
        yield (rival - own) / 30
        yield from (_squash((rival - self._need) / 10), _squash((own - self._rival_need) / 10))
        yield expected_pips(odds.rival) / 30

    def _rival_hand(self, board: Board, hand: Tiles) -> Features:
        size, replies = len(self._rival.slots), list(each_tile(board.playable & self._unseen))
        yield from (size / 5, size == 1, size == 2, size == 3, _squash(size - hand.bit_count()))
        yield from (float(np.prod(1 - self._wary.rival[replies])), len(replies) / 4)
        yield self._expected_in_rival_hand(DOUBLES) / 2
        yield from (self._rival.draws_by_choice, self._rival.lays_light_tiles)
        yield self._rival_need / 50

    def _expected_in_rival_hand(self, tiles: Tiles) -> float:
        return sum(self._held[tile] for tile in each_tile(tiles))


def _room(board: Board, pose: int, other_end: End, depth: int, *, reachable: bool) -> Features:
    """For each path of bends from this end: 1 if it is free, -1 if it closes the ring, else 0."""
    for far in POSES_AFTER[pose]:
        is_free = reachable and not board.is_taken(far // 6)
        yield is_free - (reachable and far // 6 == other_end.joint)
        if depth > 1:
            yield from _room(board, far, other_end, depth - 1, reachable=is_free)


def _squash(value: float) -> float:
    return value / (1 + abs(value))
