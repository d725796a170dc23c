"""What marks an open end on the felt: its letter, an arrow for each free bend, else a cross."""

from collections.abc import Sequence

from renderer.scene import LEFT, RIGHT, OpenEnd
from renderer.surface import shapes, theme
from renderer.surface.art import Art
from renderer.surface.cache import cached
from renderer.surface.camera import Camera, marker_scale
from renderer.surface.canvas import Canvas, Sprite
from renderer.surface.geometry import Arc, Box, direction, joint

_LETTER_RADIUS = 0.45


def draw_ends(canvas: Canvas, camera: Camera, ends: Sequence[OpenEnd]) -> None:
    """Letters go on last, so that one end's arrows never hide the other's name."""
    scale = marker_scale(camera.zoom)
    crosses, letters = [], []
    for end in ends:
        at, heading = camera.pixel(joint(end.spot)), 60 * end.spot.heading
        letters.append(at + 0.5 * scale * direction(heading))
        for bend, free in ((LEFT, end.left_free), (RIGHT, end.right_free)):
            arc = Arc.leaving(0, heading, bend)
            if free:
                canvas.draw(_arrow(arc, scale), at)
            else:
                crosses.append(at + scale * arc.point(68))
    for at in crosses:
        canvas.draw(stop_sign(round(0.24 * scale)), at)
    for end, at in zip(ends, _apart(letters, 2 * _LETTER_RADIUS * scale + 2), strict=True):
        canvas.draw(_letter(end.label, scale, dead=not (end.left_free or end.right_free)), at)


def _apart(points: list[complex], distance: float) -> list[complex]:
    if len(points) != 2 or abs(gap := points[1] - points[0]) >= distance:
        return points
    push = (distance - abs(gap)) / 2 * (gap / abs(gap) if gap else 1)
    return [points[0] - push, points[1] + push]


@cached
def _letter(label: str, scale: int, *, dead: bool) -> Sprite:
    radius = _LETTER_RADIUS * scale
    art = Art(Box.around([0], radius + 3))
    art.fill(theme.SHADOWED_FELT, shapes.disc(0, radius + 2))
    art.fill(theme.WHITE, shapes.disc(0, radius))
    art.fill(theme.LIT_PLATE if dead else theme.ENDS[label], shapes.disc(0, 0.88 * radius))
    art.write(theme.WHITE, label, round(1.3 * radius))
    return art.translucent()


@cached
def _arrow(arc: Arc, scale: int) -> Sprite:
    art = Art(Box.around([scale * arc.point(70)], 0.8 * scale))
    add_arrow(art, arc, scale, start=35, finish=78)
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
    art.fill(theme.SHADOWED_FELT, shapes.disc(0, radius + 2))
    art.fill(theme.RED, shapes.disc(0, radius))
    art.stroke(theme.WHITE, *shapes.cross(0, 0.52 * radius), width=0.3 * radius)
    return art.translucent()


@cached
def sparkle(reach: int) -> Sprite:
    art = Art(Box.around([0], reach + 1))
    art.fill(theme.GOLD, shapes.sparkle(0, reach))
    return art.translucent()
