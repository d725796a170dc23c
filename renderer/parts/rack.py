"""The player's own tiles, along the bottom of their picture."""

import math

from renderer.parts import markers, tiles
from renderer.parts.layout import GAP
from renderer.parts.widgets import draw_plate, text
from renderer.scene import Face, HandScene
from renderer.surface import theme
from renderer.surface.canvas import Canvas
from renderer.surface.geometry import Box

_PADDING = 8
_NAME_HEIGHT = 48
# The most tiles for a size, its tiles to a row, and its zoom.
_SIZES = ((6, 6, 56), (7, 7, 48), (28, 8, 42))


def rack_height(count: int) -> int:
    if not count:
        return 0
    rows, _, zoom = _shape(count)
    return rows * _row_height(zoom) + 2 * _PADDING + GAP


def draw_rack(canvas: Canvas, scene: HandScene, top: int) -> None:
    if not scene.hand:
        return
    rows, columns, zoom = _shape(len(scene.hand))
    box = Box(GAP, top, canvas.box.width - 2 * GAP, rack_height(len(scene.hand)) - GAP)
    draw_plate(canvas, box)
    shelf = box.inset(_PADDING)
    width = min(shelf.width, columns * 3 * zoom)
    shelf = shelf._replace(left=shelf.left + (shelf.width - width) // 2, width=width)
    for face, cell in zip(scene.hand, shelf.grid(columns, rows, 0), strict=False):
        _draw_held(canvas, scene, face, cell, zoom)


def _shape(count: int) -> tuple[int, int, int]:
    in_a_row, zoom = next((in_a_row, zoom) for most, in_a_row, zoom in _SIZES if count <= most)
    rows = math.ceil(count / in_a_row)
    return rows, math.ceil(count / rows), zoom


def _row_height(zoom: int) -> int:
    return round(1.2 * zoom) + _NAME_HEIGHT


def _draw_held(canvas: Canvas, scene: HandScene, face: Face, cell: Box, zoom: int) -> None:
    """Playable tiles are bright and edged in gold; the rest step back when there is a choice."""
    fits = [ghost.fits for ghost in scene.ghosts if {ghost.piece.near, ghost.piece.far} == {*face}]
    playable, is_new = any(fits), face == scene.drawn
    stepped_back = bool(scene.ghosts or scene.drawn) and not playable and not is_new
    arc = tiles.upright(face)
    at = tiles.upright_anchor(cell.centre - 14j, zoom)
    if playable:
        canvas.draw(tiles.halo(arc.facing, zoom, theme.PLATE), at)
    tiles.draw_tile(
        canvas, arc, at, zoom, tiles.DIMMED if stepped_back else tiles.PLAIN, theme.PLATE
    )

    name = f"{face[0]}-{face[1]}"
    under = complex(cell.centre.real, cell.bottom - 18)
    if is_new:
        tag = Box(cell.left, cell.bottom - 34, cell.width, 33)
        draw_plate(canvas, tag, theme.WHITE)
        canvas.draw(text(f"+ {name}", 30, theme.NIGHT, theme.WHITE), under)
    elif fits and not playable:
        canvas.draw(markers.stop_sign(15), under - 28)
        canvas.draw(text(name, 30, theme.WHITE, theme.PLATE), under + 17)
    else:
        canvas.draw(text(name, 30, theme.GOLD if playable else theme.MUTED, theme.PLATE), under)
