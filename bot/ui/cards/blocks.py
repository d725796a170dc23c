"""A card is a message as plain values, so two can be compared before anything is drawn or sent."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from discord import ButtonStyle

from bot.ui.ids import Verb, custom_id

_BUTTONS_PER_ROW = 5


class Button(NamedTuple):
    """`target` is a custom id, or for the link style an address."""

    label: str
    target: str
    style: ButtonStyle = ButtonStyle.secondary


class Row(NamedTuple):
    buttons: tuple[Button, ...]


class Option(NamedTuple):
    label: str
    value: str
    selected: bool = False
    description: str | None = None


class Menu(NamedTuple):
    custom_id: str
    options: tuple[Option, ...]
    placeholder: str | None = None
    any_number: bool = False


class Picture(NamedTuple):
    """Drawn by `draw(*scene)`. A slow one is kept out of the way of boards."""

    filename: str
    alt: str
    draw: Callable[..., bytes]
    scene: tuple[Hashable, ...]
    is_slow: bool = False


class Download(NamedTuple):
    filename: str
    data: bytes


class Notice(NamedTuple):
    """An ordinary message, which unlike a card has text for a push notification to show."""

    text: str
    buttons: tuple[Button, ...] = ()
    ping: int | None = None


Block = str | Row | Menu | Picture | Download
Card = tuple[Block, ...]


def button(
    label: str, verb: Verb, *arguments: object, style: ButtonStyle = ButtonStyle.secondary
) -> Button:
    return Button(label, custom_id(verb, *arguments), style)


def link(label: str, url: str) -> Button:
    return Button(label, url, ButtonStyle.link)


def rows(buttons: Iterable[Button]) -> list[Row]:
    flat = tuple(buttons)
    return [Row(flat[at : at + _BUTTONS_PER_ROW]) for at in range(0, len(flat), _BUTTONS_PER_ROW)]
