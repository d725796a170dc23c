"""What makes an entry of a catalogue unfit for use. CI fails on it, and the bot shows English."""

import gettext
import re
from collections import Counter
from collections.abc import Iterator
from string import Formatter

from babel.messages.catalog import Catalog, Message

from bot.i18n.translator import COMMAND, COMMAND_IN_TEXT, MENU, OPTION

# Discord also allows the marks of Devanagari and Thai, which are not letters.
_NAME = re.compile(r"[-\w\u0900-\u097f\u0e00-\u0e7f]{1,32}")
_PROSE = re.compile(r"[.!]$|^-?#|\n|\*\*|`")
_LINE_START = re.compile(r"^(?:#+ |-# |- |> )?", re.MULTILINE)
_BUTTON_LENGTH, _DESCRIPTION_LENGTH, _MENU_LENGTH = 80, 100, 32


def forms(texts: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts or ("",))


def length_limit(english: str) -> int | None:
    """For short words that are not prose, which may label a button or describe a command."""
    if len(english) > _DESCRIPTION_LENGTH or _PROSE.search(english):
        return None
    return _BUTTON_LENGTH if len(english) <= _BUTTON_LENGTH / 2 else _DESCRIPTION_LENGTH


def judged(catalogue: Catalog) -> Iterator[tuple[Message, str | None]]:
    """Each entry, with its fault if it has one."""
    entries = [entry for entry in catalogue if entry.id]
    form_of = gettext.c2py(catalogue.plural_expr)
    # In Russian the form for 1 is also that for 21, and so cannot leave the count out.
    counting = {form_of(count) for count in range(2, 200)}
    names = Counter[object](
        (entry.context, name)
        for entry in entries
        if entry.context in (COMMAND, OPTION)
        for name in {entry.id, entry.string}
    )
    for entry in entries:
        fault = _fault(entry, catalogue.num_plurals, counting)
        if not fault and names[entry.context, entry.string] > 1:
            fault = f"another {entry.context} has that name"
        yield entry, fault


def _fault(entry: Message, plural_forms: int, counting: set[int]) -> str | None:
    english, texts = forms(entry.id), forms(entry.string)
    if not all(text.strip() for text in texts):
        return "not translated"
    if entry.fuzzy:
        return "marked fuzzy: check it against the English, and remove the mark"
    if len(texts) != (plural_forms if entry.pluralizable else 1):
        return f"needs {plural_forms} plural forms"
    if entry.context in (COMMAND, OPTION) and not (
        _NAME.fullmatch(texts[0]) and texts[0] == texts[0].lower()
    ):
        return "a name is at most 32 lower-case letters, digits, - and _"
    if entry.context == MENU and len(texts[0]) > _MENU_LENGTH:
        return f"longer than {_MENU_LENGTH} characters"
    for form, text in enumerate(texts):
        sources = english[-1:] if form in counting else english
        differences = [_difference(source, text) for source in sources]
        if all(differences):
            return differences[0]
    return None


def _difference(english: str, text: str) -> str | None:
    try:
        if _placeholders(text) != _placeholders(english):
            return "the placeholders differ"
    except ValueError:
        return "a brace is unmatched"
    if set(COMMAND_IN_TEXT.findall(text)) != set(COMMAND_IN_TEXT.findall(english)):
        return "the commands differ: leave them in English, and the bot translates them"
    if _markup(text) != _markup(english):
        return "the lines, their leading marks, the ** or the ` differ"
    if (limit := length_limit(english)) and len(text) > limit:
        return f"longer than {limit} characters"
    return None


def _placeholders(text: str) -> set[tuple[str | None, ...]]:
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


def _markup(text: str) -> object:
    return _LINE_START.findall(text), text.count("**"), text.count("`")
