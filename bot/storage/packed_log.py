"""A match's whole log as one large number, after a checksum.

Each entry takes as few bits as its weight deserves (asymmetric numeral systems), and a deal the
98 of a shuffle. zlib needs half as much again. Stored logs depend on the weights and their order:
never change either.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, product

from bot.storage.models import Cause, Entry

_TILES = [f"{low}-{high}" for low in range(7) for high in range(low, 7)]
_DEAL = Entry("", Cause.DEAL)
# By cause, the weights of laying one tile at one end, of a draw, and of a pass.
_USUAL = {
    Cause.CHOSEN: (180, 4000, 100),
    Cause.FORCED: (1, 4000, 7000),
    Cause.TIMEOUT: (2, 100, 1),
    Cause.COMPUTER: (40, 1500, 100),
}


def _weighted() -> Iterator[tuple[Entry, int]]:
    yield _DEAL, 1000
    for cause, (lay, draw, pass_) in _USUAL.items():
        yield Entry("draw", cause), draw
        yield Entry("pass", cause), pass_
        for tile, side, bend in product(_TILES, "AB", ("", " left", " right")):
            # As a rule a double has a choice of bends, and no other tile has.
            is_usual = bool(bend) == (tile[0] == tile[2])
            yield Entry(f"{tile} {side}{bend}", cause), lay if is_usual else 1 + lay // 20


_WEIGHTS = dict(_weighted())
_ENTRIES = list(_WEIGHTS)
*_STARTS, _TOTAL = accumulate(_WEIGHTS.values(), initial=0)
_SLOTS: dict[tuple[str, str], tuple[int, int]] = {
    entry: (start, _WEIGHTS[entry]) for entry, start in zip(_ENTRIES, _STARTS, strict=True)
}
_CHECKSUM_BYTES = 4


def pack(entries: Sequence[tuple[str, str]]) -> bytes | None:
    """None if an entry is not as the bot writes it, and so would not come back the same."""
    number = _TOTAL
    try:
        for text, cause in reversed(entries):
            if cause == Cause.DEAL:
                number, text = _with_deal(number, text.split(" ")), ""
            start, weight = _SLOTS[text, cause]
            number, rest = divmod(number, weight)
            number = number * _TOTAL + (start + rest)
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    digits = number.to_bytes((number.bit_length() + 7) // 8)
    return _checksum(digits) + digits


def unpack(packed: bytes) -> tuple[Entry, ...]:
    """Raises ValueError if it is damaged."""
    digits = packed[_CHECKSUM_BYTES:]
    if not digits or packed[:_CHECKSUM_BYTES] != _checksum(digits):
        raise ValueError("the packed log is damaged")
    number, entries = int.from_bytes(digits), []
    while number > _TOTAL:
        number, slot = divmod(number, _TOTAL)
        entry = _ENTRIES[bisect_right(_STARTS, slot) - 1]
        start, weight = _SLOTS[entry]
        number = number * weight + (slot - start)
        if entry is _DEAL:
            number, entry = _without_deal(number)
        entries.append(entry)
    return tuple(entries)


def _with_deal(number: int, deal: list[str]) -> int:
    """Each tile is a digit: its place among those that are left."""
    left, shuffle, shuffles = list(_TILES), 0, 1
    for tile in deal:
        shuffle += shuffles * (at := left.index(tile))
        shuffles *= len(left)
        del left[at]
    if left:
        raise ValueError("a deal has every tile")
    return number * shuffles + shuffle


def _without_deal(number: int) -> tuple[int, Entry]:
    left, deal = list(_TILES), []
    while left:
        number, at = divmod(number, len(left))
        deal.append(left.pop(at))
    return number, Entry(" ".join(deal), Cause.DEAL)


def _checksum(digits: bytes) -> bytes:
    return zlib.crc32(digits).to_bytes(_CHECKSUM_BYTES)
