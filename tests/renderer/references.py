"""The reference pictures. `python -m tests.renderer.references` draws them anew."""

from pathlib import Path

from PIL import ImageChops, ImageFilter, ImageStat

from bench.drawing_cases import hard_cases

FOLDER = Path(__file__).parent / "reference"
NAMES = ("dead-end", "ring", "wide", "hand", "puzzle", "round-end", "rules", "chart-30")


def look_alike(one, other):
    """Blurring forgives an edge that moved by a pixel, but not a pip, a digit or a colour."""
    if one.size != other.size:
        return False
    blur = ImageFilter.GaussianBlur(3)
    difference = ImageStat.Stat(ImageChops.difference(one.filter(blur), other.filter(blur)))
    return max(high for _, high in difference.extrema) <= 48 and max(difference.mean) <= 1


if __name__ == "__main__":
    cases = hard_cases()
    for name in NAMES:
        (FOLDER / f"{name}.png").write_bytes(cases[name]())
