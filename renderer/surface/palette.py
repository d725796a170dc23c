"""The 256 colours that all pictures share.

One byte a pixel is what makes a picture quick to encode. Edges stay smooth because the palette
is made of ramps between the colours that meet.

The first entries are the felt, evenly from dark to light. There an index is a brightness, so
blending indices blends colours, and soft shadows need no conversion.
"""

import threading
from collections.abc import Iterator
from typing import Any

from PIL import Image

from renderer.surface import theme
from renderer.surface.theme import Colour, mix

FELT_LEVELS = 72


def _ramps() -> Iterator[tuple[Colour, Colour, int]]:
    yield theme.DARKEST_FELT, theme.LIGHTEST_FELT, FELT_LEVELS - 1
    yield theme.NIGHT, theme.WHITE, 14
    yield theme.LIGHTEST_FELT, theme.WHITE, 10
    yield theme.IVORY, theme.TILE_SIDE, 5
    yield theme.TILE_SIDE, theme.SHADOWED_FELT, 7
    yield theme.GOLD, theme.NIGHT, 9
    yield theme.GOLD, theme.FELT, 5
    yield theme.RED, theme.FELT, 4
    for colour in (*theme.ENDS.values(), theme.RED):
        yield colour, theme.WHITE, 6
    for colour in (*theme.ENDS.values(), theme.RED, theme.PURPLE):
        yield colour, theme.NIGHT, 5
    for colour in theme.PIPS.values():
        yield colour, theme.IVORY, 6
        yield colour, theme.DIMMED_IVORY, 3
        yield colour, theme.GHOST, 3


COLOURS = tuple(
    dict.fromkeys(
        mix(start, finish, step / steps)
        for start, finish, steps in _ramps()
        for step in range(steps + 1)
    )
)
CHANNELS = bytes(channel for colour in COLOURS for channel in colour)


def attach(indices: Image.Image) -> Image.Image:
    """Make an image of indices show their colours."""
    indices.putpalette(CHANNELS)
    # Until then, Pillow's core does not have the palette.
    indices.load()
    return indices


# Pillow keeps its table of nearest colours in this image and fills it in as it goes.
_reference = attach(Image.new("P", (1, 1)))
_reference_lock = threading.Lock()


def nearest(image: Image.Image) -> Image.Image:
    """An RGB image in the nearest colours of the palette."""
    with _reference_lock:
        return image.quantize(palette=_reference, dither=Image.Dither.NONE)


def nearest_core(image: Any) -> Any:  # noqa: ANN401
    """As `nearest`, on Pillow's core images: every picture does this a dozen times."""
    with _reference_lock:
        return image.convert("P", Image.Dither.NONE, _reference.im)
