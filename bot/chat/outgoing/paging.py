"""One page of a long list, and the buttons to its neighbours."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Button
from bot.i18n.translator import Translator

T = TypeVar("T")

MENU_OPTIONS = 25


class Page(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    pages: int

    @staticmethod
    def of(items: Sequence[T], size: int, wanted: int) -> "Page[T]":
        pages = max(1, math.ceil(len(items) / size))
        number = min(max(1, wanted), pages)
        return Page(items[(number - 1) * size :][:size], number, pages)

    def buttons(self, tr: Translator, verb: ButtonVerb[int, int], subject: int) -> list[Button]:
        turns = {self.number - 1: tr("Previous"), self.number + 1: tr("Next")}
        return [
            verb.button(label, subject, to) for to, label in turns.items() if 0 < to <= self.pages
        ]
