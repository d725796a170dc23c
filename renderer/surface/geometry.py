"""Where tiles lie, in units of a tile's centre-line radius.

A point is a complex number, x + yj, with y running down as it does in a picture. Angles are in
degrees, anticlockwise as the eye sees them. `direction` and `joint` are the only places that turn
the scene's upward y over.
"""

import cmath
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self

from renderer.scene import Piece, Spot

# A real tile's radii are 12 mm and 33 mm.
INNER_RADIUS = 12 / 22.5
OUTER_RADIUS = 33 / 22.5
SWEEP = 120


def direction(degrees: float) -> complex:
    return cmath.rect(1, -math.radians(degrees))


def joint(spot: Spot) -> complex:
    return complex(math.sqrt(3) * (spot.q + spot.r / 2), -1.5 * spot.r)


class Arc(NamedTuple):
    """A tile in a place. `facing` points from the centre of its circle to its middle."""

    centre: complex
    facing: int
    bend: int
    near: int = 0
    far: int = 0

    @classmethod
    def leaving(cls, start: complex, heading: int, bend: int, near: int = 0, far: int = 0) -> Self:
        centre = start + direction(heading + 90 * bend)
        return cls(centre, (heading - 30 * bend) % 360, bend, near, far)

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(piece: Piece) -> "Arc":
        spot, bend, near, far = piece
        return Arc.leaving(joint(spot), 60 * spot.heading, bend, near, far)

    def angle(self, along: float) -> int:
        """The direction from the centre, `along` degrees from the tile's near edge."""
        return round(self.facing + self.bend * (along - SWEEP / 2)) % 360

    def point(self, along: float, radius: float = 1) -> complex:
        return self.centre + radius * direction(self.angle(along))

    def heading(self, along: float) -> int:
        return (self.angle(along) + 90 * self.bend) % 360

    def then(self, bend: int, far: int) -> Self:
        """The tile that carries on from this one."""
        return self.leaving(self.point(SWEEP), self.heading(SWEEP), bend, self.far, far)


class Box(NamedTuple):
    """A rectangle of whole pixels."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, points: Iterable[complex], margin: float = 0) -> Self:
        xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
        left, top = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
        return cls(left, top, math.ceil(max(xs) + margin) - left, math.ceil(max(ys) + margin) - top)

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def size(self) -> tuple[int, int]:
        return (self.width, self.height)

    @property
    def corner(self) -> complex:
        return complex(self.left, self.top)

    @property
    def centre(self) -> complex:
        return complex(self.left + self.width // 2, self.top + self.height // 2)

    def holds(self, point: complex) -> bool:
        return self.left <= point.real < self.right and self.top <= point.imag < self.bottom

    def inset(self, margin: int) -> "Box":
        left, top, width, height = self
        return Box(left + margin, top + margin, width - 2 * margin, height - 2 * margin)

    def grid(self, columns: int, rows: int, gap: int) -> list["Box"]:
        """Equal cells, row by row."""
        width = (self.width + gap) // columns - gap
        height = (self.height + gap) // rows - gap
        return [
            Box(self.left + column * (width + gap), self.top + row * (height + gap), width, height)
            for row in range(rows)
            for column in range(columns)
        ]
