"""Cards: small titled windows onto the table, for an end or for a move."""

from renderer.parts import ghosts, markers
from renderer.parts.chain import draw_tiles
from renderer.parts.felt import felt
from renderer.parts.widgets import text
from renderer.scene import Ghost, OpenEnd
from renderer.surface import shapes, theme
from renderer.surface.art import Art
from renderer.surface.cache import cached
from renderer.surface.camera import ZOOMS, Camera
from renderer.surface.canvas import Canvas, Panel, Sprite
from renderer.surface.geometry import SWEEP, Arc, Box, direction, joint
from renderer.surface.theme import Colour

_TITLE_HEIGHT = 42
_NOTE_HEIGHT = 32
_BORDER = 3
_CORNER = 14
_ZOOMS = ZOOMS[:4]
# A ghost or a marker, with the half tile that it joins, fits in a square of this many units.
_SPAN = 3.15


def draw_close_up(canvas: Canvas, box: Box, chain: list[Arc], end: OpenEnd) -> None:
    window = card_window(box)
    focus = joint(end.spot) + 0.1 * direction(60 * end.spot.heading)
    camera = Camera.on(focus, _zoom(window), window)
    view = felt(*window.size)
    draw_tiles(view, camera, chain)
    markers.draw_ends(view, camera, [end])
    draw_card(canvas, box, view, end.title, theme.ENDS[end.label])


def draw_move(canvas: Canvas, box: Box, chain: list[Arc], ghost: Ghost) -> None:
    """A move that fits is titled like its button. One that does not says why."""
    note = ghost.note
    window = card_window(box, has_note=note is not None)
    arc = Arc.of(ghost.piece)
    # Lean towards what matters: the number matched, or the far joint where the chain is met.
    leaning = arc.point(0) if note is None else (arc.point(0) + arc.point(SWEEP)) / 2
    camera = Camera.on(0.78 * arc.point(SWEEP / 2, 0.85) + 0.22 * leaning, _zoom(window), window)
    view = felt(*window.size)
    draw_tiles(view, camera, chain)
    if ghost.fits:
        ghosts.draw_ghost(view, camera, arc)
    else:
        ghosts.draw_misfit(view, camera, arc, collides=not ghost.meets_other_end)
    colour = theme.ENDS[ghost.end] if ghost.fits else theme.LIT_PLATE
    draw_card(canvas, box, view, ghost.label, colour)
    if note:
        ink, paper = (theme.NIGHT, theme.GOLD) if ghost.fits else (theme.WHITE, theme.RED)
        canvas.draw(_note_band(box.width, paper), complex(box.left, window.bottom))
        middle = complex(box.centre.real, window.bottom + _NOTE_HEIGHT // 2 - 1)
        canvas.draw(text(note, 26, ink, paper, room=box.width - 14), middle)


def card_window(box: Box, *, has_note: bool = False) -> Box:
    height = box.height - _TITLE_HEIGHT - (_NOTE_HEIGHT if has_note else 0)
    return Box(box.left, box.top + _TITLE_HEIGHT, box.width, height)


def draw_card(canvas: Canvas, box: Box, view: Canvas, title: str, colour: Colour) -> None:
    canvas.insert(view, card_window(box).corner)
    _frame(box.width, box.height, colour).draw(canvas, box.corner)
    middle = complex(box.centre.real, box.top + _TITLE_HEIGHT // 2)
    canvas.draw(text(title, 32, theme.WHITE, colour, room=box.width - 14), middle)


def _zoom(window: Box) -> int:
    return next((zoom for zoom in _ZOOMS if zoom * _SPAN <= min(window.size)), _ZOOMS[-1])


@cached
def _frame(width: int, height: int, colour: Colour) -> Panel:
    box = Box(0, 0, width, height)
    opening = shapes.rounded(box.inset(_BORDER), _CORNER - _BORDER)
    title = Box(0, 0, width, _TITLE_HEIGHT)
    art = Art(box)
    art.fill(theme.NIGHT, shapes.rounded(box, 0), without=shapes.rounded(box.inset(1), _CORNER))
    art.fill(colour, shapes.rounded(box, _CORNER), without=opening)
    art.fill(colour, shapes.rounded(title, 0), within=shapes.rounded(box, _CORNER))
    return Panel.of(art.over(theme.FELT), _TITLE_HEIGHT + 1, _CORNER + 1)


@cached
def _note_band(width: int, paper: Colour) -> Sprite:
    band = Box(0, 0, width, _NOTE_HEIGHT)
    card = Box(0, -_CORNER, width, _NOTE_HEIGHT + _CORNER)
    art = Art(band)
    art.fill(theme.NIGHT, shapes.rounded(band, 0))
    art.fill(paper, shapes.rounded(card, _CORNER))
    return art.over(theme.NIGHT)
