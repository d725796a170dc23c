"""A player's rating after each rated match."""

import math
from itertools import count

from renderer.parts.layout import WIDTH
from renderer.parts.widgets import CENTRED, FLUSH_LEFT, FLUSH_RIGHT, text
from renderer.scene import ChartScene
from renderer.surface import shapes, theme
from renderer.surface.art import Art
from renderer.surface.canvas import Canvas
from renderer.surface.geometry import Box

_HEIGHT = 560
_PLOT = Box(122, 128, 838, 356)
_SMALLEST_SPAN = 40
_MOST_DOTS = 40


def rating_picture(scene: ChartScene) -> Canvas:
    """Matches are evenly spaced: on a time axis an evening of play would be one upright line."""
    ratings = scene.ratings
    if not ratings or not all(map(math.isfinite, ratings)):
        raise ValueError("a rating chart needs at least one point, and finite numbers")
    marks = gridlines(min(ratings), max(ratings))

    def pixel(share: float, rating: float) -> complex:
        height = (rating - marks[0]) / (marks[-1] - marks[0])
        return complex(_PLOT.left + share * _PLOT.width, _PLOT.bottom - height * _PLOT.height)

    canvas = Canvas.filled(WIDTH, _HEIGHT, theme.NIGHT)
    _draw_heading(canvas, scene)
    for mark in marks:
        at = pixel(0, mark)
        canvas.fill(Box(_PLOT.left, round(at.imag) - 1, _PLOT.width, 2), theme.LIT_PLATE)
        canvas.draw(text(str(mark), 28, theme.MUTED, align=FLUSH_RIGHT, room=96), at - 20)
    last = len(ratings) - 1
    line = [pixel(index / last if last else 0.5, rating) for index, rating in enumerate(ratings)]
    _draw_line(canvas, line)
    _draw_dates(canvas, *scene.days)
    return canvas


def gridlines(lowest: float, highest: float) -> range:
    """A few round ratings, from below the lowest to above the highest."""
    spare = max(_SMALLEST_SPAN - (highest - lowest), 0) / 2
    lowest, highest = lowest - spare, highest + spare
    steps = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
    step: int = next(step for step in steps if highest - lowest <= 4 * step)
    return range(math.floor(lowest / step) * step, math.ceil(highest / step) * step + 1, step)


def _draw_heading(canvas: Canvas, scene: ChartScene) -> None:
    now = text(str(round(scene.ratings[-1])), 68, theme.GOLD, align=FLUSH_LEFT)
    canvas.draw(now, 28 + 58j)
    canvas.draw(text(scene.after, 32, align=FLUSH_LEFT, room=420), 52 + now.width + 70j)
    best = text(scene.best, 32, theme.MUTED, align=FLUSH_RIGHT, room=300)
    canvas.draw(best, _PLOT.right + 70j)


def _draw_line(canvas: Canvas, line: shapes.Path) -> None:
    art = Art(_PLOT.inset(-16))
    floor = [complex(point.real, _PLOT.bottom) for point in (line[-1], line[0])]
    art.fill(theme.LIGHTEST_FELT, line + floor, opacity=0.4)
    art.stroke(theme.GOLD, line, width=6 if len(line) < _PLOT.width / 4 else 3)
    if len(line) <= _MOST_DOTS:
        art.fill(theme.GOLD, *(shapes.disc(point, 7.5) for point in line))
    art.fill(theme.WHITE, shapes.disc(line[-1], 13))
    art.fill(theme.GOLD, shapes.disc(line[-1], 8))
    canvas.draw(art.translucent(), 0)


def _draw_dates(canvas: Canvas, first: str, middle: str, last: str) -> None:
    labels = {CENTRED: first} if first == last else {FLUSH_LEFT: first, FLUSH_RIGHT: last}
    if middle not in (first, last):
        labels[CENTRED] = middle
    for share, label in labels.items():
        at = complex(_PLOT.left + share * _PLOT.width, _PLOT.bottom + 40)
        canvas.draw(text(label, 28, theme.MUTED, align=share, room=_PLOT.width // 3 - 16), at)
