"""The slow half of drawing: smooth shapes and letters in full colour, made into sprites."""

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from renderer.surface import palette
from renderer.surface.canvas import Sprite
from renderer.surface.geometry import Box
from renderer.surface.lettering import font
from renderer.surface.shapes import Path
from renderer.surface.theme import Colour

_SUPERSAMPLING = 4
_CAPITAL_HEIGHT = 0.72
# Fainter pixels than this are left out of a sprite.
_VISIBLE = [0] * 10 + [255] * 246
# Finer steps of opacity than these look the same, and make every file larger.
_EDGE_STEPS, _BLUR_STEPS = 8, 24


class Art:
    """A transparent sheet that covers `box`. The point 0 becomes the sprite's anchor."""

    def __init__(self, box: Box) -> None:
        self._box = box
        self._image = Image.new("RGBA", box.size)

    def fill(
        self,
        colour: Colour,
        *outlines: Path,
        within: Path | None = None,
        without: Path | None = None,
        opacity: float = 1,
        blur: float = 0,
    ) -> None:
        cover = self._cover(*outlines)
        if within:
            cover = ImageChops.darker(cover, self._cover(within))
        if without:
            cover = ImageChops.subtract(cover, self._cover(without))
        cover = cover.reduce(_SUPERSAMPLING)
        if blur:
            cover = cover.filter(ImageFilter.GaussianBlur(blur))
        self._paint(colour, cover, opacity, _BLUR_STEPS if blur else _EDGE_STEPS)

    def stroke(self, colour: Colour, *lines: Path, width: float) -> None:
        cover = self._cover()
        pen = ImageDraw.Draw(cover)
        thickness = round(width * _SUPERSAMPLING)
        for line in lines:
            points = self._enlarged(line)
            pen.line(points, 255, thickness)
            for point in points:
                pen.circle(point, (thickness - 1) / 2, 255)
        self._paint(colour, cover.reduce(_SUPERSAMPLING))

    def write(self, colour: Colour, words: str, size: int, at: complex = 0) -> None:
        """Centre the words on a point, by the height of their capitals."""
        cover = self._cover()
        (baseline,) = self._enlarged([at + 0.5j * _CAPITAL_HEIGHT * size])
        ImageDraw.Draw(cover).text(baseline, words, 255, font(size * _SUPERSAMPLING, words), "ms")
        self._paint(colour, cover.reduce(_SUPERSAMPLING))

    def over(self, backdrop: Colour) -> Sprite:
        """The quickest sprite, for a known backdrop: its soft edges are mixed in advance."""
        soft = self.translucent()
        flat = Image.new("RGB", soft.pixels.size, backdrop)
        flat.paste(soft.pixels, mask=soft.pixels)
        return Sprite(palette.nearest(flat), soft.mask, soft.offset)

    def translucent(self) -> Sprite:
        """A sprite that blends with whatever lies under it."""
        mask = self._image.getchannel("A").point(_VISIBLE, "1")
        used = mask.getbbox() or (0, 0, 1, 1)
        return Sprite(
            self._image.crop(used), mask.crop(used), self._box.corner + complex(*used[:2])
        )

    def on_felt(self, level: int) -> Sprite:
        """A shadow or a light that draws bare felt towards a level. It spoils anything else."""
        soft = self.translucent()
        shade = Image.new("P", soft.pixels.size, level)
        return Sprite(shade, soft.pixels.getchannel("A"), soft.offset)

    def _cover(self, *outlines: Path) -> Image.Image:
        cover = Image.new(
            "L", (self._box.width * _SUPERSAMPLING, self._box.height * _SUPERSAMPLING)
        )
        for outline in outlines:
            ImageDraw.Draw(cover).polygon(self._enlarged(outline), 255)
        return cover

    def _enlarged(self, path: Path) -> list[tuple[float, float]]:
        corner = self._box.corner
        points = ((point - corner) * _SUPERSAMPLING for point in path)
        return [(point.real, point.imag) for point in points]

    def _paint(
        self, colour: Colour, cover: Image.Image, opacity: float = 1, steps: int = _EDGE_STEPS
    ) -> None:
        stepped = (round(value * opacity * steps / 255) for value in range(256))
        layer = Image.new("RGBA", self._box.size, colour)
        layer.putalpha(cover.point([step * 255 // steps for step in stepped]))
        self._image.alpha_composite(layer)
