"""What marks an open end on the felt: its letter, an arrow for each free bend, else a cross."""

from renderer import shapes, theme
from renderer.art import Art
from renderer.cache import cached
from renderer.canvas import Sprite
from renderer.geometry import Arc, Box, direction
from renderer.scene import LEFT, RIGHT, OpenEnd

# A marker stops shrinking with the tiles here, to stay readable on a phone.
_SMALLEST_ZOOM = 52


def marker_reach(zoom: int) -> float:
    """How far a marker can stand out from its joint, in pixels across or down."""
    return 1.4 * max(zoom, _SMALLEST_ZOOM)


def end_marker(end: OpenEnd, zoom: int) -> Sprite:
    """Anchored at the end's joint."""
    scale = max(zoom, _SMALLEST_ZOOM)
    return _marker(end.label, 60 * end.spot.heading, end.left_free, end.right_free, scale)


@cached
def _marker(label: str, heading: int, left_free: bool, right_free: bool, scale: int) -> Sprite:
    art = Art(Box.around([0], 1.7 * scale))
    bends = {
        Arc.leaving(0, heading, LEFT): left_free,
        Arc.leaving(0, heading, RIGHT): right_free,
    }
    for arc, free in bends.items():
        if free:
            add_arrow(art, arc, scale, start=35, finish=78)
    middle = 0.5 * scale * direction(heading)
    radius = 0.45 * scale
    colour = theme.ENDS[label] if left_free or right_free else theme.LIT_PLATE
    art.fill(theme.SHADOWED_FELT, shapes.disc(middle, radius + 2))
    art.fill(theme.WHITE, shapes.disc(middle, radius))
    art.fill(colour, shapes.disc(middle, radius - 0.055 * scale))
    art.write(theme.WHITE, label, round(0.58 * scale), middle)
    for arc, free in bends.items():
        if not free:
            _add_stop(art, scale * arc.point(68), 0.24 * scale)
    return art.translucent()


def add_arrow(
    art: Art, arc: Arc, scale: int, *, start: int, finish: int, radius: float = 1
) -> None:
    """An arrow that follows a tile's curve between two angles along it."""
    shaft = [scale * arc.point(along, radius) for along in range(finish, start, -3)]
    head = shapes.arrowhead(shaft[0], arc.heading(finish + 6), 0.32 * scale)
    art.stroke(theme.SHADOWED_FELT, shaft, width=0.14 * scale + 4)
    art.stroke(theme.SHADOWED_FELT, [*head, head[0]], width=4)
    art.stroke(theme.WHITE, shaft, width=0.14 * scale)
    art.fill(theme.WHITE, head)


@cached
def stop_sign(radius: int) -> Sprite:
    art = Art(Box.around([0], radius + 4))
    _add_stop(art, 0, radius)
    return art.translucent()


def _add_stop(art: Art, middle: complex, radius: float) -> None:
    art.fill(theme.SHADOWED_FELT, shapes.disc(middle, radius + 2))
    art.fill(theme.RED, shapes.disc(middle, radius))
    art.stroke(theme.WHITE, *shapes.cross(middle, 0.52 * radius), width=0.3 * radius)


@cached
def sparkle(reach: int) -> Sprite:
    art = Art(Box.around([0], reach + 1))
    art.fill(theme.GOLD, shapes.sparkle(0, reach))
    return art.translucent()
