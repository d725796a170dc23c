"""Cut the bundled fonts down to the characters that pictures can show."""

import argparse
import string
from pathlib import Path

from fontTools import subset  # type: ignore[import-untyped]

from bot.i18n.catalogues import FOLDER

FONTS = Path(__file__).parents[1] / "renderer" / "fonts"
# What the renderer and Babel's dates and numbers add to the catalogues' words.
ALWAYS = string.printable + "\xa0\xb7\xd7\u2212\u2026\u5e74\u6708\u65e5"
# Babel's month names are in no catalogue, so the Latin and Cyrillic alphabets are kept whole.
ALPHABETS = "".join(map(chr, [*range(0xA1, 0x180), *range(0x400, 0x460), *range(0x2010, 0x2020)]))


def cut(source: Path, characters: str) -> None:
    # Pillow's basic layout uses none of OpenType's features.
    options = subset.Options(layout_features=[], hinting=False, notdef_outline=True)
    options.name_IDs = ["*"]
    font = subset.load_font(source, options)
    cutter = subset.Subsetter(options)
    cutter.populate(text=characters)
    cutter.subset(font)
    subset.save_font(font, FONTS / source.name, options)
    print(f"{source.name}: {(FONTS / source.name).stat().st_size // 1024} KiB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.cut_fonts", description=__doc__)
    parser.add_argument(
        "originals",
        nargs="?",
        type=Path,
        default=Path("/usr/share/fonts"),
        help="a folder with the whole fonts, such as Debian's fonts-manrope and fonts-mplus",
    )
    originals = parser.parse_args().originals
    used = ALWAYS + "".join(file.read_text(encoding="utf-8") for file in FOLDER.glob("*.po"))
    for bundled in sorted(FONTS.glob("*.[ot]tf")):
        if not (source := next(originals.rglob(bundled.name), None)):
            parser.error(f"{bundled.name} is not under {originals}")
        cut(source, used + ALPHABETS if bundled.name.startswith("Manrope") else used)


if __name__ == "__main__":
    main()
