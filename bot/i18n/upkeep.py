"""Keeps the catalogues in step with the source: `python -m bot.i18n.upkeep [NEW_LOCALE]`."""

import argparse
import io
import sys
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, write_po

from bot.i18n.catalogues import FOLDER, babel_locale, read_catalogue
from bot.i18n.extraction import template
from bot.i18n.faults import forms, judged

_HEADER = "# Bendomino's sentences. docs/languages.md has the glossary, and says how to edit them."


def updated(file: Path, source: Catalog, *, guess: bool = True) -> Catalog:
    """With `guess`, a reworded sentence starts from its old translation, marked fuzzy."""
    catalogue = read_catalogue(file) if file.exists() else Catalog(babel_locale(file.stem))
    catalogue.update(source, no_fuzzy_matching=not guess)
    return catalogue


def save(file: Path, catalogue: Catalog) -> None:
    """The header has no dates, so the file changes only when its sentences do."""
    for entry in catalogue:
        entry.flags &= {"fuzzy"}
    entries = io.BytesIO()
    write_po(entries, catalogue, 0, omit_header=True, ignore_obsolete=True, include_lineno=False)
    header = [
        _HEADER,
        'msgid ""\nmsgstr ""',
        f'"Language: {catalogue.locale_identifier}\\n"',
        '"Content-Type: text/plain; charset=utf-8\\n"',
        f'"Plural-Forms: {catalogue.plural_forms}\\n"\n\n',
    ]
    file.parent.mkdir(exist_ok=True)
    file.write_bytes("\n".join(header).encode() + entries.getvalue().rstrip() + b"\n")


def problems(file: Path, source: Catalog) -> list[str]:
    wanted = {(entry.context, entry.id) for entry in source if entry.id}
    found = []
    for entry, fault in judged(read_catalogue(file)):
        key = (entry.context, entry.id)
        if problem := fault if key in wanted else "no longer in the source":
            found.append((entry.id, problem))
        wanted.discard(key)
    found += [(english, "missing") for _, english in sorted(wanted, key=str)]
    return [f"{file.name}: {forms(english)[0]!r}: {problem}" for english, problem in found]


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Update the catalogues, and list what they lack.")
    parser.add_argument("new", nargs="*", metavar="LOCALE", help="a Discord locale to add")
    parser.add_argument("--folder", type=Path, default=FOLDER)
    options = parser.parse_args(arguments)
    folder, source, lacking = options.folder, template(), []
    for file in sorted({*folder.glob("*.po"), *(folder / f"{new}.po" for new in options.new)}):
        try:
            Locale.parse(babel_locale(file.stem))
            save(file, updated(file, source))
        except (ValueError, PoFileError, UnknownLocaleError) as error:
            parser.error(f"{file.name} was not touched: {error}")
        lacking += problems(file, source)
    print(*lacking or ["The catalogues are complete."], sep="\n")
    return bool(lacking)


if __name__ == "__main__":
    sys.exit(main())
