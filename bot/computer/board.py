"""The chain as bit sets: the engine's geometry, made quick enough for looking ahead."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.engine.chain import Chain
from bot.engine.lattice import STEPS, Bend, Joint
from bot.engine.moves import Lay
from bot.engine.round import opening_rank
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import SeatView

# Here a tile is its place in ALL_TILES, and a set of tiles has one bit for each.
Tiles = int

PIPS = tuple(tile.pips for tile in ALL_TILES)
_BITS = {tile: 1 << place for place, tile in enumerate(ALL_TILES)}
NUMBERS = range(7)
BENDS = (Bend.LEFT, Bend.RIGHT)

# Joints are numbered on a lattice that wraps round, too widely for 28 tiles to notice.
_WIDTH = 32
JOINTS = _WIDTH * _WIDTH


def tile_set(tiles: Iterable[Tile]) -> Tiles:
    return sum(_BITS[tile] for tile in tiles)


def outranking(opening: Tile) -> Tiles:
    """The tiles that nobody was dealt, or else they would have opened the round."""
    return tile_set(tile for tile in ALL_TILES if opening_rank(tile) > opening_rank(opening))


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
DOUBLES = tile_set(tile for tile in ALL_TILES if tile.is_double)
HEAVIER = [tile_set(tile for tile in ALL_TILES if tile.pips > pips) for pips in PIPS]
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


# A pose is 6 * joint + heading. These give the next one, and its joint, for each of BENDS.
POSES_AFTER = [
    tuple(
        6 * far.joint + far.heading for far in (End(joint, heading, 0).after(b, 0) for b in BENDS)
    )
    for joint in range(JOINTS)
    for heading in range(6)
]
_JOINTS_AFTER = [(left // 6, right // 6) for left, right in POSES_AFTER]
_ONE_SIDED = list(zip(*BENDING.values(), strict=True))
_TWO_SIDED = list(zip(SHOWING, SHOWING, strict=True))


class Board:
    """A position of the chain. Laying a tile gives a new one.

    `shape` is the pose and number of end A and of end B, and the set of joints. `fits` holds the
    tiles that match and fit at A bending left, at A bending right, and the same at B.
    """

    __slots__ = ("fits", "playable", "shape", "two_sided")

    def __init__(self, shape: tuple[int, int, int, int, int], two_sided: bool) -> None:
        # Written out in full, as searches spend most of their time here.
        pose_a, a, pose_b, b, joints = self.shape = shape
        self.two_sided = two_sided
        matching = _TWO_SIDED if two_sided else _ONE_SIDED
        joint_a, joint_b, closing = pose_a // 6, pose_b // 6, JOINING[a][b]
        (a_left, a_right), (b_left, b_right) = matching[a], matching[b]
        left, right = _JOINTS_AFTER[pose_a]
        if joints >> left & 1:
            a_left &= closing if left == joint_b else 0
        if joints >> right & 1:
            a_right &= closing if right == joint_b else 0
        left, right = _JOINTS_AFTER[pose_b]
        if joints >> left & 1:
            b_left &= closing if left == joint_a else 0
        if joints >> right & 1:
            b_right &= closing if right == joint_a else 0
        if joint_a == joint_b:
            a_left = a_right = b_left = b_right = 0
        self.fits: tuple[Tiles, ...] = (a_left, a_right, b_left, b_right)
        self.playable: Tiles = a_left | a_right | b_left | b_right

    @classmethod
    def of(cls, chain: Chain) -> "Board":
        pose_a, pose_b = (6 * _joint_number(e.pose.joint) + e.pose.heading for e in chain.ends)
        joints = sum(1 << _joint_number(each) for each in chain.joints)
        shape = (pose_a, chain.ends[0].number, pose_b, chain.ends[1].number, joints)
        return cls(shape, chain.two_sided)

    @property
    def ends(self) -> tuple[End, End]:
        pose_a, a, pose_b, b, _ = self.shape
        return End(*divmod(pose_a, 6), a), End(*divmod(pose_b, 6), b)

    def is_taken(self, joint: int) -> bool:
        return bool(self.shape[-1] >> joint & 1)

    def successors(self, tiles: Tiles) -> Iterator[tuple[int, "Board"]]:
        """Every way to lay one of these tiles: the tile, and the board that it leaves."""
        for place, fits in enumerate(self.fits):
            fits &= tiles
            while fits:
                tile = fits.bit_length() - 1
                fits ^= 1 << tile
                yield tile, self._grown(tile, place)

    def after(self, lay: Lay) -> "Board":
        """The board after a legal move."""
        return self._grown(ALL_TILES.index(lay.tile), 2 * lay.side + BENDS.index(self.bend_of(lay)))

    def bend_of(self, lay: Lay) -> Bend:
        goes_up = self.ends[lay.side].number == lay.tile.low
        return lay.bend or (Bend.RIGHT if goes_up else Bend.LEFT)

    def _grown(self, tile: int, place: int) -> "Board":
        pose_a, a, pose_b, b, joints = self.shape
        if place < 2:
            pose = pose_a = POSES_AFTER[pose_a][place]
            a = PIPS[tile] - a
        else:
            pose = pose_b = POSES_AFTER[pose_b][place - 2]
            b = PIPS[tile] - b
        return Board((pose_a, a, pose_b, b, joints | 1 << pose // 6), self.two_sided)
