"""A card is a message as plain values, so two can be compared before anything is drawn or sent."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from discord import ButtonStyle, ChannelType

from bot.i18n.translator import ENGLISH, Text, Translator

V = TypeVar("V")

_BUTTONS_PER_ROW = 5


class Button(NamedTuple):
    """`target` is a custom id, or for the link style an address."""

    label: Text
    target: str
    style: ButtonStyle = ButtonStyle.link


class Row(NamedTuple):
    buttons: tuple[Button, ...]


class Option(NamedTuple, Generic[V]):
    label: Text
    value: V
    selected: bool = False
    description: Text | None = None


class Menu(NamedTuple):
    custom_id: str
    options: tuple[Option[Any], ...]
    placeholder: Text | None = None
    any_number: bool = False


class Picker(NamedTuple):
    """A menu that Discord fills with a server's channels of these `kinds`, or with none its roles."""

    custom_id: str
    placeholder: Text
    kinds: tuple[ChannelType, ...] = ()


class Form(NamedTuple):
    """A dialogue that asks for one line of text. Discord takes 45 characters for title and label."""

    custom_id: str
    title: Text
    label: Text
    example: Text


class Picture(NamedTuple):
    """Drawn by `draw(scene)`. A slow one is kept out of the way of boards."""

    filename: str
    alt: str
    draw: Callable[[Any], bytes]
    scene: Hashable
    is_slow: bool = False
    # For the apology, should it fail to draw.
    tr: Translator = ENGLISH
    # Of one position for one reader, and so not worth keeping.
    is_fleeting: bool = False
    # Slow pictures are drawn for their askers in turn.
    asker: int | None = None


class Download(NamedTuple):
    filename: str
    data: bytes
    tr: Translator = ENGLISH


class Notice(NamedTuple):
    """An ordinary message, which unlike a card has text for a push notification to show."""

    text: Text
    buttons: tuple[Button, ...] = ()
    # Of those whom the text mentions, who is notified.
    ping: int | tuple[int, ...] = ()
    ping_role: int | None = None


class Section(NamedTuple):
    """Text with a button beside it. It counts as three of a message's 40 components."""

    text: str
    button: Button


class Container(NamedTuple):
    """A frame around blocks. Discord allows none inside another."""

    blocks: "Card"


Block = str | Row | Menu | Picker | Picture | Download | Section | Container
Card = tuple[Block, ...]


def walk(card: Card) -> Iterator[Block]:
    """Every block in reading order, with the text of sections and the contents of containers."""
    for block in card:
        yield block
        if isinstance(block, Container):
            yield from walk(block.blocks)
        elif isinstance(block, Section):
            yield block.text


def has_files(card: Card) -> bool:
    return any(isinstance(block, Picture | Download) for block in walk(card))


def rows(buttons: Iterable[Button]) -> list[Row]:
    flat = tuple(buttons)
    return [Row(flat[at : at + _BUTTONS_PER_ROW]) for at in range(0, len(flat), _BUTTONS_PER_ROW)]
