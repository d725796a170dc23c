"""Buttons and menus: a verb, its arguments' types and its handler, declared together.

A custom id is `bd:<verb>:<argument>...`. It holds no memory, so it works after a restart.
Buttons already posted must keep working: add verbs, but never change one or its arguments.
"""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import date
from functools import cached_property
from typing import (
    Annotated,
    Any,
    Generic,
    Literal,
    TypeVar,
    TypeVarTuple,
    get_origin,
    get_type_hints,
)

from discord import ButtonStyle, ChannelType

from bot.chat.incoming.request import Handler, Request
from bot.chat.outgoing.cards import Button, Form, Menu, Option, Picker
from bot.engine.moves import Lay, Move, parse_lay, parse_move
from bot.i18n.translator import Text

Ts = TypeVarTuple("Ts")
V = TypeVar("V")
Handles = Callable[[Any, Request, *Ts], Awaitable[None]]

# As a handler's first argument, it takes the tap to the process that runs that match.
MatchId = Annotated[int, "match"]

PREFIX = "bd"
VERBS: dict[str, "_Verb"] = {}

# Any other type reads itself.
_READERS: dict[object, Callable[[str], object]] = {
    bool: "1".__eq__,
    date: date.fromisoformat,
    date | None: date.fromisoformat,
    int | None: int,
    MatchId: int,
    MatchId | None: int,
    Lay | None: parse_lay,
    Move: parse_move,
    Move | None: parse_move,
}


class _Verb(Handler):
    def __init__(self, verb: str, function: Any = None) -> None:  # noqa: ANN401
        if VERBS.setdefault(verb, self) is not self:
            raise ValueError(f"two buttons have the verb {verb}")
        self._verb, self.function = verb, function

    def read(self, texts: Sequence[str], chosen: Sequence[str] = ()) -> list[object]:
        """The handler's arguments, from an id and what was chosen in a menu, or a ValueError."""
        types = self._types
        if types and get_origin(types[-1]) is list:
            return [*map(_read, types[:-1], texts), list(chosen)]
        texts = [*texts, *chosen]
        if not 0 <= len(types) - len(texts) <= len(self.function.__defaults__ or ()):
            raise ValueError("wrong number of arguments")
        return list(map(_read, types, texts))

    @cached_property
    def _types(self) -> list[Any]:
        """Of the arguments after the request."""
        return list(get_type_hints(self.function, include_extras=True).values())[1:-1]

    @property
    def names_match(self) -> bool:
        """Whether its first argument is a match, whose process is then the one to handle it."""
        return self._types[:1] in ([MatchId], [MatchId | None])

    def _custom_id(self, arguments: Iterable[object]) -> str:
        given = (
            int(each) if type(each) is bool else each for each in arguments if each is not None
        )
        return ":".join([PREFIX, self._verb, *map(str, given)])


class ButtonVerb(_Verb, Generic[*Ts]):
    """Made by `@button`, or on its own for a button that other features show too."""

    def handler(self, function: Handles[*Ts]) -> Callable[..., Awaitable[None]]:
        self.function = function
        return function

    def button(
        self, label: Text, *arguments: *Ts, style: ButtonStyle = ButtonStyle.secondary
    ) -> Button:
        return Button(label, self._custom_id(arguments), style)


class MenuVerb(_Verb, Generic[*Ts, V]):
    """The handler's last argument is the value chosen or typed, or a list if any number may be."""

    def menu(
        self, options: Iterable[Option[V]], *arguments: *Ts, prompt: Text | None = None
    ) -> Menu:
        return Menu(self._custom_id(arguments), tuple(options), prompt)

    def checklist(self, options: Iterable[Option[str]], *arguments: *Ts, prompt: Text) -> Menu:
        return Menu(self._custom_id(arguments), tuple(options), prompt, any_number=True)

    def picker(self, prompt: Text, *arguments: *Ts, kinds: tuple[ChannelType, ...] = ()) -> Picker:
        return Picker(self._custom_id(arguments), prompt, kinds)

    def form(self, title: Text, label: Text, example: Text, *arguments: *Ts) -> Form:
        return Form(self._custom_id(arguments), title, label, example)


def button(verb: str) -> Callable[[Handles[*Ts]], ButtonVerb[*Ts]]:
    return lambda function: ButtonVerb(verb, function)


def menu(verb: str) -> Callable[[Handles[*Ts, V]], MenuVerb[*Ts, V]]:
    return lambda function: MenuVerb(verb, function)


def _read(kind: Any, text: str) -> object:  # noqa: ANN401
    if get_origin(kind) is Literal:
        return kind.__args__[kind.__args__.index(text)]
    return _READERS.get(kind, kind)(text)
