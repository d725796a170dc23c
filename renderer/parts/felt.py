"""The cloth that the tiles lie on."""

import math

from PIL import Image

from renderer.surface.cache import cached
from renderer.surface.canvas import Canvas, Sprite

# The weave repeats along each row and the light changes only from row to row, so PNG stores a row
# as four pixels and a repeat. Random grain or a round pool of light would add 15 to 20 KiB.
# The fractions dither the light, which would otherwise fall in bands.
_WEAVE = (
    (2.5, 1.25, -2.0, -0.25),
    (1.25, 0.5, -0.25, -1.0),
    (-2.0, -0.25, 2.5, 1.25),
    (-0.25, -1.0, 1.25, 0.5),
)
_EDGE_LEVEL, _MIDDLE_LEVEL = 38, 53
_RAIL_SHADOW_DEPTH, _RAIL_SHADOW_HEIGHT = 20, 7


def felt(width: int, height: int) -> Canvas:
    return Canvas(_cloth(width, height).pixels.copy())


@cached
def _cloth(width: int, height: int) -> Sprite:
    rows = []
    for y in range(height):
        light = _EDGE_LEVEL + (_MIDDLE_LEVEL - _EDGE_LEVEL) * math.sin(math.pi * y / height)
        light -= _RAIL_SHADOW_DEPTH * math.exp(-y / _RAIL_SHADOW_HEIGHT)
        run = bytes(int(light + thread) for thread in _WEAVE[y % len(_WEAVE)])
        rows.append((run * math.ceil(width / len(run)))[:width])
    return Sprite(Image.frombytes("P", (width, height), b"".join(rows)))
