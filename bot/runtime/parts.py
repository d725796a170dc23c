"""Gives each class the parts that its constructor's annotations ask for."""

from typing import Any, TypeVar, get_type_hints

T = TypeVar("T")


class Parts:
    """One of each class, made when it is first needed."""

    def __init__(self, made: dict[type, Any]) -> None:
        self.made: dict[type, Any] = {Parts: self} | made

    def add(self, *parts: object) -> None:
        self.made |= {type(part): part for part in parts}

    def provide(self, kind: type, part: object) -> None:
        """For a protocol, which cannot be made."""
        self.made[kind] = part

    def get(self, kind: type[T]) -> T:
        return self.made[kind] if kind in self.made else self.make(kind)

    def make(self, kind: type[T], **given: object) -> T:
        needs = get_type_hints(kind.__init__)
        found = {name: self.get(needs[name]) for name in needs if name not in ("return", *given)}
        self.made[kind] = part = kind(**given, **found)
        return part
