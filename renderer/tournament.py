"""A tournament's standings, its bracket and its podium."""

from renderer.parts.layout import WIDTH
from renderer.parts.widgets import CENTRED, FLUSH_LEFT, FLUSH_RIGHT, badge, draw_plate, text
from renderer.scene import BracketScene, PodiumScene, Slot, StandingsScene
from renderer.surface import shapes, theme
from renderer.surface.art import Art
from renderer.surface.canvas import Canvas
from renderer.surface.geometry import Box
from renderer.surface.lettering import shortened
from renderer.surface.theme import Colour

_MARGIN, _HEADING = 20, 84
_ROW, _ROW_GAP = 60, 8
_SLOT, _BOARD_GAP, _COLUMN_GAP = 52, 14, 28
_PODIUM_HEIGHT, _NAME_PITCH = 520, 56
_STEP_HEIGHTS = (250, 180, 130)
_MEDALS = (theme.GOLD, theme.MUTED, theme.PIPS[5])


def standings_picture(scene: StandingsScene) -> Canvas:
    height = _HEADING + len(scene.rows) * (_ROW + _ROW_GAP) + _MARGIN - _ROW_GAP
    canvas = Canvas.filled(WIDTH, height, theme.NIGHT)
    canvas.draw(text(scene.title, 44, align=FLUSH_LEFT, room=480), 36 + 46j)
    for label, x, room in zip(scene.columns, (650, 855), (170, 220), strict=True):
        canvas.draw(text(label, 30, theme.MUTED, room=room), x + 50j)
    for at, row in enumerate(scene.rows):
        box = Box(_MARGIN, _HEADING + at * (_ROW + _ROW_GAP), WIDTH - 2 * _MARGIN, _ROW)
        y, plate = 1j * box.centre.imag, theme.PLATE
        ink, gold = (theme.MUTED,) * 2 if row.is_out else (theme.WHITE, theme.GOLD)
        draw_plate(canvas, box)
        canvas.draw(text(str(row.place), 34, theme.MUTED, plate, align=FLUSH_RIGHT), 100 + y)
        name = shortened(f"\xd7 {row.name}" if row.is_out else row.name, 38, 470)
        canvas.draw(text(name, 38, ink, plate, align=FLUSH_LEFT), 124 + y)
        canvas.draw(text(str(row.wins), 42, gold, plate), 650 + y)
        for figure, x in ((str(row.opponents_wins), 815), (f"{row.margin:+d}", 950)):
            canvas.draw(text(figure, 32, theme.MUTED, plate, align=FLUSH_RIGHT), x + y)
    return canvas


def bracket_picture(scene: BracketScene) -> Canvas:
    count, pitch = len(scene.columns), 2 * _SLOT + _BOARD_GAP
    body = len(scene.columns[0]) // 2 * pitch
    canvas = Canvas.filled(WIDTH, _HEADING + body + _MARGIN - _BOARD_GAP, theme.NIGHT)
    width = (WIDTH - 2 * _MARGIN - (count - 1) * _COLUMN_GAP) // count
    for column, (title, slots) in enumerate(zip(scene.titles, scene.columns, strict=True)):
        left, spacing = _MARGIN + column * (width + _COLUMN_GAP), pitch << column
        canvas.draw(text(title, 34, theme.MUTED, room=width), left + width / 2 + 44j)
        for board in range(len(slots) // 2):
            middle = _HEADING + board * spacing + (spacing - _BOARD_GAP) // 2
            if column:
                _draw_fork(canvas, left, middle, spacing // 4)
            draw_plate(canvas, Box(left, middle - _SLOT, width, 2 * _SLOT))
            canvas.fill(Box(left, middle - 1, width, 2), theme.NIGHT)
            for side, slot in enumerate(slots[2 * board :][:2]):
                _draw_slot(canvas, Box(left, middle + (side - 1) * _SLOT, width, _SLOT), slot)
    return canvas


def podium_picture(scene: PodiumScene) -> Canvas:
    # Those who share the first place lift the crown, and the picture grows with it.
    lift = _NAME_PITCH * max(0, len(scene.steps[0]) - 1)
    canvas = Canvas.filled(WIDTH, _PODIUM_HEIGHT + lift, theme.NIGHT)
    width, floor = (WIDTH - 2 * _MARGIN) // 3, _PODIUM_HEIGHT + lift - _MARGIN
    for at, (names, column) in enumerate(zip(scene.steps, (1, 0, 2), strict=True)):
        height, medal = _STEP_HEIGHTS[at], _MEDALS[at]
        box = Box(_MARGIN + column * width + 4, floor - height, width - 8, height)
        draw_plate(canvas, box, border=medal)
        canvas.draw(badge(str(at + 1), 46, medal, theme.NIGHT, theme.PLATE), box.centre)
        size, ink = (50, theme.GOLD) if at == 0 else (40, theme.WHITE)
        for line, name in enumerate(reversed(names)):
            # A long name shrinks a little before it is cut.
            words = text(shortened(name, 34, width - 16), size, ink, align=CENTRED, room=width - 16)
            canvas.draw(words, complex(box.centre.real, box.top - 44 - _NAME_PITCH * line))
    if scene.steps[0]:
        _draw_crown(canvas, complex(WIDTH / 2, floor - _STEP_HEIGHTS[0] - 96 - lift))
    return canvas


def _draw_slot(canvas: Canvas, box: Box, slot: Slot) -> None:
    ink: Colour = theme.GOLD if slot.has_won else theme.MUTED if slot.is_out else theme.WHITE
    y, room = 1j * box.centre.imag, box.width - 28
    if slot.points is not None:
        points = text(str(slot.points), 30, ink, theme.PLATE, align=FLUSH_RIGHT)
        canvas.draw(points, box.right - 14 + y)
        room -= 12 + 19 * len(str(slot.points))
    if slot.name:
        name = text(shortened(slot.name, 32, room), 32, ink, theme.PLATE, align=FLUSH_LEFT)
        canvas.draw(name, box.left + 14 + y)


def _draw_fork(canvas: Canvas, left: int, middle: int, reach: int) -> None:
    """From the two boards whose winners meet at this one."""
    half = _COLUMN_GAP // 2
    canvas.fill(Box(left - half - 2, middle - reach, 4, 2 * reach), theme.LIT_PLATE)
    canvas.fill(Box(left - half, middle - 2, half, 4), theme.LIT_PLATE)
    for y in (middle - reach, middle + reach):
        canvas.fill(Box(left - _COLUMN_GAP, y - 2, half + 2, 4), theme.LIT_PLATE)


def _draw_crown(canvas: Canvas, base: complex) -> None:
    tips = (-76 - 76j, -100j, 76 - 76j)
    art = Art(Box(-160, -135, 320, 140))
    art.fill(theme.GOLD, [-60, tips[0], -32 - 44j, tips[1], 32 - 44j, tips[2], 60])
    art.fill(theme.GOLD, *(shapes.disc(tip, 11) for tip in tips))
    art.fill(theme.WHITE, shapes.sparkle(-128 - 44j, 24), shapes.sparkle(128 - 96j, 28))
    canvas.draw(art.over(theme.NIGHT), base)
