"""The score strip above the felt."""

from itertools import groupby

from renderer.parts import tiles
from renderer.parts.layout import GAP
from renderer.parts.widgets import FLUSH_LEFT, draw_plate, seat_badge, text
from renderer.scene import SeatScore, Strip
from renderer.surface import shapes, theme
from renderer.surface.art import Art
from renderer.surface.cache import cached
from renderer.surface.canvas import Canvas, Sprite
from renderer.surface.geometry import Box

STRIP_HEIGHT = 94

_SEATS_WIDTH = 716
_WIDEST_SEAT = 220
_UPPER_LINE, _LOWER_LINE = 33j, 66j


def draw_strip(canvas: Canvas, strip: Strip) -> None:
    """Draw it after the felt: the pointer of the seat on turn reaches over the edge."""
    pitch = min(_SEATS_WIDTH // len(strip.seats), _WIDEST_SEAT)
    left = GAP
    # Partners share a plate.
    in_teams = sorted(strip.seats, key=lambda seat: seat.team)
    for _, group in groupby(in_teams, key=lambda seat: seat.team or seat.number):
        seats = list(group)
        shared = Box(left, GAP, pitch * len(seats) - GAP, STRIP_HEIGHT - 2 * GAP)
        draw_plate(canvas, shared, border=theme.MUTED if len(seats) > 1 else None)
        for seat in seats:
            box = shared._replace(left=left, width=pitch - GAP)
            _draw_seat(
                canvas, seat, box, strip.viewer_label if seat.number == strip.viewer else None
            )
            left += pitch
    _draw_fact(canvas, 777, *strip.stock, room=106)
    _draw_fact(canvas, 916, *strip.round, room=150)


def _draw_seat(canvas: Canvas, seat: SeatScore, box: Box, viewer_label: str | None) -> None:
    plate = theme.LIT_PLATE if seat.on_turn else theme.PLATE
    badge_x = box.left + 37
    if seat.on_turn:
        draw_plate(canvas, box, plate, border=theme.GOLD)
        canvas.draw(_pointer(), complex(box.centre.real, box.bottom - 1))
    if viewer_label:
        canvas.draw(seat_badge(seat.number, plate, radius=20), badge_x + 35j)
        canvas.draw(text(viewer_label, 24, theme.WHITE, plate, room=62), badge_x + _LOWER_LINE)
    else:
        canvas.draw(seat_badge(seat.number, plate), complex(badge_x, box.centre.imag))
    left, room = box.left + 72, box.width - 80
    score = text(str(seat.score), 40, theme.WHITE, plate, align=FLUSH_LEFT, room=room)
    held = text(str(seat.tiles), 28, theme.MUTED, plate, align=FLUSH_LEFT)
    canvas.draw(score, left + _UPPER_LINE)
    canvas.draw(held, left + _LOWER_LINE)
    canvas.draw(_small_tile(plate), left + held.width + 32 + _LOWER_LINE)


def _draw_fact(canvas: Canvas, x: int, fact: str, note: str, room: int) -> None:
    canvas.draw(text(fact, 34, room=room), x + _UPPER_LINE)
    canvas.draw(text(note, 26, theme.MUTED, room=room), x + _LOWER_LINE)


@cached
def _small_tile(backdrop: theme.Colour) -> Sprite:
    """Follows the count of a seat's tiles, in place of a word."""
    zoom, facing = 19, tiles.upright((0, 0)).facing
    anchor = tiles.upright_anchor(0, zoom)
    outline = [anchor + point for point in shapes.tile(facing, zoom)]
    art = Art(Box.around(outline, margin=1))
    art.fill(theme.MUTED, outline)
    art.stroke(backdrop, [anchor + point for point in tiles.divider(facing, zoom)], width=2)
    return art.over(backdrop)


@cached
def _pointer() -> Sprite:
    outline = [-18, 18, 19j]
    art = Art(Box.around(outline, margin=1))
    art.fill(theme.GOLD, outline)
    return art.over(theme.NIGHT)
