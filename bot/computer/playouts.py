"""Plays thousands of rounds to their end at once, everyone laying their heaviest tile.

Each array has one column, a lane, for every pair of a legal move and a world. A turn includes its
draw, so the same seat is on turn in every lane and numpy can take them all in one step.
"""

import numpy as np
from numpy.typing import NDArray

from bot.computer.board import (
    BENDING,
    BENDS,
    JOINING,
    JOINTS,
    PIPS,
    SHOWING,
    Board,
    End,
    tile_set,
    unseen_tiles,
)
from bot.computer.worlds import Integers, Worlds
from bot.engine.moves import Action, Lay, Move
from bot.engine.views import SeatView

# Exits are in the order of Board.exits: an exit's number is 2 * side + the bend's place in BENDS.
_EXITS = np.arange(4)[:, None]
_ANY_EXIT = -1
_ONE_SIDED = np.array([BENDING[bend] for bend in BENDS * 2])
_TWO_SIDED = np.array([SHOWING] * len(_EXITS))
_PIPS, _JOINING = np.array(PIPS), np.array(JOINING)

# Facts about a tile set are looked up in two halves, which keeps the tables small.
_HALF = len(PIPS) // 2
_LOW_HALF = (1 << _HALF) - 1
_MEMBERS = np.arange(1 << _HALF)[:, None] >> np.arange(_HALF) & 1
_RANKS = (_PIPS * len(PIPS) + np.arange(len(PIPS))).reshape(2, 1, _HALF)
_LOW_RANK, _HIGH_RANK = (_MEMBERS * _RANKS).max(axis=2)
_LOW_PIPS, _HIGH_PIPS = _PIPS.reshape(2, _HALF) @ _MEMBERS.T


def _pose(end: End) -> int:
    return end.joint * 6 + end.heading


_ENDS = [End(joint, heading, 0) for joint in range(JOINTS) for heading in range(6)]
_POSE_AFTER = np.array([[_pose(end.after(bend, 0)) for end in _ENDS] for bend in BENDS])


def play_out(view: SeatView, worlds: Worlds, rng: np.random.Generator) -> Integers:
    """The points scored in this round, by seat, by legal move and by world."""
    lanes = _Lanes(view, worlds, rng)
    lanes.play_to_the_end()
    return lanes.points().reshape(len(worlds.hands), len(view.legal), -1)


