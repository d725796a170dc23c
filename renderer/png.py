"""Writes a palette image as a PNG.

Pillow's own encoder would be most of a picture's cost. ISA-L compresses these images to the same
size as zlib's fast levels do, in a fifth of the time.
"""

import struct

from isal import isal_zlib
from PIL import Image

from renderer import palette

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BIT_DEPTH, _INDEXED_COLOUR = 8, 3
# The next level takes six times as long, for a file 2% smaller.
_COMPRESSION = 2


def encode(indices: Image.Image) -> bytes:
    # Each row starts with a 0 for "not filtered", which cropping past the left edge supplies.
    rows = indices.crop((-1, 0, *indices.size)).tobytes()
    header = struct.pack(">IIBBxxx", *indices.size, _BIT_DEPTH, _INDEXED_COLOUR)
    chunks = (
        _chunk(b"IHDR", header),
        _chunk(b"PLTE", palette.CHANNELS),
        _chunk(b"IDAT", isal_zlib.compress(rows, _COMPRESSION)),
        _chunk(b"IEND", b""),
    )
    return _SIGNATURE + b"".join(chunks)


def _chunk(kind: bytes, body: bytes) -> bytes:
    checksum = isal_zlib.crc32(kind + body)
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", checksum)
