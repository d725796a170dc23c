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
# Below this one a chain is a thread, and worth a taller picture.
_THREAD_ZOOM = 32
_EXTRA_HEIGHT = 234
_MOST_CARDS_BESIDE = 6
_MOST_CARDS_IN_A_ROW = 6
_WIDEST_CARD = 340


class Layout(NamedTuple):
    felt: Box
    cards: Sequence[Box]
    bottom: int


def for_ends(extent: Extent, area: Box, ends: int) -> Layout:
    """All felt while the chain is readable, and after that a close-up of each end."""
    whole = Layout(area, (), area.bottom)
    if extent.zoom_in(area) >= READABLE_ZOOM:
        return whole
    if not ends:
        taller = _taller(area)
        return _best(extent, [whole], [Layout(taller, (), taller.bottom)])
    return for_cards(extent, area, ends)


def for_cards(extent: Extent, area: Box, count: int) -> Layout:
    """Cards beside a tall chain or below a wide one, whichever shows the chain larger."""
    if count > _MOST_CARDS_BESIDE:
        return _below(area, count)
    usual, tall = ([_beside(box, count), _below(box, count)] for box in (area, _taller(area)))
    return _best(extent, usual, tall)


def _best(extent: Extent, usual: list[Layout], tall: list[Layout]) -> Layout:
    def zoom(layout: Layout) -> int:
        return extent.zoom_in(layout.felt)

    best = max(usual, key=zoom)
    if zoom(best) >= _THREAD_ZOOM:
        return best
    return max([best, *tall], key=lambda layout: min(zoom(layout), _THREAD_ZOOM))


def _taller(area: Box) -> Box:
    return area._replace(height=area.height + _EXTRA_HEIGHT)


def _beside(area: Box, count: int) -> Layout:
    columns, width = (1, 264) if count <= 3 else (2, 392)
    felt = area._replace(width=area.width - width - 2 * GAP)
    column = Box(felt.right + GAP, area.top, width, area.height)
    rows = max(2, math.ceil(count / columns))
    return Layout(felt, column.grid(columns, rows, GAP)[:count], area.bottom)


def _below(area: Box, count: int) -> Layout:
    rows = math.ceil(count / _MOST_CARDS_IN_A_ROW)
    columns = math.ceil(count / rows)
    pitch = 228 if rows == 1 else 184 if rows == 2 else 160
    felt = area._replace(height=max(area.height - rows * pitch, 358))
    width = min(area.width - 2 * GAP, columns * _WIDEST_CARD)
    block = Box((area.width - width) // 2, felt.bottom + GAP, width, rows * pitch - GAP)
    return Layout(felt, block.grid(columns, rows, GAP)[:count], block.bottom)
