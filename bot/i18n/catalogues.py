"""The languages on offer: one .po file each, named for its Discord locale, read when first used."""

import logging
import sys
from functools import cached_property
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, read_po

from bot.i18n.faults import forms, judged, length_limit
from bot.i18n.translator import ENGLISH, Sentences, Translator, split_context, translatable

FOLDER = Path(__file__).with_name("locales")

OWN_NAME = translatable("name of this language|English")

_log = logging.getLogger(__name__)


class Catalogues:
    def __init__(self, folder: Path = FOLDER) -> None:
        self.files = {file.stem: file for file in sorted(folder.glob("*.po"))}
        # A locale with no file of its own, such as es-419, takes one of the same language.
        self._codes = {code.partition("-")[0]: code for code in self.files}
        self._translators = {("", ""): ENGLISH}

    def match(self, locale: str) -> str:
        """The code of the catalogue that serves a Discord locale. It is empty for English."""
        return locale if locale in self.files else self._codes.get(locale.partition("-")[0], "")

    def translator(self, locale: str, app_locale: str = "") -> Translator:
        """Its sentences name commands as a Discord in `app_locale` lists them."""
        code, app = pair = self.match(locale), self.match(app_locale)
        if pair not in self._translators:
            self._translators[pair] = (
                Translator(babel_locale(code), *self._read(code))
                if code == app
                else self.translator(code, code).in_app(self.translator(app, app))
            )
        return self._translators[pair]

    @cached_property
    def labels(self) -> dict[str, dict[str, str]]:
        """The short entries of every language: all that the command tree needs kept in memory."""
        return {
            code: {
                key: texts[0]
                for key, texts in self._read(code)[0].items()
                if isinstance(key, str) and length_limit(split_context(key)[1])
            }
            for code in self.files
        }

    @property
    def names(self) -> dict[str, str]:
        """Each language as its speakers write it, by its Discord locale."""
        own = {code: labels.get(OWN_NAME, code) for code, labels in self.labels.items()}
        return {"en-US": ENGLISH(OWN_NAME), **own}

    def _read(self, code: str) -> tuple[Sentences, str]:
        """The entries that are fit for use, and the rule that picks a plural form."""
        try:
            catalogue = read_catalogue(self.files[code])
            sound = [entry for entry, fault in judged(catalogue) if not fault]
        except (OSError, ArithmeticError, LookupError, ValueError, PoFileError) as error:
            _log.warning("Using English, as %s cannot be read: %s", self.files[code], error)
            return {}, "0"
        return {_key(entry): forms(entry.string) for entry in sound}, catalogue.plural_expr


def _key(entry: Message) -> str | tuple[str, str]:
    one, *many = forms(entry.id)
    # Every language then shares the one copy of the English.
    key = sys.intern(f"{entry.context}|{one}" if entry.context else one)
    return (key, many[0]) if many else key


def babel_locale(code: str) -> str:
    return code.replace("-", "_")


def read_catalogue(file: Path) -> Catalog:
    with file.open(encoding="utf-8-sig") as source:
        return read_po(source, abort_invalid=True)
