"""Turns the bytes of a file that someone saved into text."""

import json


def decoded(data: bytes) -> str:
    """UTF-8, 16 or 32, with or without a byte order mark, or else Windows-1252.

    No library's guess will do: each misreads some short text, such as UTF-8 with "é€ñ" in it.
    """
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
