"""Every sentence that a player reads passes through a Translator, whole."""

import gettext
from collections.abc import Iterable
from datetime import date
from typing import NewType, TypeVar

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

T = TypeVar("T")
# Already in its reader's language.
Text = NewType("Text", str)


class Translator:
    def __init__(self, locale: str, catalogue: gettext.NullTranslations) -> None:
        self._locale = locale
        self._catalogue = catalogue

    def __call__(self, message: str, /, **values: object) -> Text:
        return Text(self._catalogue.gettext(message).format(**values))

    def plural(self, one: str, many: str, count: int, /, **values: object) -> Text:
        number = count if count < 1000 else format_decimal(count, locale=self._locale)
        return Text(self._catalogue.ngettext(one, many, count).format(count=number, **values))

    def listed(self, items: Iterable[object]) -> str:
        return format_list([str(item) for item in items], locale=self._locale)

    def percent(self, share: float) -> str:
        return format_percent(share, locale=self._locale)

    def day(self, day: date) -> str:
        return format_date(day, locale=self._locale)


def translatable(sentences: T) -> T:
    """Marks a sentence, or a table of them, for the catalogues before its reader is known."""
    return sentences


ENGLISH = Translator("en_GB", gettext.NullTranslations())
