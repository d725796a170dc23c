"""The fast half of drawing: ready-made sprites pasted onto a palette image."""

from typing import NamedTuple, Self

from PIL import Image

from renderer import palette, png
from renderer.geometry import Box
from renderer.theme import Colour


class Sprite(NamedTuple):
    """`pixels` are palette indices, or RGBA to be blended. `offset` leads to their top left."""

    pixels: Image.Image
    mask: Image.Image | None = None
    offset: complex = 0

    @property
    def nbytes(self) -> int:
        images = [self.pixels] if self.mask is None else [self.pixels, self.mask]
        # Pillow keeps a pointer to every row.
        return sum((len(each.getbands()) * each.width + 8) * each.height for each in images)

    @property
    def width(self) -> int:
        return self.pixels.width


class Canvas:
    def __init__(self, indices: Image.Image) -> None:
        self.image = palette.attach(indices)

    @classmethod
    def filled(cls, width: int, height: int, colour: Colour) -> Self:
        return cls(Image.new("P", (width, height), palette.COLOURS.index(colour)))

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.image.size)

    def fill(self, box: Box, colour: Colour) -> None:
        self.image.paste(palette.COLOURS.index(colour), (box.left, box.top, box.right, box.bottom))

    def draw(self, sprite: Sprite, at: complex) -> None:
        pixels, mask, offset = sprite
        left, top = round(at.real) + int(offset.real), round(at.imag) + int(offset.imag)
        # Pillow's own checks around each of these calls take longer than the call.
        sheet, source = self.image.im, pixels.im
        width, height = source.size
        region = (left, top, left + width, top + height)
        if source.mode == "RGBA":
            behind = self.image.crop(region).convert("RGB")
            behind.im.paste(source, (0, 0, width, height), source)
            source = palette.nearest(behind).im
        if mask is None:
            sheet.paste(source, region)
        else:
            sheet.paste(source, region, mask.im)

    def insert(self, other: "Canvas", at: complex) -> None:
        self.draw(Sprite(other.image), at)

    def png(self) -> bytes:
        return png.encode(self.image)
