"""Draw the hard cases, and sheets that show them as wide as a phone does."""

import argparse
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from bench.drawing_cases import hard_cases
from renderer.surface.lettering import font

PHONE_WIDTH = 400
COLUMNS = 4
GAP = 16
CAPTION_HEIGHT = 26
DARK, LIGHT = "#313338", "#ffffff"

Matrix = Sequence[Sequence[float]]

NORMAL_SIGHT = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
# The three colour-blind matrices are Machado, Oliveira and Fernandes's (2009), at full severity.
SHEETS: dict[str, tuple[str, Matrix]] = {
    "dark": (DARK, NORMAL_SIGHT),
    "light": (LIGHT, NORMAL_SIGHT),
    "protanopia": (DARK, ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052))),
    "deuteranopia": (DARK, ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969))),
    "tritanopia": (DARK, ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304))),
    "no-colour": (DARK, ((0.213, 0.715, 0.072),) * 3),
}


def as_seen(picture: Image.Image, sight: Matrix) -> Image.Image:
    """The picture on a phone, through a matrix that works on linear light."""
    indexed = picture.convert("RGB").quantize(256)
    linear = [(value / 255) ** 2.2 for value in indexed.getpalette() or ()]
    seen = (
        sum(weight * light for weight, light in zip(row, linear[start : start + 3], strict=True))
        for start in range(0, len(linear), 3)
        for row in sight
    )
    indexed.putpalette([round(255 * min(max(light, 0), 1) ** (1 / 2.2)) for light in seen])
    size = (PHONE_WIDTH, picture.height * PHONE_WIDTH // picture.width)
    return indexed.convert("RGB").resize(size, Image.Resampling.LANCZOS)


def sheet(pictures: Mapping[str, Image.Image], background: str, sight: Matrix) -> Image.Image:
    heights = [GAP] * COLUMNS
    placed = []
    for name, picture in pictures.items():
        small = as_seen(picture, sight)
        column = heights.index(min(heights))
        placed.append((name, small, GAP + column * (PHONE_WIDTH + GAP), heights[column]))
        heights[column] += CAPTION_HEIGHT + small.height + GAP
    page = Image.new("RGB", (GAP + COLUMNS * (PHONE_WIDTH + GAP), max(heights)), background)
    for name, small, left, top in placed:
        ImageDraw.Draw(page).text((left, top), name, "#888888", font(16))
        page.paste(small, (left, top + CAPTION_HEIGHT))
    return page


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.contact_sheet", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder to write to")
    out: Path = parser.parse_args().out
    out.mkdir(parents=True, exist_ok=True)
    pictures: dict[str, Image.Image] = {}
    for name, draw in hard_cases().items():
        encoded = draw()
        picture = pictures[name] = Image.open(io.BytesIO(encoded))
        (out / f"{name}.{picture.format}".lower()).write_bytes(encoded)
        picture.seek(getattr(picture, "n_frames", 1) * 2 // 3)
    for name, (background, sight) in SHEETS.items():
        sheet(pictures, background, sight).save(out / f"sheet-{name}.png")
    print(f"Wrote {len(pictures)} pictures and {len(SHEETS)} sheets to {out}")


if __name__ == "__main__":
    main()
