"""One page of a long list, and the buttons to its neighbours."""

import math
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, NamedTuple, TypeVar, TypeVarTuple

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Button
from bot.i18n.translator import Translator

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
# Takes an offset and a limit.
Reader = Callable[[int, int], Awaitable[Sequence[T]]]

MENU_OPTIONS = 25


class Page(NamedTuple, Generic[T]):
    """`number` counts from 1."""

    items: Sequence[T]
    number: int
    pages: int

    @staticmethod
    def of(items: Sequence[T], size: int, wanted: int) -> "Page[T]":
        """A page past either end gives the nearest one."""
        pages = max(1, math.ceil(len(items) / size))
        number = min(max(1, wanted), pages)
        return Page(items[(number - 1) * size :][:size], number, pages)

    @staticmethod
    async def read(reader: Reader[T], size: int, wanted: int) -> "Page[T]":
        """Of a list too long to count, so `pages` ends at the next. Past its end is the first."""
        number = max(1, wanted)
        found = await reader((number - 1) * size, size + 1)
        if not found and number > 1:
            return await Page.read(reader, size, 1)
        return Page(found[:size], number, number + (len(found) > size))

    def buttons(self, tr: Translator, verb: ButtonVerb[*Ts, int], *subject: *Ts) -> list[Button]:
        turns = {self.number - 1: tr("Previous"), self.number + 1: tr("Next")}
        return [
            verb.button(label, *subject, to) for to, label in turns.items() if 0 < to <= self.pages
        ]


def around(options: Sequence[T], index: int) -> Sequence[T]:
    """As many as a menu holds, with that one in their middle."""
    first = max(0, min(index - MENU_OPTIONS // 2, len(options) - MENU_OPTIONS))
    return options[first : first + MENU_OPTIONS]
