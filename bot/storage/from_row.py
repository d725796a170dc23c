"""Makes a model from a row whose columns have the names of its fields."""

from collections.abc import Callable, Hashable
from datetime import date
from enum import EnumMeta
from functools import cache
from typing import Any, TypeVar, cast, get_type_hints
from zoneinfo import ZoneInfo

from bot.storage.database import Row

T = TypeVar("T")
_Reader = Callable[[Any], object]
# Besides enums, the types that are stored as something else.
_READERS: dict[object, _Reader] = {date: date.fromordinal, ZoneInfo: ZoneInfo}


def from_row(model: type[T], row: Row, **given: object) -> T:
    """A field that is neither `given` nor a column keeps its default."""
    stored, fields = row._mapping, _fields(cast(Hashable, model))
    found = {name: read(stored[name]) for name, read in fields.items() if name in stored}
    return model(**found | given)


@cache
def _fields(model: type) -> dict[str, _Reader]:
    return {
        name: kind if isinstance(kind, EnumMeta) else _READERS.get(kind, lambda value: value)
        for name, kind in get_type_hints(model).items()
    }
