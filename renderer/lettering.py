"""The bundled fonts. `python -m bench.cut_fonts` cuts them to what the catalogues use."""

import io
import re
from importlib import resources

from PIL import ImageFont

_ALPHABETS, _JAPANESE = "Manrope-ExtraBold.ttf", "Mplus2-ExtraBold.otf"
# A label with any of these is written wholly in the Japanese font, which has Latin letters too.
_JAPANESE_LETTER = re.compile("[\u3000-\u9fff\uff00-\uffef]")

_FILES = {
    name: (resources.files("renderer") / "fonts" / name).read_bytes()
    for name in (_ALPHABETS, _JAPANESE)
}


def font(size: int, words: str = "") -> ImageFont.FreeTypeFont:
    file = _FILES[_JAPANESE if _JAPANESE_LETTER.search(words) else _ALPHABETS]
    # The basic layout is the one that every build of Pillow has.
    return ImageFont.truetype(io.BytesIO(file), size, layout_engine=ImageFont.Layout.BASIC)
