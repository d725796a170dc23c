"""The chain as bit sets: the engine's geometry, made quick enough for looking ahead."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.engine.chain import Chain
from bot.engine.lattice import STEPS, Bend, Joint
from bot.engine.moves import Lay
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import SeatView

# Here a tile is its place in ALL_TILES, and a set of tiles has one bit for each.
Tiles = int

PIPS = tuple(tile.pips for tile in ALL_TILES)
NUMBERS = range(7)
BENDS = (Bend.LEFT, Bend.RIGHT)

# Joints are numbered on a lattice that wraps round, too widely for 28 tiles to notice.
_WIDTH = 32
JOINTS = _WIDTH * _WIDTH


def tile_set(tiles: Iterable[Tile]) -> Tiles:
    return sum(1 << ALL_TILES.index(tile) for tile in tiles)


def unseen_tiles(view: SeatView) -> Tiles:
    seen = {*view.hand, *(laid.tile for laid in view.public.chain.laid)}
    return tile_set(tile for tile in ALL_TILES if tile not in seen)


def each_tile(tiles: Tiles) -> Iterator[int]:
    while tiles:
        lowest = tiles & -tiles
        yield lowest.bit_length() - 1
        tiles ^= lowest


def pips_of(tiles: Tiles) -> int:
    return sum(PIPS[tile] for tile in each_tile(tiles))


def _joint_number(joint: Joint) -> int:
    q, r = joint
    return (q + _WIDTH * r) % JOINTS


_STEPS = tuple(map(_joint_number, STEPS))
JOINING = [[tile_set([Tile.of(near, far)]) for far in NUMBERS] for near in NUMBERS]
SHOWING = [sum(JOINING[near]) for near in NUMBERS]
BENDING = {
    Bend.LEFT: [sum(JOINING[near][: near + 1]) for near in NUMBERS],
    Bend.RIGHT: [sum(JOINING[near][near:]) for near in NUMBERS],
}


class End(NamedTuple):
    joint: int
    heading: int
    number: int

    def after(self, bend: Bend, number: int) -> "End":
        joint = (self.joint + _STEPS[(self.heading + bend) % 6]) % JOINTS
        return End(joint, (self.heading + 2 * bend) % 6, number)


class Exit(NamedTuple):
    """One of the four ways in which the chain can grow, and the tiles that match and fit there."""

    side: int
    bend: Bend
    fits: Tiles


class Board:
    """A position of the chain. Laying a tile gives a new one."""

    __slots__ = ("ends", "exits", "joints", "playable", "two_sided")

    def __init__(self, ends: tuple[End, End], joints: int, two_sided: bool) -> None:
        self.ends = ends
        self.joints = joints
        self.two_sided = two_sided
        self.exits = [Exit(side, bend, self._fits(side, bend)) for side in (0, 1) for bend in BENDS]
        self.playable: Tiles = 0
        for way in self.exits:
            self.playable |= way.fits

    @classmethod
    def of(cls, chain: Chain) -> "Board":
        a, b = (End(_joint_number(pose.joint), pose.heading, number) for pose, number in chain.ends)
        return cls((a, b), sum(1 << _joint_number(each) for each in chain.joints), chain.two_sided)

    def is_taken(self, joint: int) -> bool:
        return bool(self.joints >> joint & 1)

    def successors(self, tiles: Tiles) -> Iterator[tuple[int, "Board"]]:
        """Every way to lay one of these tiles: the tile, and the board that it leaves."""
        for side, bend, fits in self.exits:
            for tile in each_tile(fits & tiles):
                yield tile, self._grown(tile, side, bend)

    def after(self, lay: Lay) -> "Board":
        """The board after a legal move."""
        return self._grown(ALL_TILES.index(lay.tile), lay.side, self.bend_of(lay))

    def bend_of(self, lay: Lay) -> Bend:
        goes_up = self.ends[lay.side].number == lay.tile.low
        return lay.bend or (Bend.RIGHT if goes_up else Bend.LEFT)

    def _grown(self, tile: int, side: int, bend: Bend) -> "Board":
        end = self.ends[side].after(bend, PIPS[tile] - self.ends[side].number)
        ends = (self.ends[0], end) if side else (end, self.ends[1])
        return Board(ends, self.joints | 1 << end.joint, self.two_sided)

    def _fits(self, side: int, bend: Bend) -> Tiles:
        (joint, heading, number), other = self.ends[side], self.ends[1 - side]
        far_joint = (joint + _STEPS[(heading + bend) % 6]) % JOINTS
        matching = SHOWING[number] if self.two_sided else BENDING[bend][number]
        if far_joint == other.joint:
            return matching & JOINING[number][other.number]
        is_ring = joint == other.joint
        return 0 if is_ring or self.joints >> far_joint & 1 else matching
