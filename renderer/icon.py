"""The bot's icon: three tiles in a ring, which still shows whole when it is cut to a circle."""

from renderer.parts.chain import draw_tiles
from renderer.parts.felt import felt
from renderer.scene import RIGHT
from renderer.surface.camera import Camera
from renderer.surface.geometry import Arc

_SIZE = 512
_ZOOM = 140


def draw_icon() -> bytes:
    ring = [Arc(0, 90, RIGHT, 1, 3)]
    for number in (5, 1):
        ring.append(ring[-1].then(RIGHT, number))
    canvas = felt(_SIZE, _SIZE)
    draw_tiles(canvas, Camera.on(0, _ZOOM, canvas.box), ring)
    return canvas.png()
