"""Reads match records from files, as people really save them."""

import json
import re
from pathlib import Path

from bot.engine.errors import InvalidError
from bot.runtime.text_files import decoded

MAX_RECORD_BYTES = 1024 * 1024


def read_record(path: Path) -> object:
    """The decoded JSON, for `bot.engine.record.replay`. Raises InvalidError with the cause."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_RECORD_BYTES + 1)
    except OSError as error:
        raise InvalidError(f"cannot read the file: {error.strerror}") from None
    if len(data) > MAX_RECORD_BYTES:
        raise InvalidError("the file is over 1 MiB, the limit for a record")
    text = decoded(data)
    if not text.strip():
        raise InvalidError("the file is empty")
    if "\0" in text:
        raise InvalidError("the file is not text, or lacks a byte order mark: save it as UTF-8")
    try:
        return json.loads(
            _without_code_fence(text), object_pairs_hook=_refuse_repeated_keys, parse_float=_number
        )
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InvalidError(f"not valid JSON at {where}: {error.msg}") from None
    except InvalidError:
        raise
    except (RecursionError, ValueError):
        raise InvalidError("the JSON is nested too deeply or holds too long a number") from None


def _without_code_fence(text: str) -> str:
    """A record copied from a chat may come inside one."""
    fenced = re.fullmatch(r"```(?:json)?(.*)```", text.strip(), re.DOTALL | re.IGNORECASE)
    return fenced[1] if fenced else text


def _number(text: str) -> int | float:
    """Some programs write every number with a point."""
    value = float(text)
    return int(value) if value.is_integer() else value


def _refuse_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise InvalidError(f"the key {key[:40]!r} appears twice with different values")
        found[key] = value
    return found
