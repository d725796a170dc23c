"""Writes palette images as a PNG, in bands that other pictures can use again.

Pillow's own encoder would be most of a picture's cost. ISA-L compresses these images to the same
size as zlib's fast levels do, in a fifth of the time.
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from renderer.surface import palette

try:
    from isal import isal_zlib as zlib
except ModuleNotFoundError:
    # On Windows for ARM.
    import zlib  # type: ignore[no-redef]

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BIT_DEPTH, _INDEXED_COLOUR = 8, 3
# The next level takes six times as long, for a file 2% smaller.
_COMPRESSION = 2
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x01", b"\x03\x00"
_ADLER_MODULUS = 65521


class Band(NamedTuple):
    """Some rows of a picture, compressed without reference to the rows above them."""

    width: int
    height: int
    chunk: bytes
    adler: int

    @property
    def nbytes(self) -> int:
        return len(self.chunk)


def encode(indices: Image.Image) -> bytes:
    return stack([band(indices)])


def band(indices: Image.Image, top: int = 0) -> Band:
    """The rows from `top` down."""
    width, height = indices.width, indices.height - top
    # Each row starts with a 0 for "not filtered". Pasting into the buffer spares two copies.
    rows = bytearray((width + 1) * height)
    sheet = Image.frombuffer("P", (width + 1, height), rows, "raw", "P", 0, 1)
    sheet.im.paste(indices.im, (1, -top, width + 1, height))
    packer = zlib.compressobj(_COMPRESSION, wbits=-zlib.MAX_WBITS)
    # This flush ends on a whole byte and leaves the stream open.
    packed = packer.compress(rows) + packer.flush(zlib.Z_SYNC_FLUSH)
    return Band(width, height, _chunk(b"IDAT", packed), zlib.adler32(rows))


def stack(bands: Sequence[Band]) -> bytes:
    """One picture of equally wide bands, from the top."""
    height = sum(each.height for each in bands)
    header = struct.pack(">IIBBxxx", bands[0].width, height, _BIT_DEPTH, _INDEXED_COLOUR)
    ending = _chunk(b"IDAT", _LAST_BLOCK + struct.pack(">I", _adler(bands)))
    chunks = (each.chunk for each in bands)
    return b"".join([_SIGNATURE, _chunk(b"IHDR", header), _OPENING, *chunks, ending, _END])


def _adler(bands: Sequence[Band]) -> int:
    """The checksum of all the rows, from that of each band."""
    low, high = 1, 0
    for width, height, _, adler in bands:
        high += (adler >> 16) + (width + 1) * height * (low - 1)
        low += (adler & 0xFFFF) - 1
    return high % _ADLER_MODULUS << 16 | low % _ADLER_MODULUS


def _chunk(kind: bytes, body: bytes) -> bytes:
    checksum = zlib.crc32(body, zlib.crc32(kind))
    return b"".join([struct.pack(">I", len(body)), kind, body, struct.pack(">I", checksum)])


_OPENING = _chunk(b"PLTE", palette.CHANNELS) + _chunk(b"IDAT", _ZLIB_HEADER)
_END = _chunk(b"IEND", b"")
