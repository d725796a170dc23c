"""The tiles on the table, and what matches and fits there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bot.engine.errors import Fault, IllegalMoveError
from bot.engine.lattice import Bend, Joint, Pose
from bot.engine.moves import Lay, Side
from bot.engine.tiles import Tile


class End(NamedTuple):
    pose: Pose
    number: int


class Laid(NamedTuple):
    """A tile in a place: `near` is the number at `pose`, `far` the number it leaves open."""

    pose: Pose
    bend: Bend
    near: int
    far: int

    @property
    def tile(self) -> Tile:
        return Tile.of(self.near, self.far)


# A match keeps every move, and there are few different ones.
_shared_lay = lru_cache(maxsize=256, typed=True)(Lay)


class Placement(NamedTuple):
    """Where a matching tile would lie, whether or not it fits."""

    move: Lay
    laid: Laid
    fits: bool
    meets_other_end: bool


@dataclass(frozen=True, slots=True)
class Chain:
    laid: tuple[Laid, ...]
    ends: tuple[End, End]
    joints: frozenset[Joint]
    two_sided: bool = False
    is_ring: bool = False

    @classmethod
    def opened_with(cls, tile: Tile, *, two_sided: bool = False) -> "Chain":
        start = Pose((0, 0), 0)
        finish = start.after(Bend.RIGHT)
        return cls(
            laid=(Laid(start, Bend.RIGHT, tile.low, tile.high),),
            ends=(End(Pose(start.joint, 3), tile.low), End(finish, tile.high)),
            joints=frozenset((start.joint, finish.joint)),
            two_sided=two_sided,
        )

    def has_room(self, side: Side, bend: Bend) -> bool:
        """Whether a tile with this bend could lie here, given the right numbers."""
        far_joint = self.ends[side].pose.after(bend).joint
        return not self.is_ring and (
            far_joint not in self.joints or far_joint == self.ends[1 - side].pose.joint
        )

    def placements(self, tiles: Iterable[Tile]) -> Iterator[Placement]:
        """Every way in which these tiles match an end."""
        if self.is_ring:
            return
        for tile in tiles:
            for side in Side:
                if self.ends[side].number in tile:
                    for bend in self._bends(tile, side):
                        yield self._placement(tile, side, bend)

    def lays(self, tiles: Iterable[Tile]) -> Iterator[Lay]:
        """The moves with these tiles that match and fit.

        >>> chain = Chain.opened_with(Tile(3, 3))
        >>> [str(move) for move in chain.lays([Tile(3, 6), Tile(1, 2)])]
        ['3-6 A', '3-6 B']
        """
        return (placement.move for placement in self.placements(tiles) if placement.fits)

    def check(self, move: Lay) -> Placement:
        """The placement that a move asks for, or the rule that forbids it."""
        if self.ends[move.side].number not in move.tile:
            raise IllegalMoveError(Fault.NO_MATCH)
        bends = self._bends(move.tile, move.side)
        if move.bend is None and len(bends) > 1:
            raise IllegalMoveError(Fault.NEEDS_BEND)
        if move.bend is not None and move.bend not in bends:
            raise IllegalMoveError(Fault.WRONG_BEND)
        placement = self._placement(move.tile, move.side, move.bend or bends[0])
        if not placement.fits:
            raise IllegalMoveError(Fault.NO_FIT)
        return placement

    def lay(self, move: Lay) -> "Chain":
        placement = self.check(move)
        laid = placement.laid
        end = End(laid.pose.after(laid.bend), laid.far)
        return Chain(
            laid=(*self.laid, laid),
            ends=(end, self.ends[Side.B]) if move.side is Side.A else (self.ends[Side.A], end),
            joints=self.joints | {end.pose.joint},
            two_sided=self.two_sided,
            is_ring=placement.meets_other_end,
        )

    def _chooses_bend(self, tile: Tile) -> bool:
        return self.two_sided or tile.is_double

    def _bends(self, tile: Tile, side: Side) -> tuple[Bend, ...]:
        if self._chooses_bend(tile):
            return (Bend.LEFT, Bend.RIGHT)
        # Pips are on one face only: numbers that go up bend right, numbers that go down bend left.
        return (Bend.RIGHT,) if self.ends[side].number == tile.low else (Bend.LEFT,)

    def _placement(self, tile: Tile, side: Side, bend: Bend) -> Placement:
        end, other = self.ends[side], self.ends[1 - side]
        far = tile.other_half(end.number)
        far_joint = end.pose.after(bend).joint
        meets = far_joint == other.pose.joint
        # A ring needs the numbers to match at both joints.
        fits = far == other.number if meets else far_joint not in self.joints
        move = _shared_lay(tile, side, bend if self._chooses_bend(tile) else None)
        return Placement(move, Laid(end.pose, bend, end.number, far), fits, meets)
