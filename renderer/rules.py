"""The explainer: how tiles bend, and that they must match and fit."""

from renderer.parts import cards, ghosts, markers
from renderer.parts.chain import draw_tiles
from renderer.parts.felt import felt
from renderer.parts.layout import GAP, WIDTH
from renderer.parts.widgets import text
from renderer.scene import LEFT, RIGHT, RulesScene
from renderer.surface import theme
from renderer.surface.art import Art
from renderer.surface.camera import Camera
from renderer.surface.canvas import Canvas
from renderer.surface.geometry import SWEEP, Arc, Box

_HEIGHT = 900
_ZOOM = 64
_CAPTION_HEIGHT = 58
_UP = 90


def rules_picture(scene: RulesScene) -> Canvas:
    canvas = Canvas.filled(WIDTH, _HEIGHT, theme.NIGHT)
    canvas.draw(text(scene.bend_title, 44), WIDTH / 2 + 40j)
    down, double, up = Box(GAP, 80, WIDTH - 2 * GAP, 390).grid(3, 1, GAP)
    _draw_bend(canvas, down, *scene.down, far=1, bends=(LEFT,))
    _draw_bend(canvas, double, *scene.double, far=4, bends=(LEFT, RIGHT))
    _draw_bend(canvas, up, *scene.up, far=6, bends=(RIGHT,))

    canvas.draw(text(scene.fit_title, 44), WIDTH / 2 + 512j)
    fitting, colliding = Box(GAP, 552, WIDTH - 2 * GAP, 340).grid(2, 1, GAP)
    _draw_fit(canvas, fitting, scene.fitting, LEFT, far=1)
    _draw_fit(canvas, colliding, scene.colliding, RIGHT, far=6)
    return canvas


def _draw_bend(
    canvas: Canvas, area: Box, title: str, caption: str, far: int, bends: tuple[int, ...]
) -> None:
    """The chain arrives heading up the page, so that its left and right are the reader's."""
    box = area._replace(height=area.height - _CAPTION_HEIGHT)
    window = cards.card_window(box)
    camera = Camera.on(-0.38j, _ZOOM, window)
    behind = Arc.leaving(0, _UP + 180, LEFT, near=4, far=2)
    *others, laid = (Arc.leaving(0, _UP, bend, near=4, far=far) for bend in bends)
    view = felt(*window.size)
    for other in others:
        view.draw(ghosts.place(other.facing, _ZOOM), camera.pixel(other.centre))
    draw_tiles(view, camera, [behind], golden=[laid])
    arrows = Art(Box.around([0], 3 * _ZOOM))
    for arc in (*others, laid):
        start = 66 if others else 30
        markers.add_arrow(arrows, arc, _ZOOM, start=start, finish=100, radius=1.86)
    view.draw(arrows.translucent(), camera.origin)
    cards.draw_card(canvas, box, view, title, theme.LIT_PLATE)
    canvas.draw(
        text(caption, 36, theme.GOLD, room=box.width - 8), complex(box.centre.real, box.bottom + 26)
    )


def _draw_fit(canvas: Canvas, box: Box, title: str, bend: int, far: int) -> None:
    """The chain curls round on itself, so that a third right bend would run into it."""
    chain = [Arc.leaving(0, 60, RIGHT, near=5, far=6)]
    for turn, number in ((LEFT, 2), (RIGHT, 3), (RIGHT, 4)):
        chain.append(chain[-1].then(turn, number))
    tried = chain[-1].then(bend, far)
    window = cards.card_window(box)
    camera = Camera.on(chain[1].point(SWEEP) - 0.4 + 0.85j, 56, window)
    view = felt(*window.size)
    draw_tiles(view, camera, chain)
    if bend == LEFT:
        ghosts.draw_ghost(view, camera, tried)
    else:
        ghosts.draw_misfit(view, camera, tried, collides=True)
    cards.draw_card(canvas, box, view, title, theme.ENDS["B"] if bend == LEFT else theme.RED)
