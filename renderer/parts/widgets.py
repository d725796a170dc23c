"""Words, plates and badges: the small parts of every picture."""

import math

from renderer.surface import shapes, theme
from renderer.surface.art import Art
from renderer.surface.cache import cached
from renderer.surface.canvas import Canvas, Panel, Sprite
from renderer.surface.geometry import Box
from renderer.surface.lettering import font
from renderer.surface.theme import Colour

FLUSH_LEFT, CENTRED, FLUSH_RIGHT = 0.0, 0.5, 1.0


@cached
def text(
    words: str,
    size: int,
    colour: Colour = theme.WHITE,
    backdrop: Colour = theme.NIGHT,
    *,
    align: float = CENTRED,
    room: int = 960,
) -> Sprite:
    """One line, anchored at mid height. It shrinks if it would be wider than `room`."""
    # Babel puts a narrow space in dates and numbers, which neither font has.
    words = words.replace("\u202f", " ")
    width = font(size, words).getlength(words)
    if width > room:
        smaller = max(1, math.floor(size * room / width))
        size, width = smaller, width * smaller / size
    middle = (CENTRED - align) * width
    art = Art(Box.around([middle - width / 2, middle + width / 2], margin=0.8 * size))
    art.write(colour, words, size, middle)
    return art.over(backdrop)


@cached
def _plate(width: int, height: int, colour: Colour, border: Colour | None) -> Panel:
    box = Box(0, 0, width, height)
    radius = min(16, height // 2)
    art = Art(box)
    art.fill(border or colour, shapes.rounded(box, radius))
    art.fill(colour, shapes.rounded(box.inset(3), radius - 3))
    return Panel.of(art.over(theme.NIGHT), radius, radius)


def draw_plate(
    canvas: Canvas, box: Box, colour: Colour = theme.PLATE, border: Colour | None = None
) -> None:
    _plate(box.width, box.height, colour, border).draw(canvas, box.corner)


@cached
def badge(words: str, radius: int, colour: Colour, ink: Colour, backdrop: Colour) -> Sprite:
    art = Art(Box.around([0], radius + 1))
    art.fill(colour, shapes.disc(0, radius))
    art.write(ink, words, round(1.35 * radius))
    return art.over(backdrop)


def seat_badge(seat: int, backdrop: Colour, radius: int = 25) -> Sprite:
    return badge(str(seat), radius, *theme.SEATS[seat], backdrop)
