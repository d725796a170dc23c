import io
from itertools import pairwise

from PIL import Image

from renderer.parts.felt import felt
from renderer.surface import palette, png


def test_the_palette_fits_in_a_byte():
    assert len(palette.COLOURS) <= 256


def test_the_felt_has_no_bands():
    """Seen from a little way off, no strip of cloth is visibly lighter than the next."""
    cloth = felt(40, 600).image.convert("RGB").reduce((40, 4))
    greens = list(cloth.getchannel("G").tobytes())[8:]
    assert max(greens) - min(greens) > 15
    assert max(abs(a - b) for a, b in pairwise(greens)) <= 1


def test_pillow_reads_back_every_colour_of_a_png():
    count = len(palette.COLOURS)
    image = Image.frombytes("P", (count, 3), bytes(range(count)) * 3)
    encoded = png.encode(image)
    Image.open(io.BytesIO(encoded)).verify()
    assert Image.open(io.BytesIO(encoded)).convert("RGB").tobytes() == palette.CHANNELS * 3
