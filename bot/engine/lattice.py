"""Exact geometry: the joints between tiles lie on a triangular lattice."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

Joint = tuple[int, int]

STEPS: tuple[Joint, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


class Bend(IntEnum):
    """As seen from above, walking out along the chain over the tile."""

    LEFT = 1
    RIGHT = -1

    def __str__(self) -> str:
        return self.name.lower()


class Pose(NamedTuple):
    """A joint, and a heading in sixths of a turn anticlockwise."""

    joint: Joint
    heading: int

    def after(self, bend: Bend) -> "Pose":
        """The far end of a tile laid from here. Three equal bends make a circle.

        >>> start = Pose((0, 0), 0)
        >>> start.after(Bend.LEFT).after(Bend.LEFT).after(Bend.LEFT) == start
        True
        """
        return _after(self, bend)


@lru_cache(maxsize=4096)
def _after(pose: Pose, bend: Bend) -> Pose:
    q, r = pose.joint
    step_q, step_r = STEPS[(pose.heading + bend) % 6]
    return Pose((q + step_q, r + step_r), (pose.heading + 2 * bend) % 6)
