"""Watches labels being drawn, and judges them by the pixels alone."""

from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from PIL import Image, ImageChops

from bot.i18n.translator import Translator
from renderer.parts import widgets
from renderer.surface import palette
from renderer.surface.art import Art
from renderer.surface.cache import CACHE
from renderer.surface.canvas import Canvas
from renderer.surface.lettering import font

# Of 1000 pixels. Any smaller cannot be read on a phone.
SMALLEST = 19


class Asking(Translator):
    """Notes what it answers, by the English."""

    def __init__(self, tr):
        vars(self).update(vars(tr), answers={})

    def __call__(self, message, /, **values):
        self.answers[message] = super().__call__(message, **values)
        return self.answers[message]

    def plural(self, one, /, *rest, **values):
        self.answers[one] = super().plural(one, *rest, **values)
        return self.answers[one]


@cache
def lacking_glyphs(words):
    face = font(20, words)
    box = bytes(face.getmask("\uffff"))
    return {letter for letter in words if letter.strip() and bytes(face.getmask(letter)) == box}


def differs(one, other, mask):
    indices = (Image.frombytes("L", each.size, each.tobytes()) for each in (one, other))
    difference = ImageChops.difference(*indices)
    return ImageChops.darker(difference, mask.convert("L")).getbbox() is not None


@contextmanager
def label_faults(drawn=None):
    """Gives a set that, afterwards, says what was wrong with the labels drawn meanwhile.

    Their words are added to the list `drawn`.
    """
    faults, written, labels, placed = set(), {}, {}, []
    write, over, draw = Art.write, Art.over, Canvas.draw

    def watched_write(art, colour, words, size, at=0):
        if drawn is not None:
            drawn.append(words)
        if lacking := lacking_glyphs(words):
            faults.add(f"{words!r} needs the glyphs {sorted(lacking)}")
        # A lone letter or figure is a badge, which lies where it will.
        if len(words) > 2 or not words.isascii():
            written[art] = words
            if size < SMALLEST:
                faults.add(f"{words!r} is too long: it shrinks to {size} pixels, under {SMALLEST}")
        write(art, colour, words, size, at)

    def watched_over(art, backdrop):
        sprite = over(art, backdrop)
        if art in written:
            labels[id(sprite)] = sprite, written.pop(art), backdrop
        return sprite

    def watched_draw(canvas, sprite, at):
        if id(sprite) in labels:
            _, words, backdrop = labels[id(sprite)]
            left, top = round(at.real) + sprite.offset.real, round(at.imag) + sprite.offset.imag
            region = (left, top, left + sprite.width, top + sprite.pixels.height)
            bare = (
                Canvas.filled(*sprite.pixels.size, backdrop).image,
                palette.nearest(Image.new("RGB", sprite.pixels.size, backdrop)),
            )
            under = canvas.image.crop(region)
            is_inside = left >= 0 and region[2] <= canvas.image.width
            if not is_inside or all(differs(under, each, sprite.mask) for each in bare):
                faults.add(f"{words!r} leaves its box")
            placed.append((canvas, region, sprite, words))
        draw(canvas, sprite, at)

    for key in [key for key in CACHE if key[0] is widgets.text.__wrapped__]:
        del CACHE[key]
    with (
        patch.multiple(Art, write=watched_write, over=watched_over),
        patch.object(Canvas, "draw", watched_draw),
    ):
        yield faults
    for canvas, region, sprite, words in placed:
        if differs(canvas.image.crop(region), sprite.pixels, sprite.mask):
            faults.add(f"{words!r} is drawn over")
