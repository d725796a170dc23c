"""Reading pictures back, the way an eye would: by colour and position."""

import io

from PIL import Image, ImageChops

from renderer.parts.end_bar import END_BAR_HEIGHT
from renderer.parts.layout import HEIGHT


def opened(encoded):
    return Image.open(io.BytesIO(encoded)).convert("RGB")


def above_end_bar(encoded):
    picture = opened(encoded)
    return picture.crop((0, 0, picture.width, HEIGHT - END_BAR_HEIGHT))


def coloured(picture, colour):
    """A mask of the pixels that have this colour."""
    difference = ImageChops.difference(picture, Image.new("RGB", picture.size, colour))
    red, green, blue = difference.split()
    largest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return largest.point(lambda value: 255 if value <= 4 else 0)


def area(picture, colour):
    return coloured(picture, colour).histogram()[255]


def middle(picture, colour):
    """The middle of a colour's bounding box, as x + yj with y up like the scenes'."""
    left, top, right, bottom = coloured(picture, colour).getbbox()
    return complex(left + right, -(top + bottom)) / 2


def changed(one, other):
    """The box around the pixels that differ, or None."""
    return ImageChops.difference(one, other).getbbox()
