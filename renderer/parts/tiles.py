"""Tiles. Every sprite is anchored at the centre of its tile's circle.

Bodies and pips are separate sprites, so 6 bodies and 36 halves make every tile at one zoom.
"""

from typing import NamedTuple

from renderer.scene import RIGHT, Face
from renderer.surface import palette, shapes, theme
from renderer.surface.art import Art
from renderer.surface.cache import cached
from renderer.surface.canvas import Canvas, Sprite
from renderer.surface.geometry import INNER_RADIUS, OUTER_RADIUS, Arc, Box, direction
from renderer.surface.theme import Colour

_THICKNESS = 0.07
_CORNERS = (-1 - 1j, -1 + 1j, 1 - 1j, 1 + 1j)
# The real part runs across the tile, and the imaginary part along it.
_PIP_PLACES: dict[int, tuple[complex, ...]] = {
    1: (0,),
    2: (-0.8 - 0.8j, 0.8 + 0.8j),
    3: (-0.9 - 0.85j, 0, 0.9 + 0.85j),
    4: tuple(complex(0.78 * corner.real, 0.95 * corner.imag) for corner in _CORNERS),
    5: (*_CORNERS, 0),
    6: (*_CORNERS, -1j, 1j),
}
_PIP_RADII = {1: 0.16, 2: 0.135, 3: 0.118, 4: 0.118, 5: 0.106, 6: 0.1}


class Finish(NamedTuple):
    face: Colour
    side: Colour
    shine: Colour


PLAIN = Finish(theme.IVORY, theme.TILE_SIDE, theme.WHITE)
DIMMED = Finish(theme.DIMMED_IVORY, theme.mix(theme.NIGHT, theme.WHITE, 6 / 14), theme.MUTED)


def draw_tile(
    canvas: Canvas,
    arc: Arc,
    at: complex,
    zoom: int,
    finish: Finish = PLAIN,
    backdrop: Colour = theme.SHADOWED_FELT,
) -> None:
    canvas.draw(_body(arc.facing, zoom, finish, backdrop), at)
    draw_pips(canvas, arc, at, zoom, finish.face)


def draw_pips(canvas: Canvas, arc: Arc, at: complex, zoom: int, face: Colour) -> None:
    _, facing, bend, near, far = arc
    if near:
        canvas.draw(_pips(near, (facing - 30 * bend) % 360, zoom, face), at)
    if far:
        canvas.draw(_pips(far, (facing + 30 * bend) % 360, zoom, face), at)


def upright(face: Face) -> Arc:
    """A tile off the table: an arch that reads from low to high, as its name does."""
    return Arc(0, 90, RIGHT, *face)


def upright_anchor(middle: complex, zoom: int) -> complex:
    """Where to draw an upright tile so that it is centred on a point."""
    return middle + 0.5j * zoom * (OUTER_RADIUS + INNER_RADIUS / 2)


@cached
def shadow(facing: int, zoom: int) -> Sprite:
    outline = shapes.tile(facing, zoom)
    art = Art(Box.around(outline, margin=0.3 * zoom + 4))
    art.fill(theme.NIGHT, shapes.shifted(outline, 0.1j * zoom), opacity=0.6, blur=0.06 * zoom)
    # The tile's own edge is mixed with this dark line, whatever the felt around it.
    art.fill(theme.NIGHT, shapes.tile(facing, zoom, grow=1), opacity=0.7)
    return art.on_felt(0)


@cached
def glow(facing: int, zoom: int) -> Sprite:
    outline = shapes.tile(facing, zoom, grow=0.25 * zoom)
    art = Art(Box.around(outline, margin=0.4 * zoom))
    art.fill(theme.WHITE, outline, blur=0.15 * zoom)
    return art.on_felt(palette.FELT_LEVELS - 1)


@cached
def halo(facing: int, zoom: int, backdrop: Colour) -> Sprite:
    """A gold band to lay a tile on."""
    outline = shapes.tile(facing, zoom, grow=3 + 0.06 * zoom)
    art = Art(Box.around(outline, margin=2))
    art.fill(theme.GOLD, outline)
    art.fill(theme.SHADOWED_FELT, shapes.tile(facing, zoom, grow=1))
    return art.over(backdrop)


@cached
def _body(facing: int, zoom: int, finish: Finish, backdrop: Colour) -> Sprite:
    outline = shapes.tile(facing, zoom, grow=-0.75)
    top = shapes.tile(facing, zoom, grow=-0.75 - 0.016 * zoom)
    raised = shapes.shifted(top, -1j * _THICKNESS * zoom)
    art = Art(Box.around(outline, margin=2))
    art.fill(finish.side, outline)
    art.fill(finish.face, top, within=raised)
    art.fill(finish.shine, top, within=raised, without=shapes.shifted(top, 0.035j * zoom))
    art.stroke(finish.side, divider(facing, zoom), width=max(1.25, 0.04 * zoom))
    return art.over(backdrop)


def divider(facing: int, zoom: int) -> shapes.Path:
    ends = (INNER_RADIUS + 0.15, OUTER_RADIUS - 0.15)
    return [_on_face(radius, facing, zoom) for radius in ends]


@cached
def _pips(number: int, facing: int, zoom: int, face: Colour) -> Sprite:
    places = (complex(1.015 + 0.25 * at.real, 0.2 * at.imag) for at in _PIP_PLACES[number])
    centres = [_on_face(place, facing, zoom) for place in places]
    radius = _PIP_RADII[number] * zoom
    art = Art(Box.around(centres, margin=radius + 1))
    art.fill(theme.PIPS[number], *(shapes.disc(centre, radius) for centre in centres))
    return art.over(face)


def _on_face(point: complex, facing: int, zoom: int) -> complex:
    return zoom * (point * direction(facing) - 0.5j * _THICKNESS)
