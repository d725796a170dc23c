"""Turns the bytes of a file that someone saved into text."""

import logging

# It takes an empty file for one that it could not decode, and says so.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decoded(data: bytes) -> str:
    """UTF-8, Windows-1252, or UTF-16 or 32 with a byte order mark."""
    # Imported here, so that a bot with no .env does not carry it in memory.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
