"""Thousands of chains side by side: board.py again, with a column of numpy arrays for each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.board import BENDING, BENDS, JOINING, JOINTS, PIPS, POSES_AFTER, SHOWING, Board
from bot.engine.moves import Lay
from bot.engine.tiles import ALL_TILES

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# A way to move is 32 * exit + tile, where an exit is 2 * (the bend's place in BENDS) + side.
# The last way, which is no tile, stands for a draw or a pass.
DECLINE = 127
TILE_PIPS = np.array(PIPS + (0,) * 4)

_ONE_SIDED = np.array([BENDING[bend] for bend in BENDS])
_TWO_SIDED = np.array([SHOWING] * len(BENDS))
_JOINING = np.array(JOINING).ravel()

# A set's pips are looked up in two halves, which keeps the tables small.
_HALF = len(PIPS) // 2
_MEMBERS = np.arange(1 << _HALF)[:, None] >> np.arange(_HALF) & 1
_LOW_PIPS, _HIGH_PIPS = np.reshape(PIPS, (2, _HALF)) @ _MEMBERS.T


_POSE_AFTER = np.array(POSES_AFTER).T.copy()
_JOINT_AFTER = _POSE_AFTER // 6


def pips_in(tiles: Integers) -> Integers:
    pips: Integers = _LOW_PIPS.take(tiles & (1 << _HALF) - 1) + _HIGH_PIPS.take(tiles >> _HALF)
    return pips


def way_of(board: Board, lay: Lay) -> int:
    return 32 * (2 * BENDS.index(board.bend_of(lay)) + lay.side) + ALL_TILES.index(lay.tile)


def tile_of(ways: Integers) -> Integers:
    """The set of the one tile that each way lays, which is empty for DECLINE."""
    tiles: Integers = (1 << (ways & 31)) * (ways != DECLINE)
    return tiles


class Ways(NamedTuple):
    """A list of moves, in the order of the columns that they belong to."""

    columns: Integers
    ways: Integers


def list_ways(fits: Integers, may_decline: Flags | bool = False) -> Ways:
    """Each tile at each exit of `fits`, which has a row of tile sets for each exit."""
    packed = fits.T.astype("<u4", order="C")
    packed[:, -1] |= np.left_shift(may_decline, 31, dtype=np.uint32)
    found = np.flatnonzero(np.unpackbits(packed.view(np.uint8), bitorder="little").view(bool))
    return Ways(found >> 7, found & DECLINE)


class Boards(NamedTuple):
    """`poses` and `numbers` have a row for each end. `grids` says where in `taken` to look."""

    poses: Integers
    numbers: Integers
    grids: Integers
    taken: Flags
    two_sided: bool

    @classmethod
    def of(cls, boards: list[Board], choices: Integers) -> "Boards":
        """A column for each choice among these boards."""
        bits = b"".join(board.shape[-1].to_bytes(JOINTS // 8, "little") for board in boards)
        taken = np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little").view(bool)
        return cls(
            np.array([board.shape[0:4:2] for board in boards]).T[:, choices],
            np.array([board.shape[1:4:2] for board in boards]).T[:, choices],
            np.arange(len(choices)) * JOINTS,
            taken.reshape(-1, JOINTS)[choices].ravel(),
            boards[0].two_sided,
        )

    def fits(self) -> Integers:
        """The tiles that match and fit, with a row for each exit."""
        joints, far_joints = self.poses // 6, _JOINT_AFTER.take(self.poses, axis=1)
        matching = (_TWO_SIDED if self.two_sided else _ONE_SIDED).take(self.numbers, axis=1)
        closing = matching & _JOINING.take(self.numbers[0] * 7 + self.numbers[1])
        is_free = ~self.taken.take(self.grids + far_joints) & (joints[0] != joints[1])
        fits: Integers = np.where(far_joints == joints[::-1], closing, matching * is_free)
        return fits.reshape(4, -1)

    def room(self) -> Flags:
        """Whether the joints one and two tiles on are free: six rows of paths, by end."""
        near = _POSE_AFTER.take(self.poses, axis=1)
        near_free = ~self.taken.take(self.grids + near // 6)
        far_free = ~self.taken.take(self.grids + _JOINT_AFTER.take(near, axis=1)) & near_free
        return np.concatenate([near_free, *far_free])

    def after(self, moves: Ways) -> "Boards":
        """A column for each move. The new joint is known only as an end, until `keep`."""
        columns, ways = moves
        poses, numbers = self.poses.take(columns, axis=1), self.numbers.take(columns, axis=1)
        laying = np.flatnonzero(ways != DECLINE)
        ways = ways.take(laying)
        ends = (ways >> 5 & 1) * len(columns) + laying
        poses.ravel()[ends] = _POSE_AFTER.take((ways >> 6) * len(POSES_AFTER) + poses.take(ends))
        numbers.ravel()[ends] = TILE_PIPS.take(ways & 31) - numbers.take(ends)
        return Boards(poses, numbers, self.grids.take(columns), self.taken, self.two_sided)

    def keep(self, columns: Integers, grown: "Boards") -> None:
        """Make the boards that `after` gave the real ones."""
        self.poses[:, columns], self.numbers[:, columns] = grown.poses, grown.numbers
        self.taken[grown.grids + grown.poses // 6] = True
