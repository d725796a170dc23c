"""Tiles that are not on the table yet, shown where they would lie."""

from renderer.parts import tiles
from renderer.parts.markers import stop_sign
from renderer.surface import palette, shapes, theme
from renderer.surface.art import Art
from renderer.surface.cache import cached
from renderer.surface.camera import Camera
from renderer.surface.canvas import Canvas, Sprite
from renderer.surface.geometry import SWEEP, Arc, Box

_DASHES = 20


def draw_ghost(canvas: Canvas, camera: Camera, arc: Arc) -> None:
    at = camera.pixel(arc.centre)
    canvas.draw(_ghost(arc.facing, camera.zoom), at)
    tiles.draw_pips(canvas, arc, at, camera.zoom, theme.GHOST)


def draw_misfit(canvas: Canvas, camera: Camera, arc: Arc, *, collides: bool) -> None:
    """A tile that runs into the chain, or else meets its other end with the wrong number."""
    at = camera.pixel(arc.centre)
    canvas.draw(_misfit(arc.facing, camera.zoom), at)
    tiles.draw_pips(canvas, arc, at, camera.zoom, theme.GHOST)
    # Beside the joint where the numbers differ, so that both can be read.
    trouble = arc.point(SWEEP + 14) if collides else arc.point(SWEEP, radius=1.62)
    canvas.draw(stop_sign(round(0.3 * camera.zoom)), camera.pixel(trouble))


@cached
def place(facing: int, zoom: int) -> Sprite:
    """A patch of lit felt in the shape of a tile."""
    outline = shapes.tile(facing, zoom, grow=-1)
    art = Art(Box.around(outline, margin=2))
    art.fill(theme.WHITE, outline)
    return art.on_felt(palette.FELT_LEVELS - 1)


@cached
def _ghost(facing: int, zoom: int) -> Sprite:
    outline = shapes.tile(facing, zoom, grow=0.02 * zoom)
    art = Art(Box.around(outline, margin=0.1 * zoom))
    art.fill(theme.FELT, shapes.tile(facing, zoom, grow=0.06 * zoom))
    art.fill(theme.GHOST, shapes.tile(facing, zoom, grow=-0.055 * zoom))
    art.stroke(theme.WHITE, *shapes.dashes(outline, _DASHES), width=0.045 * zoom)
    art.stroke(theme.LIGHTEST_FELT, tiles.divider(facing, zoom), width=0.035 * zoom)
    return art.translucent()


@cached
def _misfit(facing: int, zoom: int) -> Sprite:
    outline = shapes.tile(facing, zoom, grow=0.03 * zoom)
    inside = shapes.tile(facing, zoom, grow=-0.05 * zoom)
    art = Art(Box.around(outline, margin=2))
    art.fill(theme.mix(theme.RED, theme.WHITE, 0.6), inside, opacity=0.72)
    art.fill(theme.RED, outline, without=inside)
    art.stroke(theme.RED, tiles.divider(facing, zoom), width=0.035 * zoom)
    return art.translucent()
