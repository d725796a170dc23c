"""The fast half of drawing: ready-made sprites pasted onto a palette image."""

import re
from typing import NamedTuple, Self

from PIL import Image

from renderer.surface import palette, png
from renderer.surface.geometry import Box
from renderer.surface.theme import Colour


class Sprite:
    """`pixels` are palette indices, or RGBA to be blended. `offset` leads to their top left."""

    def __init__(
        self, pixels: Image.Image, mask: Image.Image | None = None, offset: complex = 0
    ) -> None:
        self.pixels, self.mask, self.offset = pixels, mask, offset
        # Worked out once, as it is pasted thousands of times.
        left, top = int(offset.real), int(offset.imag)
        self.edges = left, top, left + pixels.width, top + pixels.height
        self.cores = pixels.im, mask.im if mask else None
        self.blends = pixels.mode == "RGBA"

    @property
    def nbytes(self) -> int:
        images = [self.pixels] if self.mask is None else [self.pixels, self.mask]
        # Pillow keeps a pointer to every row.
        return sum((len(each.getbands()) * each.width + 8) * each.height for each in images)

    @property
    def width(self) -> int:
        return self.pixels.width


class Panel(NamedTuple):
    """A large sprite in parts, as a mask costs time and memory even where it is all one value."""

    parts: tuple[Sprite, ...]

    @classmethod
    def of(cls, sprite: Sprite, top: int, bottom: int) -> Self:
        """All but so many rows at the top and the bottom must have the same outline."""
        pixels, offset = sprite.pixels, sprite.offset
        width, foot = pixels.width, pixels.height - bottom
        if sprite.mask is None or foot <= top:
            return cls((sprite,))
        parts = [
            Sprite(pixels.crop(rows), sprite.mask.crop(rows), offset + 1j * rows[1])
            for rows in ((0, 0, width, top), (0, foot, width, pixels.height))
        ]
        outline = sprite.mask.crop((0, top, width, top + 1)).convert("L").tobytes()
        for left, right in (run.span() for run in re.finditer(b"\xff+", outline)):
            solid = pixels.crop((left, top, right, foot))
            parts.append(Sprite(solid, None, offset + complex(left, top)))
        return cls(tuple(parts))

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self.parts)

    def draw(self, canvas: "Canvas", at: complex) -> None:
        for part in self.parts:
            canvas.draw(part, at)


class Canvas:
    def __init__(self, indices: Image.Image) -> None:
        self.image = palette.attach(indices)
        # Pillow's own checks around each call to its core take longer than the call.
        self._sheet = self.image.im

    @classmethod
    def filled(cls, width: int, height: int, colour: Colour) -> Self:
        return cls(Image.new("P", (width, height), palette.COLOURS.index(colour)))

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.image.size)

    def fill(self, box: Box, colour: Colour) -> None:
        self.image.paste(palette.COLOURS.index(colour), (box.left, box.top, box.right, box.bottom))

    def draw(self, sprite: Sprite, at: complex) -> None:
        x, y = round(at.real), round(at.imag)
        sheet, (source, mask), (left, top, right, bottom) = self._sheet, sprite.cores, sprite.edges
        region = (x + left, y + top, x + right, y + bottom)
        if sprite.blends:
            behind = sheet.crop(region).convert("RGB")
            behind.paste(source, (0, 0, *source.size), source)
            source = palette.nearest_core(behind)
        if mask is None:
            sheet.paste(source, region)
        else:
            sheet.paste(source, region, mask)

    def insert(self, other: "Canvas", at: complex) -> None:
        self.draw(Sprite(other.image), at)

    def png(self) -> bytes:
        return png.encode(self.image)
