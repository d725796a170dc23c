"""How the felt and the cards share the middle of a picture."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from renderer.camera import Extent
from renderer.geometry import Box

WIDTH = 1000
HEIGHT = 750
GAP = 8

# Below this zoom pips cannot be counted on a phone, so the ends get close-ups.
READABLE_ZOOM = 42
# Below these a picture grows taller for its chain. A hand is tall already, so it waits longer.
_TALL_TABLE_ZOOM, _TALL_HAND_ZOOM = 32, 24
_EXTRA_HEIGHT = 234
_MOST_CARDS_BESIDE = 6
_MOST_CARDS_IN_A_ROW = 6
_ROWS_HEIGHT = {1: 228, 2: 376}
_LOWEST_FELT = 358
_LOWEST_CARD = 190


class Layout(NamedTuple):
    felt: Box
    cards: Sequence[Box]
    bottom: int


def for_ends(extent: Extent, area: Box, ends: int) -> Layout:
    """All felt while the chain is readable, and after that a close-up of each end."""
    if not ends or extent.zoom_in(area) >= READABLE_ZOOM:
        return without_cards(extent, area)
    return _with_cards(extent, area, ends, _TALL_TABLE_ZOOM)


def without_cards(extent: Extent, area: Box) -> Layout:
    return _best(extent, [_whole(area)], [_whole(_taller(area))], _TALL_TABLE_ZOOM)


def for_moves(extent: Extent, area: Box, moves: int) -> Layout:
    if moves > _MOST_CARDS_BESIDE:
        return _below(area, moves)
    return _with_cards(extent, area, moves, _TALL_HAND_ZOOM)


def _with_cards(extent: Extent, area: Box, count: int, wanted_zoom: int) -> Layout:
    """Cards beside a tall chain or below a wide one, whichever shows the chain larger."""
    usual, tall = ([_beside(box, count), _below(box, count)] for box in (area, _taller(area)))
    return _best(extent, usual, tall, wanted_zoom)


def _best(extent: Extent, usual: list[Layout], tall: list[Layout], wanted_zoom: int) -> Layout:
    def zoom(layout: Layout) -> int:
        return extent.zoom_in(layout.felt)

    best = max(usual, key=zoom)
    return best if zoom(best) >= wanted_zoom else max([best, *tall], key=zoom)


def _whole(area: Box) -> Layout:
    return Layout(area, (), area.bottom)


def _taller(area: Box) -> Box:
    return area._replace(height=area.height + _EXTRA_HEIGHT)


def _beside(area: Box, count: int) -> Layout:
    columns, width = (1, 264) if area.height >= count * _LOWEST_CARD else (2, 392)
    felt = area._replace(width=area.width - width - 2 * GAP)
    block = Box(felt.right + GAP, area.top, width, area.height)
    return Layout(felt, _fill(block, count, math.ceil(count / columns)), area.bottom)


def _below(area: Box, count: int) -> Layout:
    rows = math.ceil(count / _MOST_CARDS_IN_A_ROW)
    height = _ROWS_HEIGHT.get(rows, 160 * rows)
    felt = area._replace(height=max(area.height - height, _LOWEST_FELT))
    block = Box(GAP, felt.bottom + GAP, area.width - 2 * GAP, height - GAP)
    return Layout(felt, _fill(block, count, rows), block.bottom)


def _fill(block: Box, count: int, rows: int) -> list[Box]:
    """Share a block out with no holes: a row with fewer cards has wider ones."""
    fewest, spare = divmod(count, rows)
    return [
        card
        for number, row in enumerate(block.grid(1, rows, GAP))
        for card in row.grid(fewest + (number < spare), 1, GAP)
    ]
