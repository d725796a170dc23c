"""Outlines, as lists of points in pixels."""

import cmath
import math
from itertools import accumulate, pairwise

from renderer.surface.geometry import INNER_RADIUS, OUTER_RADIUS, SWEEP, Box, direction

Path = list[complex]

_TILE_CORNER = 0.11


def curve(centre: complex, radius: float, start: float, finish: float) -> Path:
    steps = max(2, math.ceil(abs(finish - start) / 4))
    return [
        centre + radius * direction(start + (finish - start) * step / steps)
        for step in range(steps + 1)
    ]


def disc(centre: complex, radius: float) -> Path:
    return curve(centre, radius, 0, 360)


def rounded(box: Box, radius: float) -> Path:
    left, right = box.left + radius, box.right - radius
    top, bottom = box.top + radius, box.bottom - radius
    corners = ((right, top), (left, top), (left, bottom), (right, bottom))
    return [
        point
        for quarter, corner in enumerate(corners)
        for point in curve(complex(*corner), radius, 90 * quarter, 90 * quarter + 90)
    ]


def tile(facing: int, zoom: int, grow: float = 0) -> Path:
    """A tile about the centre of its circle, `grow` pixels larger all round."""
    corner = _TILE_CORNER * zoom
    outer, inner = OUTER_RADIUS * zoom - corner, INNER_RADIUS * zoom + corner
    # The corners' centres lie one corner radius inside both the curved and the straight edges.
    outer_end, inner_end = (SWEEP / 2 - math.degrees(math.asin(corner / r)) for r in (outer, inner))
    edge_normal = SWEEP / 2 + 90
    rounding = max(corner + grow, 0)
    half = [
        *curve(0, outer + rounding, 0, outer_end),
        *curve(outer * direction(outer_end), rounding, outer_end, edge_normal),
        *curve(inner * direction(inner_end), rounding, edge_normal, inner_end + 180),
        *curve(0, inner - rounding, inner_end, 0),
    ]
    whole = half + [point.conjugate() for point in reversed(half)]
    return [point * direction(facing) for point in whole]


def arrowhead(base: complex, heading: float, length: float) -> Path:
    forward = length * direction(heading)
    return [base + forward, base + 0.68j * forward, base - 0.68j * forward]


def cross(centre: complex, reach: float) -> list[Path]:
    """Two lines to stroke."""
    return [[centre - arm, centre + arm] for arm in (reach * direction(45), reach * direction(135))]


def sparkle(centre: complex, reach: float) -> Path:
    turns = (cmath.rect(1, math.tau * step / 48) for step in range(48))
    return [centre + reach * complex(turn.real**3, turn.imag**3) for turn in turns]


def shifted(path: Path, offset: complex) -> Path:
    return [point + offset for point in path]


def dashes(outline: Path, count: int) -> list[Path]:
    """Evenly spaced lines to stroke along a closed outline."""
    points = [
        start + (finish - start) * step / 16
        for start, finish in pairwise([*outline, outline[0]])
        for step in range(16)
    ]
    distances = list(accumulate((abs(b - a) for a, b in pairwise(points)), initial=0.0))
    pieces: list[Path] = [[] for _ in range(count)]
    for point, distance in zip(points, distances, strict=True):
        number, along = divmod(count * distance / distances[-1], 1)
        if along < 0.5 and number < count:
            pieces[int(number)].append(point)
    return [[piece[0], piece[len(piece) // 2], piece[-1]] for piece in pieces if piece]
