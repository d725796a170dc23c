"""Writes a palette image as a PNG.

Encoding is most of a picture's cost. Pillow compresses row by row; one call to zlib for the whole
image is about a fifth faster.
"""

import struct
import zlib

from PIL import Image

from renderer import palette

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BIT_DEPTH, _INDEXED_COLOUR = 8, 3
# The default level takes about twice as long, for a slightly smaller file.
_COMPRESSION = 2


def encode(indices: Image.Image) -> bytes:
    # Each row starts with a 0 for "not filtered", which cropping past the left edge supplies.
    rows = indices.crop((-1, 0, *indices.size)).tobytes()
    header = struct.pack(">IIBBxxx", *indices.size, _BIT_DEPTH, _INDEXED_COLOUR)
    chunks = (
        _chunk(b"IHDR", header),
        _chunk(b"PLTE", palette.CHANNELS),
        _chunk(b"IDAT", zlib.compress(rows, _COMPRESSION)),
        _chunk(b"IEND", b""),
    )
    return _SIGNATURE + b"".join(chunks)


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
