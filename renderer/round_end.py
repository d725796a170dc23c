"""The end of a round: the last board, and every hand face up with its sum."""

import math

from renderer.parts import tiles
from renderer.parts.chain import board_view
from renderer.parts.layout import GAP, WIDTH, without_cards
from renderer.parts.widgets import FLUSH_LEFT, FLUSH_RIGHT, badge, draw_plate, seat_badge, text
from renderer.scene import RoundEndScene, ShownHand
from renderer.surface import theme
from renderer.surface.camera import Extent
from renderer.surface.canvas import Canvas, Sprite
from renderer.surface.geometry import Box
from renderer.surface.theme import Colour

_TITLE_HEIGHT = 72
_FELT_HEIGHT = 470
_CAPTIONS_HEIGHT = 44
_TILES_LEFT, _TILES_WIDTH = 84, 600
_PIPS_X, _GAIN_X, _SCORE_X = 730, 830, 935
_PADDING = 10
_ROOMY_ZOOM, _TIGHT_ZOOM = 42, 32


def round_end_picture(scene: RoundEndScene) -> Canvas:
    area = Box(0, _TITLE_HEIGHT, WIDTH, _FELT_HEIGHT)
    felt, _, camera = without_cards(Extent.of(scene.board), area)
    hands = sorted(scene.hands, key=lambda hand: hand.seat.team)
    largest = max(len(hand.tiles) for hand in hands)
    zoom = _ROOMY_ZOOM if largest <= _in_a_row(_ROOMY_ZOOM) else _TIGHT_ZOOM
    heights = [_rows(hand, zoom) * _row_height(zoom) + 2 * _PADDING for hand in hands]
    top = felt.bottom + _CAPTIONS_HEIGHT
    canvas = Canvas.filled(WIDTH, top + sum(heights) + GAP * len(hands), theme.NIGHT)

    _draw_title(canvas, scene)
    canvas.insert(board_view(scene.board, camera, felt), felt.corner)
    for caption, x in zip(scene.columns, (_PIPS_X, _SCORE_X), strict=True):
        canvas.draw(
            text(caption, 27, theme.MUTED, room=118), complex(x, top - _CAPTIONS_HEIGHT // 2)
        )
    if scene.dealt_out:
        at = complex(_TILES_LEFT, top - _CAPTIONS_HEIGHT // 2)
        canvas.draw(_stock_mark(theme.NIGHT), at)
        canvas.draw(
            text(scene.dealt_out_label, 27, theme.MUTED, align=FLUSH_LEFT, room=520), at + 26
        )
    for hand, height in zip(hands, heights, strict=True):
        _draw_hand(canvas, hand, Box(GAP, top, WIDTH - 2 * GAP, height), zoom, scene)
        top += height + GAP
    return canvas


def _draw_title(canvas: Canvas, scene: RoundEndScene) -> None:
    middle = 0.5j * _TITLE_HEIGHT
    total = text(scene.scoring, 38, theme.GOLD, align=FLUSH_RIGHT, room=500)
    canvas.draw(total, WIDTH - 22 + middle)
    winners = [hand.seat.number for hand in scene.hands if hand.won]
    room = WIDTH - 72 - total.width - 56 * len(winners)
    canvas.draw(text(scene.title, 38, align=FLUSH_LEFT, room=room), 22 + middle)
    for place, seat in enumerate(reversed(winners), 1):
        canvas.draw(seat_badge(seat, theme.NIGHT), WIDTH - 8 - total.width - 56 * place + middle)


def _draw_hand(canvas: Canvas, hand: ShownHand, box: Box, zoom: int, scene: RoundEndScene) -> None:
    plate = theme.LIT_PLATE if hand.won else theme.PLATE
    middle = 1j * box.centre.imag
    draw_plate(canvas, box, plate, border=theme.GOLD if hand.won else None)
    canvas.draw(seat_badge(hand.seat.number, plate), box.left + 38 + middle)
    shelf = box.inset(_PADDING)._replace(left=_TILES_LEFT, width=_TILES_WIDTH)
    cells = shelf.grid(_in_a_row(zoom), _rows(hand, zoom), gap=0)
    for face, cell in zip(hand.tiles, cells, strict=False):
        at = tiles.upright_anchor(cell.centre, zoom)
        tiles.draw_tile(canvas, tiles.upright(face), at, zoom, backdrop=plate)
        if face in scene.dealt_out:
            canvas.draw(_stock_mark(plate), complex(cell.centre.real, cell.bottom - 6))
    if not hand.tiles:
        canvas.draw(
            text(scene.went_out, 32, theme.WHITE, plate, align=FLUSH_LEFT, room=_TILES_WIDTH),
            88 + middle,
        )
    canvas.draw(text(str(sum(map(sum, hand.tiles))), 36, theme.MUTED, plate), _PIPS_X + middle)
    if hand.won:
        canvas.draw(text(f"+{hand.gained}", 40, theme.GOLD, plate, room=104), _GAIN_X + middle)
    canvas.draw(text(str(hand.seat.score), 40, theme.WHITE, plate, room=90), _SCORE_X + middle)


def _stock_mark(backdrop: Colour) -> Sprite:
    return badge("+", 13, theme.GOLD, theme.NIGHT, backdrop)


def _in_a_row(zoom: int) -> int:
    return int(_TILES_WIDTH / (2.65 * zoom))


def _rows(hand: ShownHand, zoom: int) -> int:
    return max(1, math.ceil(len(hand.tiles) / _in_a_row(zoom)))


def _row_height(zoom: int) -> int:
    return round(1.2 * zoom) + 12
