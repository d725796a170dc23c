"""The cloth that the tiles lie on."""

import math
import random

from PIL import Image

from renderer.cache import cached
from renderer.canvas import Canvas, Sprite

# The grain repeats along each row and the light changes only from row to row. PNG then stores a
# row as one short run and its repeats; a round pool of light would double the size of a board.
_GRAIN_PERIOD = 41
_GRAIN = (-2, -1, 0, 1, 2)
_EDGE_LEVEL, _MIDDLE_LEVEL = 38, 52
_RAIL_SHADOW_DEPTH, _RAIL_SHADOW_HEIGHT = 20, 7


def felt(width: int, height: int) -> Canvas:
    return Canvas(_cloth(width, height).pixels.copy())


@cached
def _cloth(width: int, height: int) -> Sprite:
    fibres = random.Random(0)
    rows = []
    for y in range(height):
        light = _EDGE_LEVEL + (_MIDDLE_LEVEL - _EDGE_LEVEL) * math.sin(math.pi * y / height)
        light -= _RAIL_SHADOW_DEPTH * math.exp(-y / _RAIL_SHADOW_HEIGHT)
        # Rounding at random turns the steps between levels into more grain.
        run = bytes(
            int(light + grain + fibres.random())
            for grain in fibres.choices(_GRAIN, k=_GRAIN_PERIOD)
        )
        rows.append((run * (width // _GRAIN_PERIOD + 1))[:width])
    return Sprite(Image.frombytes("P", (width, height), b"".join(rows)))
