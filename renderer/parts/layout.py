"""How the felt and the cards share the middle of a picture."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from renderer.surface.camera import Camera, Extent
from renderer.surface.geometry import Box

WIDTH = 1000
HEIGHT = 750
GAP = 8

# Below this zoom pips cannot be counted on a phone, so the ends get close-ups.
READABLE_ZOOM = 42
# A picture grows taller rather than go below these. A hand is tall already, so it waits longer.
_TALL_TABLE_ZOOM, _TALL_HAND_ZOOM = 32, 24
_EXTRA_HEIGHT = 234

_MOST_CARDS_BESIDE = 6
_MOST_CARDS_IN_A_ROW = 6
_ONE_COLUMN, _TWO_COLUMNS = 264, 392
_LOWEST_CARD_IN_A_COLUMN = 190
_ROW_HEIGHTS = (228, 188, 160)
_LOWEST_FELT = 358


class Layout(NamedTuple):
    felt: Box
    cards: Sequence[Box]
    camera: Camera

    @property
    def bottom(self) -> int:
        return max(box.bottom for box in (self.felt, *self.cards))


Split = tuple[Box, Sequence[Box]]


def without_cards(extent: Extent, area: Box) -> Layout:
    return _best(extent, [(area, ())], [(_taller(area), ())], _TALL_TABLE_ZOOM)


def for_ends(extent: Extent, area: Box, ends: int) -> Layout:
    """All felt while the chain is readable, and after that a close-up of each end."""
    if not ends or extent.zoom_in(area) >= READABLE_ZOOM:
        return without_cards(extent, area)
    return _best(extent, _splits(area, ends), _splits(_taller(area), ends), _TALL_TABLE_ZOOM)


def for_moves(extent: Extent, area: Box, moves: int) -> Layout:
    return _best(extent, _splits(area, moves), _splits(_taller(area), moves), _TALL_HAND_ZOOM)


def _best(extent: Extent, usual: list[Split], tall: list[Split], wanted_zoom: int) -> Layout:
    """The first split that shows the chain largest, tall only if it has to be."""

    def zoom_of(split: Split) -> int:
        return extent.zoom_in(split[0])

    def tall_zoom_of(split: Split) -> int:
        # Capped, or growing taller could zoom back in on a chain that has grown.
        return min(zoom_of(split), wanted_zoom)

    split = max(usual, key=zoom_of)
    zoom = zoom_of(split)
    if zoom < wanted_zoom:
        split = max([split, *tall], key=tall_zoom_of)
        zoom = tall_zoom_of(split)
    felt, cards = split
    return Layout(felt, cards, Camera.on(extent.middle, zoom, felt))


def _taller(area: Box) -> Box:
    return area._replace(height=area.height + _EXTRA_HEIGHT)


@lru_cache(maxsize=256)
def _splits(area: Box, count: int) -> list[Split]:
    """Cards go beside a tall chain or below a wide one. Many only fit below."""
    below = _below(area, count)
    return [_beside(area, count), below] if count <= _MOST_CARDS_BESIDE else [below]


def _beside(area: Box, count: int) -> Split:
    if area.height >= count * _LOWEST_CARD_IN_A_COLUMN:
        rows, width = count, _ONE_COLUMN
    else:
        rows, width = math.ceil(count / 2), _TWO_COLUMNS
    felt = area._replace(width=area.width - width - 2 * GAP)
    return felt, _fill(Box(felt.right + GAP, area.top, width, area.height), count, rows)


def _below(area: Box, count: int) -> Split:
    rows = math.ceil(count / _MOST_CARDS_IN_A_ROW)
    height = rows * _ROW_HEIGHTS[min(rows, len(_ROW_HEIGHTS)) - 1]
    felt = area._replace(height=max(area.height - height, _LOWEST_FELT))
    return felt, _fill(Box(GAP, felt.bottom + GAP, area.width - 2 * GAP, height - GAP), count, rows)


def _fill(block: Box, count: int, rows: int) -> list[Box]:
    """Share a block out with no holes: a row with fewer cards has wider ones."""
    fewest, spare = divmod(count, rows)
    return [
        card
        for number, row in enumerate(block.grid(1, rows, GAP))
        for card in row.grid(fewest + (number < spare), 1, GAP)
    ]
