"""Every sentence that a player reads passes through a Translator, whole.

Words that would be translated differently elsewhere start with a context: "picture|you".
"""

import copy
import gettext
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from typing import NewType, TypeVar

from babel.dates import format_date, format_time, format_timedelta
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

T = TypeVar("T")
# Already in its reader's language.
Text = NewType("Text", str)
# A translation, with one text for each plural form, by its English or its English pair.
Sentences = Mapping[str | tuple[str, str], tuple[str, ...]]

# The contexts of the names that are typed after a slash.
COMMAND, OPTION = "command", "option"
# The context of an entry in a user's context menu.
MENU = "context menu"
COMMAND_IN_TEXT = re.compile(r"`(/[\w-]+)([^`]*)`")

_CONTEXT = re.compile(r"([a-z ]+)\|(.+)", re.DOTALL)
_NAME_IN_COMMAND = re.compile(r"(?<= )(\w[\w-]*)(:.*?(?= \w+:|$))?")


class Translator:
    def __init__(self, locale: str, sentences: Sentences, plural_rule: str = "n != 1") -> None:
        self.locale = locale
        # The language of the reader's Discord, in which it lists the commands.
        self.app = self
        self._sentences = sentences
        self._plural_form = gettext.c2py(plural_rule)

    def __call__(self, message: str, /, **values: object) -> Text:
        found = self._sentences.get(message)
        return self._filled(found[0] if found else split_context(message)[1], values)

    def plural(self, one: str, many: str, count: int, /, **values: object) -> Text:
        found = self._sentences.get((one, many))
        english = split_context(one)[1] if count == 1 else many
        text = found[self._plural_form(abs(count)) % len(found)] if found else english
        return self._filled(
            text, {"count": count if count < 1000 else self.number(count), **values}
        )

    def number(self, number: float, decimals: int = 0) -> str:
        return format_decimal(number, "#,##0." + "0" * decimals, locale=self.locale)

    def listed(self, items: Iterable[object]) -> str:
        return format_list([str(item) for item in items], locale=self.locale)

    def percent(self, share: float) -> str:
        return format_percent(share, locale=self.locale)

    def duration(self, seconds: float) -> str:
        return format_timedelta(timedelta(seconds=seconds), threshold=1.5, locale=self.locale)

    def day(self, day: date) -> str:
        return format_date(day, locale=self.locale)

    def time(self, moment: datetime) -> str:
        """The time of day, in the moment's own zone."""
        return format_time(moment, "short", locale=self.locale)

    def in_app(self, app: "Translator") -> "Translator":
        other = copy.copy(self)
        other.app = app
        return other

    def _filled(self, text: str, values: Mapping[str, object]) -> Text:
        if "`/" in text:
            text = COMMAND_IN_TEXT.sub(self._as_listed, text)
        return Text(text.format_map(values))

    def _as_listed(self, command: re.Match[str]) -> str:
        def name(found: re.Match[str]) -> str:
            return self.app(f"{OPTION if found[2] else COMMAND}|{found[1]}") + (found[2] or "")

        return f"`{command[1]}{_NAME_IN_COMMAND.sub(name, command[2])}`"


def split_context(message: str) -> tuple[str | None, str]:
    found = "|" in message and _CONTEXT.fullmatch(message)
    return (found[1], found[2]) if found else (None, message)


def translatable(sentences: T) -> T:
    """Marks a sentence, or a table of them, for the catalogues before its reader is known."""
    return sentences


ENGLISH = Translator("en_GB", {})
