"""The bar under the felt that says in words what each end takes."""

from renderer.parts import markers
from renderer.parts.layout import GAP
from renderer.parts.widgets import FLUSH_LEFT, badge, draw_plate, text
from renderer.scene import Board, OpenEnd
from renderer.surface import shapes, theme
from renderer.surface.art import Art
from renderer.surface.cache import cached
from renderer.surface.canvas import Canvas, Sprite
from renderer.surface.geometry import Box

END_BAR_HEIGHT = 70


def draw_end_bar(canvas: Canvas, board: Board, top: int) -> None:
    bar = Box(0, top, canvas.box.width, END_BAR_HEIGHT).inset(GAP)
    if not board.ends:
        draw_ring_banner(canvas, bar, board.banner)
        return
    for end, box in zip(board.ends, bar.grid(len(board.ends), 1, GAP), strict=True):
        _draw_end(canvas, end, box)


def draw_ring_banner(canvas: Canvas, box: Box, banner: str) -> None:
    draw_plate(canvas, box, theme.GOLD)
    canvas.draw(text(banner, 38, theme.NIGHT, theme.GOLD, room=box.width - 24), box.centre)


def _draw_end(canvas: Canvas, end: OpenEnd, box: Box) -> None:
    start = complex(box.left, box.centre.imag)
    is_open = end.left_free or end.right_free
    colour = theme.ENDS[end.label] if is_open else theme.LIT_PLATE
    draw_plate(canvas, box)
    canvas.draw(badge(end.label, 23, colour, theme.WHITE, theme.PLATE), start + 32)
    verb = text(end.verb, 28, theme.MUTED, theme.PLATE, align=FLUSH_LEFT, room=110)
    canvas.draw(verb, start + 66)
    number_x = 102 + verb.width
    canvas.draw(_number(end.number), start + number_x)
    left = number_x + 38
    room = box.width - left - (12 if is_open else 58)
    words = text(end.room, 31, theme.WHITE, theme.PLATE, align=FLUSH_LEFT, room=room)
    canvas.draw(words, start + left)
    if not is_open:
        canvas.draw(markers.stop_sign(16), start + left + 30 + words.width)


@cached
def _number(number: int) -> Sprite:
    box = Box.around([0], 23)
    art = Art(box)
    art.fill(theme.IVORY, shapes.rounded(box, 10))
    art.write(theme.PIPS.get(number, theme.NIGHT), str(number), 40)
    return art.over(theme.PLATE)
