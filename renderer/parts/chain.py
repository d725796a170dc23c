"""The chain on its felt."""

from collections.abc import Iterable, Sequence

from renderer.parts import ghosts, markers, tiles
from renderer.parts.felt import felt
from renderer.scene import Board
from renderer.surface import theme
from renderer.surface.camera import Camera, marker_scale
from renderer.surface.canvas import Canvas
from renderer.surface.geometry import Arc, Box

# No part of a tile, its shadow or its glow is farther than this from the tile's circle's centre.
_TILE_REACH = 2.1
_SPARKLE_SIZES = (0.3, 0.17, 0.23)


def board_view(
    board: Board, camera: Camera, window: Box, places: Iterable[Arc] = (), *, gilded: bool = True
) -> Canvas:
    """The whole board: the newest tile in gold, the ends marked, and `places` lit up."""
    canvas = felt(*window.size)
    arcs = [Arc.of(piece) for piece in board.pieces]
    for arc in places:
        canvas.draw(ghosts.place(arc.facing, camera.zoom), camera.pixel(arc.centre))
    if not gilded:
        draw_tiles(canvas, camera, arcs)
    elif board.ends:
        draw_tiles(canvas, camera, arcs[:-1], golden=arcs[-1:])
    else:
        draw_tiles(canvas, camera, (), golden=arcs)
        _draw_sparkles(canvas, camera, arcs)
    markers.draw_ends(canvas, camera, board.ends)
    return canvas


def draw_tiles(
    canvas: Canvas, camera: Camera, plain: Sequence[Arc], golden: Sequence[Arc] = ()
) -> None:
    """Lay tiles on bare felt."""
    zoom = camera.zoom
    plain_at, golden_at = _in_sight(canvas, camera, plain), _in_sight(canvas, camera, golden)
    for arc, at in golden_at:
        canvas.draw(tiles.glow(arc.facing, zoom), at)
    for arc, at in plain_at + golden_at:
        canvas.draw(tiles.shadow(arc.facing, zoom), at)
    for arc, at in golden_at:
        canvas.draw(tiles.halo(arc.facing, zoom, theme.FELT), at)
    for arc, at in plain_at + golden_at:
        tiles.draw_tile(canvas, arc, at, zoom)


def _in_sight(canvas: Canvas, camera: Camera, arcs: Sequence[Arc]) -> list[tuple[Arc, complex]]:
    sight = canvas.box.inset(-round(_TILE_REACH * camera.zoom))
    placed = ((arc, camera.pixel(arc.centre)) for arc in arcs)
    return [(arc, at) for arc, at in placed if sight.holds(at)]


def _draw_sparkles(canvas: Canvas, camera: Camera, arcs: Sequence[Arc]) -> None:
    middles = [arc.point(along) for arc in arcs for along in (10, 60, 110)]
    spots = (arc.point(along, radius) for arc in arcs for along, radius in ((25, 2), (80, 2.25)))
    clear = [spot for spot in spots if all(abs(spot - middle) > 0.95 for middle in middles)]
    for number, spot in enumerate(clear):
        reach = round(_SPARKLE_SIZES[number % len(_SPARKLE_SIZES)] * marker_scale(camera.zoom))
        if canvas.box.inset(reach).holds(at := camera.pixel(spot)):
            canvas.draw(markers.sparkle(reach), at)
