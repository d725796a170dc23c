"""A round as an animation."""

import io
from collections.abc import Sequence

from renderer.parts.chain import board_view
from renderer.parts.end_bar import draw_ring_banner
from renderer.parts.layout import GAP
from renderer.parts.widgets import FLUSH_LEFT, draw_plate, text
from renderer.scene import Board
from renderer.surface import theme
from renderer.surface.camera import Camera, Extent
from renderer.surface.canvas import Canvas
from renderer.surface.geometry import Box

_FELT = Box(0, 0, 800, 576)
_BAR = Box(0, _FELT.bottom, _FELT.width, 64).inset(GAP)
_TRACK = Box(160, _BAR.top + 16, 616, 16)
# A replay never changes its zoom, so it can afford finer steps than a table.
_ZOOMS = (80, 68, 56, 48, 42, 36, 32, 28, 24, 20, 16, 13, 10)
_STEP_MS, _HOLD_MS = 650, 4000


def replay_gif(boards: Sequence[Board]) -> bytes:
    if not boards:
        raise ValueError("a replay needs at least one board")
    extent = Extent.of(boards[-1])
    camera = Camera.on(extent.middle, extent.zoom_in(_FELT, _ZOOMS), _FELT)
    total = len(boards[-1].pieces)
    first, *rest = (_frame(board, camera, total).image for board in boards)
    out = io.BytesIO()
    durations = [_STEP_MS] * len(rest) + [_HOLD_MS]
    first.save(out, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return out.getvalue()


def _frame(board: Board, camera: Camera, total: int) -> Canvas:
    canvas = Canvas.filled(_FELT.width, _BAR.bottom + GAP, theme.NIGHT)
    canvas.insert(board_view(board, camera, _FELT), _FELT.corner)
    if not board.ends:
        draw_ring_banner(canvas, _BAR, board.banner)
        return canvas
    laid = len(board.pieces)
    progress = text(f"{laid} / {total}", 32, align=FLUSH_LEFT)
    canvas.draw(progress, complex(24, _BAR.centre.imag))
    for number, step in enumerate(_TRACK.grid(total, 1, gap=4), 1):
        draw_plate(canvas, step, theme.GOLD if number <= laid else theme.LIT_PLATE)
    return canvas
