"""The languages on offer: one .po file each, named for its Discord locale, read when first used."""

import gettext
from pathlib import Path

from babel.messages.pofile import read_po

from bot.i18n.translator import ENGLISH, Translator

FOLDER = Path(__file__).with_name("locales")


class Catalogues:
    def __init__(self, folder: Path = FOLDER) -> None:
        self.files = {file.stem: file for file in sorted(folder.glob("*.po"))}
        # A locale with no file of its own, such as es-419, takes one of the same language.
        self._codes = {code.partition("-")[0]: code for code in self.files}
        self._translators = {"": ENGLISH}

    def match(self, locale: str) -> str:
        """The code of the catalogue that serves a Discord locale. It is empty for English."""
        return locale if locale in self.files else self._codes.get(locale.partition("-")[0], "")

    def translator(self, locale: str) -> Translator:
        code = self.match(locale)
        if code not in self._translators:
            self._translators[code] = Translator(
                code.replace("-", "_"), _Sentences(self.files[code])
            )
        return self._translators[code]


class _Sentences(gettext.NullTranslations):
    def __init__(self, file: Path) -> None:
        super().__init__()
        with file.open("rb") as source:
            self._known = {entry.id: str(entry.string) for entry in read_po(source)}

    def gettext(self, message: str) -> str:
        return self._known.get(message) or message
