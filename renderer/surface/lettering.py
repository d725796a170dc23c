"""The bundled fonts. `python -m bench.cut_fonts` cuts them to what the catalogues use."""

import io
import re
import unicodedata
from functools import lru_cache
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


@lru_cache(maxsize=1024)
def writable(name: str) -> str:
    """A name without its ornaments, or nothing if the fonts lack one of its letters."""
    name = unicodedata.normalize("NFKC", name)
    face = font(12, name)
    missing = bytes(face.getmask("\uffff"))
    lacking = {each for each in name if each.strip() and bytes(face.getmask(each)) == missing}
    kept = " ".join("".join(each for each in name if each not in lacking).split())
    is_whole = any(map(str.isalnum, kept)) and not any(map(str.isalnum, lacking))
    return kept if is_whole else ""


def shortened(words: str, size: int, room: int) -> str:
    face = font(size, words)
    cuts = (words[:end].rstrip() + "\u2026" for end in range(len(words) - 1, 0, -1))
    return next((each for each in (words, *cuts) if face.getlength(each) <= room), "\u2026")
