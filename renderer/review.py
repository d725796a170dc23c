"""The pictures of a review: the chance of winning, and two moves side by side."""

from itertools import pairwise
from typing import NamedTuple

from renderer.parts.cards import card_window, draw_card
from renderer.parts.chain import board_view
from renderer.parts.layout import GAP, WIDTH
from renderer.parts.rack import draw_rack, rack_height
from renderer.parts.widgets import FLUSH_LEFT, FLUSH_RIGHT, badge, text
from renderer.scene import Board, Face, HandScene
from renderer.surface import shapes, theme
from renderer.surface.art import Art
from renderer.surface.camera import ZOOMS, Camera, Extent
from renderer.surface.canvas import Canvas
from renderer.surface.geometry import Box, joint

_CHART_HEIGHT = 480
_PLOT = Box(122, 100, 842, 308)
_NARROWEST_NAMED_ROUND = 40
_CARD_HEIGHT = 520
_LINE_HEIGHT = 46


class ChanceScene(NamedTuple):
    """`rounds` are the places in `chances` where rounds end, `marks` those to number from 1.

    `scale` labels no chance, an even one and certainty.
    """

    chances: tuple[float, ...]
    rounds: tuple[int, ...]
    marks: tuple[int, ...]
    title: str
    accuracy: str
    scale: tuple[str, str, str]
    round_label: str


class Outcome(NamedTuple):
    """The board that a move leaves. After a draw or a pass no tile is picked out as just laid."""

    title: str
    board: Board
    chance: str
    laid: bool


class ComparisonScene(NamedTuple):
    """`hand` is the one that both moves were made from."""

    played: Outcome
    better: Outcome
    hand: tuple[Face, ...]


def draw_chances(scene: ChanceScene) -> bytes:
    """A PNG. Needs at least two chances."""
    canvas = Canvas.filled(WIDTH, _CHART_HEIGHT, theme.NIGHT)
    canvas.draw(text(scene.title, 36, align=FLUSH_LEFT, room=520), 28 + 42j)
    canvas.draw(
        text(scene.accuracy, 40, theme.GOLD, align=FLUSH_RIGHT, room=400), _PLOT.right + 42j
    )
    step = _PLOT.width / (len(scene.chances) - 1)
    line = [
        complex(_PLOT.left + at * step, _PLOT.bottom - chance * _PLOT.height)
        for at, chance in enumerate(scene.chances)
    ]
    _draw_axes(canvas, scene, [round(line[at].real) for at in (0, *scene.rounds)])
    art = Art(_PLOT.inset(-16))
    floor = [complex(point.real, _PLOT.bottom) for point in (line[-1], line[0])]
    art.fill(theme.LIGHTEST_FELT, line + floor, opacity=0.4)
    art.stroke(theme.GOLD, line, width=5)
    art.fill(theme.WHITE, *(shapes.disc(line[at], 8) for at in (*scene.marks, -1)))
    canvas.draw(art.translucent(), 0)
    spots: list[complex] = []
    for number, at in enumerate(scene.marks, 1):
        away = 42j if scene.chances[at] > 0.5 else -42j
        spot = line[at] + away
        while any(abs(spot - other) < 46 for other in spots):
            spot += away / 4
        spots.append(spot)
        canvas.draw(badge(str(number), 23, theme.RED, theme.WHITE, theme.NIGHT), spot)
    return canvas.png()


def draw_comparison(scene: ComparisonScene) -> bytes:
    """A PNG. Both boards are seen from the same place, so only the moves differ."""
    rack_top = GAP + _CARD_HEIGHT + 3 * _LINE_HEIGHT + 2 * GAP
    canvas = Canvas.filled(WIDTH, rack_top + rack_height(len(scene.hand)), theme.NIGHT)
    boxes = Box(GAP, GAP, WIDTH - 2 * GAP, _CARD_HEIGHT).grid(2, 1, GAP)
    outcomes = (scene.played, scene.better)
    camera = _camera([outcome.board for outcome in outcomes], card_window(boxes[0]))
    for outcome, box, colour in zip(outcomes, boxes, (theme.RED, theme.ENDS["B"]), strict=True):
        view = board_view(outcome.board, camera, card_window(box), gilded=outcome.laid)
        draw_card(canvas, box, view, outcome.title, colour)
        _draw_captions(canvas, outcome, box)
    draw_rack(canvas, HandScene(scene.played.board, scene.hand), rack_top)
    return canvas.png()


def _draw_axes(canvas: Canvas, scene: ChanceScene, borders: list[int]) -> None:
    for halves, label in enumerate(scene.scale):
        y = _PLOT.bottom - halves * _PLOT.height // 2
        canvas.fill(Box(_PLOT.left, y - 1, _PLOT.width, 2), theme.LIT_PLATE)
        canvas.draw(
            text(label, 28, theme.MUTED, align=FLUSH_RIGHT, room=96), _PLOT.left - 20 + y * 1j
        )
    under = (_PLOT.bottom + 42) * 1j
    caption = text(scene.round_label, 28, theme.MUTED, align=FLUSH_RIGHT, room=96)
    canvas.draw(caption, _PLOT.left - 20 + under)
    for number, (left, right) in enumerate(pairwise(borders), 1):
        canvas.fill(Box(right - 1, _PLOT.top, 2, _PLOT.height), theme.LIT_PLATE)
        if right - left >= _NARROWEST_NAMED_ROUND:
            canvas.draw(text(str(number), 28, theme.MUTED), (left + right) / 2 + under)


def _camera(boards: list[Board], window: Box) -> Camera:
    """On the whole of both chains, which differ only in their newest tiles."""
    extent = Extent.of(boards[0], also=[joint(end.spot) for end in boards[1].ends])
    return Camera.on(extent.middle, extent.zoom_in(window, ZOOMS[1:]), window)


def _draw_captions(canvas: Canvas, outcome: Outcome, box: Box) -> None:
    first = complex(box.left, box.bottom + GAP + _LINE_HEIGHT // 2)
    for row, end in enumerate(outcome.board.ends):
        at = first + row * _LINE_HEIGHT * 1j
        canvas.draw(badge(end.label, 19, theme.ENDS[end.label], theme.WHITE, theme.NIGHT), at + 28)
        words = f"{end.verb} {end.number} · {end.room}"
        canvas.draw(text(words, 30, align=FLUSH_LEFT, room=box.width - 70), at + 58)
    middle = first + box.width / 2
    if outcome.board.banner:
        canvas.draw(text(outcome.board.banner, 30, room=box.width), middle)
    canvas.draw(text(outcome.chance, 34, theme.GOLD, room=box.width), middle + 2j * _LINE_HEIGHT)
