"""Which part of the table a window shows, and how large. A camera never turns or mirrors."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from renderer.scene import Board, Piece
from renderer.surface.geometry import SWEEP, Arc, Box

# Pixels to a tile's centre-line radius. Few and far apart, so that the table seldom changes size
# and few sprites serve every board.
ZOOMS = (80, 56, 42, 32, 24, 16, 10)
# How far an end's marker can stand out from its joint, across or down, at a scale of 1.
_MARKER_REACH = 1.4


def marker_scale(zoom: int) -> int:
    """Markers shrink with the tiles only as far as a phone can still show them."""
    return max(zoom, 52)


@lru_cache(maxsize=4096)
def _far_joint(piece: Piece) -> complex:
    return Arc.of(piece).point(SWEEP)


class Extent(NamedTuple):
    """The rectangle around some points of the table."""

    low: complex
    high: complex

    @classmethod
    def of(cls, board: Board, also: Sequence[complex] = ()) -> Self:
        """Around every joint. That only grows in a round, so the zoom only steps out."""
        points = [Arc.of(board.pieces[0]).point(0), *map(_far_joint, board.pieces), *also]
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return cls(complex(min(xs), min(ys)), complex(max(xs), max(ys)))

    @property
    def middle(self) -> complex:
        return (self.low + self.high) / 2

    def zoom_in(self, window: Box, zooms: Sequence[int] = ZOOMS) -> int:
        """The closest zoom that leaves room for an end's marker at any joint."""
        span = self.high - self.low
        for zoom in zooms:
            needed = span * zoom + 2 * _MARKER_REACH * marker_scale(zoom) * (1 + 1j)
            if needed.real <= window.width and needed.imag <= window.height:
                return zoom
        return zooms[-1]


class Camera(NamedTuple):
    """`origin` is the pixel at which the table's point 0 appears."""

    zoom: int
    origin: complex

    @classmethod
    def on(cls, point: complex, zoom: int, window: Box) -> Self:
        """With `point` in the middle of the window."""
        origin = complex(window.width, window.height) / 2 - point * zoom
        return cls(zoom, complex(round(origin.real), round(origin.imag)))

    def pixel(self, point: complex) -> complex:
        return self.origin + point * self.zoom
