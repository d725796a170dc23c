"""Pictures are put together from parts, and must come out as if drawn whole."""

import io
import random
import struct
import zlib

import pytest
from PIL import Image

from bench.drawing_cases import played
from bot.engine.views import public_view, seat_view
from bot.i18n.translator import ENGLISH
from bot.wording import scenes
from renderer.parts import cards, widgets
from renderer.pictures import draw_hand, draw_table
from renderer.surface import png, theme
from renderer.surface.cache import BANDS
from renderer.surface.canvas import Canvas, Panel


def compressed_rows(encoded):
    at, found = 8, b""
    while at < len(encoded):
        length, kind = struct.unpack_from(">I4s", encoded, at)
        found += encoded[at + 8 : at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    return found


def indices(encoded):
    return Image.open(io.BytesIO(encoded)).tobytes()


@pytest.mark.parametrize("heights", [[1], [300], [1, 1], [200, 1, 77, 500]])
def test_stacked_bands_are_one_valid_png(heights):
    dice, width = random.Random(0), 333
    images = [Image.frombytes("P", (width, h), dice.randbytes(width * h)) for h in heights]
    encoded = png.stack([png.band(image) for image in images])

    Image.open(io.BytesIO(encoded)).verify()
    assert indices(encoded) == b"".join(image.tobytes() for image in images)
    # Pillow stops at the last row. zlib goes on to the checksum, as a browser may.
    assert len(zlib.decompress(compressed_rows(encoded))) == (width + 1) * sum(heights)


def test_a_kept_band_never_shows_another_seat_or_position():
    draws = []
    for match in list(played(3, players=3))[:25]:
        if not match.round.outcome:
            draws.append((draw_table, scenes.table(ENGLISH, public_view(match))))
            draws += [(draw_hand, scenes.hand(ENGLISH, seat_view(match, at))) for at in range(3)]
    shared = [indices(draw(scene)) for draw, scene in draws]
    assert BANDS.currsize > 0

    for (draw, scene), picture in zip(draws, shared, strict=True):
        BANDS.clear()
        assert indices(draw(scene)) == picture


@pytest.mark.parametrize(
    "make",
    [
        lambda: cards._frame.__wrapped__(264, 301, theme.LIT_PLATE),
        lambda: widgets._plate.__wrapped__(984, 131, theme.PLATE, None),
        lambda: widgets._plate.__wrapped__(212, 78, theme.LIT_PLATE, theme.GOLD),
        lambda: widgets._plate.__wrapped__(120, 20, theme.WHITE, None),
    ],
)
def test_a_panel_looks_like_the_sprite_it_was_cut_from(make, monkeypatch):
    in_parts, whole = (Canvas.filled(1000, 320, theme.RED) for _ in range(2))
    make().draw(in_parts, 5 + 7j)
    monkeypatch.setattr(Panel, "of", lambda sprite, *_: sprite)
    whole.draw(make(), 5 + 7j)
    assert in_parts.image.tobytes() == whole.image.tobytes()
