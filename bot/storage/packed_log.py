"""A match's whole log as one value: a byte for each move and each dealt tile, then zlib.

The codes are in users' databases: never change one.
"""

import re
import zlib
from collections.abc import Iterable

from bot.storage.models import Cause, Entry, shared_entry

_TILES = [f"{low}-{high}" for low in range(7) for high in range(low, 7)]
_BENDS = ("", " left", " right")
_MOVES = [f"{tile} {side}{bend}" for tile in _TILES for side in "AB" for bend in _BENDS]
_MOVES += ["draw", "pass"]
# The tiles are 0 to 27 and the moves 28 to 197. A cause stands before what it brought about.
_TILE_CODES = {tile: code for code, tile in enumerate(_TILES)}
_DEAL = b"\xf0"
_CAUSES = {
    Cause.CHOSEN: b"\xf1",
    Cause.FORCED: b"\xf2",
    Cause.TIMEOUT: b"\xf3",
    Cause.COMPUTER: b"\xf4",
}


def _cause_code(move: str, cause: Cause) -> bytes:
    is_usual = cause is (Cause.FORCED if move == "pass" else Cause.CHOSEN)
    return b"" if is_usual else _CAUSES[cause]


_MOVE_CODES: dict[tuple[str, str], bytes] = {
    (move, cause): _cause_code(move, cause) + bytes([code])
    for code, move in enumerate(_MOVES, len(_TILES))
    for cause in _CAUSES
}
_MOVES_BY_CODE = {code: move for move, code in _MOVE_CODES.items()}
_ENTRY = re.compile(rb"\xf0[\x00-\x1b]*|[\xf1-\xf4]?.", re.DOTALL)


def pack(entries: Iterable[tuple[str, str]]) -> bytes | None:
    """None if an entry is not as the bot writes it, and so would not come back the same."""
    try:
        codes = [_MOVE_CODES.get(entry) or _deal_code(*entry) for entry in entries]
    except KeyError:
        return None
    return zlib.compress(b"".join(codes))


def unpack(packed: bytes) -> tuple[Entry, ...]:
    """Raises ValueError if it is damaged."""
    try:
        return tuple(map(_entry, _ENTRY.findall(zlib.decompress(packed))))
    except (KeyError, zlib.error):
        raise ValueError("not a packed log") from None


def _deal_code(text: str, cause: str) -> bytes:
    if cause != Cause.DEAL or not isinstance(text, str):
        raise KeyError(cause)
    return _DEAL + bytes(map(_TILE_CODES.__getitem__, text.split(" ")))


def _entry(code: bytes) -> Entry:
    if code.startswith(_DEAL):
        return Entry(" ".join(_TILES[tile] for tile in code[1:]), Cause.DEAL)
    return shared_entry(*_MOVES_BY_CODE[code])