class _Lanes:
    def __init__(self, view: SeatView, worlds: Worlds, rng: np.random.Generator) -> None:
        self._view, self._rng = view, rng
        self._board = board = Board.of(view.public.chain)
        self._players, self._worlds = worlds.hands.shape
        self._count = count = len(view.legal) * self._worlds
        self._hands = np.tile(worlds.hands, len(view.legal))
        # Below the stock lies an empty set, which is what drawing from an empty stock gives.
        self._stock = np.pad(np.tile(worlds.stock, len(view.legal)), ((0, 1), (0, 0)))
        self._draws = np.zeros(count, np.int64)
        self._off_table = np.full(count, tile_set(view.hand) | unseen_tiles(view))
        # A pass that follows a draw does not count towards a block.
        self._idle_passes = np.full(count, -1 if view.drawn else view.public.idle_passes)
        self._last_seat = np.zeros(count, np.int64)
        self._poses = np.repeat([[_pose(end)] for end in board.ends], count, axis=1)
        self._numbers = np.repeat([[end.number] for end in board.ends], count, axis=1)
        self._fits = np.repeat([[way.fits] for way in board.exits], count, axis=1)
        self._playable = np.full(count, board.playable)
        self._taken = np.zeros((JOINTS, count), bool)
        self._taken[[joint for joint in range(JOINTS) if board.is_taken(joint)]] = True
        self._matching = _TWO_SIDED if board.two_sided else _ONE_SIDED

    def play_to_the_end(self) -> None:
        seat, live = self._view.seat, np.arange(self._count)
        tiles, exits, may_draw = np.repeat([*map(self._plan, self._view.legal)], self._worlds, 0).T
        self._take_turn(seat, live, tiles, may_draw > 0, exits)
        while (live := self._still_open(seat, live)).size:
            seat = (seat + 1) % self._players
            tiles = self._playable[live] & self._hands[seat][live]
            self._take_turn(seat, live, tiles, tiles == 0, np.full(len(live), _ANY_EXIT))

    def points(self) -> Integers:
        rules, lanes = self._view.public.rules, np.arange(self._count)
        hands = self._hands.copy()
        went_out = hands == 0
        is_blocked = ~went_out.any(axis=0)
        for place, tiles in enumerate(self._stock):
            receivers = (self._last_seat + 1 + place - self._draws) % self._players
            hands[receivers, lanes] |= tiles * (is_blocked & (place >= self._draws))
        pips = _LOW_PIPS[hands & _LOW_HALF] + _HIGH_PIPS[hands >> _HALF]
        teams = np.array([rules.team_of(seat) for seat in range(self._players)])
        team_pips = pips[teams].sum(axis=1)
        is_lightest = team_pips == team_pips.min(axis=0)
        is_lightest &= is_lightest.sum(axis=0) == teams.shape[1]
        wins = np.where(is_blocked, is_lightest, went_out[teams].any(axis=1))
        return np.where(wins, pips.sum(axis=0) - team_pips, 0)

    def _plan(self, move: Move) -> tuple[int, int, bool]:
        """A move as the tiles to choose from, the exit to use, and whether to draw first."""
        if not isinstance(move, Lay):
            return 0, _ANY_EXIT, move is Action.DRAW
        return tile_set([move.tile]), 2 * move.side + BENDS.index(self._board.bend_of(move)), False

    def _take_turn(
        self, seat: int, live: Integers, tiles: Integers, draws: NDArray[np.bool_], exits: Integers
    ) -> None:
        drawn = self._stock[self._draws[live], live] * draws
        self._hands[seat][live] |= drawn
        self._draws[live] += drawn > 0
        tiles = tiles | drawn & self._playable[live]
        self._idle_passes[live] = np.where(tiles | drawn, 0, self._idle_passes[live] + 1)
        self._last_seat[live] = seat
        laying = np.flatnonzero(tiles)
        self._lay_heaviest(seat, live[laying], tiles[laying], exits[laying])

    def _still_open(self, seat: int, live: Integers) -> Integers:
        can_go_on = (self._playable[live] & self._off_table[live]) > 0
        if not self._view.public.rules.no_stalling:
            can_go_on &= self._idle_passes[live] < self._players
        return live.compress(can_go_on & (self._hands[seat][live] > 0))

    def _lay_heaviest(self, seat: int, lanes: Integers, tiles: Integers, exits: Integers) -> None:
        tile = np.maximum(_LOW_RANK[tiles & _LOW_HALF], _HIGH_RANK[tiles >> _HALF]) % len(PIPS)
        fits = self._fits.take(lanes, axis=1) >> tile & 1
        exits = np.where(exits == _ANY_EXIT, (fits + self._rng.random(fits.shape)).argmax(0), exits)
        self._hands[seat][lanes] ^= 1 << tile
        self._off_table[lanes] ^= 1 << tile
        end = (exits >> 1, lanes)
        self._poses[end] = poses = _POSE_AFTER[exits & 1, self._poses[end]]
        self._numbers[end] = _PIPS[tile] - self._numbers[end]
        self._taken[poses // 6, lanes] = True
        self._find_fits(lanes)

    def _find_fits(self, lanes: Integers) -> None:
        poses = self._poses.take(lanes, axis=1).repeat(2, axis=0)
        numbers = self._numbers.take(lanes, axis=1).repeat(2, axis=0)
        joints, far_joints = poses // 6, _POSE_AFTER[_EXITS & 1, poses] // 6
        matching = self._matching[_EXITS, numbers]
        closing = matching & _JOINING[numbers[0], numbers[-1]]
        is_free = ~self._taken[far_joints, lanes] & (joints[0] != joints[-1])
        fits = np.where(far_joints == joints[::-1], closing, matching * is_free)
        self._fits[:, lanes] = fits
        self._playable[lanes] = np.bitwise_or.reduce(fits)
