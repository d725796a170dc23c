"""The end of a round: the last board, and every hand face up with its sum."""

import math

from renderer import theme, tiles
from renderer.camera import Camera, Extent
from renderer.canvas import Canvas
from renderer.chain import board_view
from renderer.geometry import Box
from renderer.layout import GAP, WIDTH
from renderer.scene import RoundEndScene, ShownHand
from renderer.widgets import FLUSH_LEFT, FLUSH_RIGHT, draw_plate, seat_badge, text

_TITLE_HEIGHT = 72
_FELT_HEIGHT = 470
_CAPTIONS_HEIGHT = 44
_ZOOM = 32
_TILES_IN_A_ROW = 7
_TILE_PITCH, _ROW_PITCH = 86, 52
_TILES_LEFT, _PIPS_X, _GAIN_X, _SCORE_X = 128, 730, 832, 935


def round_end_picture(scene: RoundEndScene) -> Canvas:
    felt = Box(0, _TITLE_HEIGHT, WIDTH, _FELT_HEIGHT)
    hands = sorted(scene.hands, key=lambda hand: hand.seat.team)
    heights = [_rows(hand) * _ROW_PITCH + 22 for hand in hands]
    top = felt.bottom + _CAPTIONS_HEIGHT
    canvas = Canvas.filled(WIDTH, top + sum(heights) + GAP * len(hands), theme.NIGHT)

    _draw_title(canvas, scene)
    camera = Camera.framing(Extent.of(scene.board), felt)
    canvas.insert(board_view(scene.board, camera, felt), felt.corner)
    for caption, x in (("pips", _PIPS_X), ("won", _GAIN_X), ("score", _SCORE_X)):
        canvas.draw(text(caption, 27, theme.MUTED), complex(x, top - _CAPTIONS_HEIGHT // 2))
    for hand, height in zip(hands, heights, strict=True):
        _draw_hand(canvas, hand, Box(GAP, top, WIDTH - 2 * GAP, height))
        top += height + GAP
    return canvas


def scoring(hands: tuple[ShownHand, ...]) -> str:
    """The sum that gives the winner's points."""
    gains = [hand.gained for hand in hands if hand.won]
    if not gains:
        return "A tie: no points"
    terms = [str(_pips(hand)) for hand in hands if not hand.won]
    total = "1 point" if gains[0] == 1 else f"{gains[0]} points"
    return f"{' + '.join(terms)} = {total}" if len(terms) > 1 else total


def _draw_title(canvas: Canvas, scene: RoundEndScene) -> None:
    middle = 0.5j * _TITLE_HEIGHT
    number = scene.round_number
    title = f"Round {number}" if scene.board.ends else f"Round {number}: a ring!"
    canvas.draw(text(title, 38, align=FLUSH_LEFT), 22 + middle)
    total = text(scoring(scene.hands), 38, theme.GOLD, align=FLUSH_RIGHT, room=500)
    canvas.draw(total, WIDTH - 22 + middle)
    winners = [hand.seat.number for hand in scene.hands if hand.won]
    for place, seat in enumerate(reversed(winners), 1):
        canvas.draw(seat_badge(seat, theme.NIGHT), WIDTH - 8 - total.width - 56 * place + middle)


def _draw_hand(canvas: Canvas, hand: ShownHand, box: Box) -> None:
    plate = theme.LIT_PLATE if hand.won else theme.PLATE
    middle = 1j * box.centre.imag
    draw_plate(canvas, box, plate, border=theme.GOLD if hand.won else None)
    canvas.draw(seat_badge(hand.seat.number, plate), box.left + 38 + middle)
    for index, face in enumerate(hand.tiles):
        row, column = divmod(index, _TILES_IN_A_ROW)
        centre = complex(_TILES_LEFT + column * _TILE_PITCH, box.top + 37 + row * _ROW_PITCH)
        at = tiles.upright_anchor(centre, _ZOOM)
        tiles.draw_tile(canvas, tiles.upright(face), at, _ZOOM, backdrop=plate)
    if not hand.tiles:
        canvas.draw(text("Went out", 32, theme.WHITE, plate, align=FLUSH_LEFT), 88 + middle)
    canvas.draw(text(str(_pips(hand)), 36, theme.MUTED, plate), _PIPS_X + middle)
    if hand.won:
        canvas.draw(text(f"+{hand.gained}", 40, theme.GOLD, plate, room=104), _GAIN_X + middle)
    canvas.draw(text(str(hand.seat.score), 40, theme.WHITE, plate, room=90), _SCORE_X + middle)


def _rows(hand: ShownHand) -> int:
    return max(1, math.ceil(len(hand.tiles) / _TILES_IN_A_ROW))


def _pips(hand: ShownHand) -> int:
    return sum(map(sum, hand.tiles))
