"""The check that CI runs, and what the bot does with an entry that fails it."""

import pytest
from babel.messages.catalog import Catalog

from bot.i18n import upkeep
from bot.i18n.catalogues import Catalogues, read_catalogue
from bot.i18n.extraction import template
from bot.i18n.translator import ENGLISH, split_context
from tests.i18n.speaking import SHIPPED, source, write_catalogue

TILES = ("{count} tile", "{count} tiles")


@pytest.mark.parametrize("code", SHIPPED.files)
def test_a_shipped_catalogue_is_complete(code):
    """`python -m bot.i18n.upkeep` brings the files up to date."""
    assert upkeep.problems(SHIPPED.files[code], source()) == []


def test_a_brazilian_zero_is_plural():
    """Babel's own rule gives "0 peça", which is not how a count is written in a game."""
    tr = SHIPPED.translator("pt-BR")
    assert [tr.plural(*TILES, count) for count in (0, 1, 2)] == ["0 peças", "1 peça", "2 peças"]


def russian(folder, entries, flags=()):
    catalogue = Catalog("ru")
    for english, text in entries.items():
        context, english = split_context(english) if isinstance(english, str) else (None, english)
        catalogue.add(english, text, flags=flags, context=context)
    upkeep.save(folder / "ru.po", catalogue)
    return Catalogues(folder).translator("ru"), upkeep.problems(folder / "ru.po", catalogue)


@pytest.mark.parametrize(
    ("english", "text", "fault"),
    [
        ("Join", "", "not translated"),
        ("Join", "я" * 81, "longer than 80"),
        ("Hello {name}.", "Привет.", "placeholders"),
        ("Hello {name}.", "Привет, {имя}.", "placeholders"),
        ("Hello {name}.", "Привет, {name.upper}.", "placeholders"),
        ("Hello {name}.", "Привет, {name:d}.", "placeholders"),
        ("Hello {name}.", "Привет, {name.", "brace"),
        ("Try `/bendomino solo`.", "Набери `/bendomino соло`.", "commands"),
        ("## Title", "# Заголовок", "leading marks"),
        ("Yes.\n-# Small", "Да.\nМелко", "leading marks"),
        ("**Bold.**", "**Жирно.", "the **"),
        ("command|start", "Начать", "lower-case"),
        ("command|start", "начать игру", "lower-case"),
    ],
)
def test_a_faulty_entry_is_reported_and_shown_in_english(tmp_path, english, text, fault):
    tr, problems = russian(tmp_path, {english: text, "Leave": "Выйти"})
    assert [fault in problem for problem in problems] == [True]
    assert tr(english, name="Ann") == ENGLISH(english, name="Ann")
    assert tr("Leave") == "Выйти"


def test_a_fuzzy_entry_is_not_used(tmp_path):
    tr, (problem,) = russian(tmp_path, {"Join": "Войти"}, flags=["fuzzy"])
    assert "fuzzy" in problem
    assert tr("Join") == "Join"


def test_two_commands_cannot_share_a_name(tmp_path):
    names = {"command|stop": "стоп", "command|leave": "стоп", "command|hand": "stop"}
    _, problems = russian(tmp_path, names | {"option|stop": "стоп", "command|solo": "solo"})
    assert len(problems) == 3


def test_plurals_and_numbers_follow_the_language(tmp_path):
    tr, problems = russian(tmp_path, {TILES: ("{count} кость", "{count} кости", "{count} костей")})
    assert problems == []
    counted = [tr.plural(*TILES, count) for count in (0, 21, 3, 11, 12_000)]
    assert counted == ["0 костей", "21 кость", "3 кости", "11 костей", "12\xa0000 костей"]
    assert (tr.number(1.25, 2), ENGLISH.number(1234)) == ("1,25", "1,234")


@pytest.mark.parametrize(
    "texts", [("кость", "{count} кости", "{count} костей"), ("{count} кость",)]
)
def test_a_plural_needs_every_form_and_its_count(tmp_path, texts):
    tr, problems = russian(tmp_path, {("a tile", "{count} tiles"): texts})
    assert len(problems) == 1
    assert tr.plural("a tile", "{count} tiles", 21) == "21 tiles"


BAD_RULE = b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n ? (;"'


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"<<<<<<< ours\n", b'msgstr[x] "', BAD_RULE])
def test_a_damaged_file_gives_english(tmp_path, content):
    (tmp_path / "de.po").write_bytes(content)
    assert Catalogues(tmp_path).translator("de")("picture|you") == "you"


def test_a_file_saved_on_windows_is_read(tmp_path):
    (tmp_path / "de.po").write_bytes('msgid "Back"\r\nmsgstr "Zurück"'.encode("utf-8-sig"))
    assert Catalogues(tmp_path).translator("de")("Back") == "Zurück"


def test_upkeep_refuses_what_is_no_locale(tmp_path, capsys):
    with pytest.raises(SystemExit):
        upkeep.main(["dutch", "--folder", str(tmp_path)])
    assert "dutch.po was not touched: unknown locale" in capsys.readouterr().err


def test_upkeep_follows_the_source_and_keeps_translations(tmp_path, capsys):
    file = write_catalogue(tmp_path, "pl")
    complete = file.read_text()
    assert upkeep.main(["--folder", str(tmp_path)]) == 0
    assert file.read_text() == complete

    file.write_text(complete.replace('msgid "Delete my data"', 'msgid "Delete all my data"'))
    assert upkeep.problems(file, source()) == [
        "pl.po: 'Delete all my data': no longer in the source",
        "pl.po: 'Delete my data': missing",
    ]
    assert upkeep.main(["pt-BR", "--folder", str(tmp_path)]) == 1
    assert "pl.po: 'Delete my data': marked fuzzy" in capsys.readouterr().out
    assert len(read_catalogue(tmp_path / "pt-BR.po")) == len(source())


def extracted(folder, code):
    (folder / "feature.py").write_text(code)
    return [(entry.context, entry.id) for entry in template(folder) if entry.id]


def test_sentences_are_found_wherever_they_may_be_written(tmp_path):
    code = """
TABLE = translatable({"key": ("One", Names("Two"))})
text = f"**{request.shared_tr('picture|Three')}** {tr('Four' if odd else 'Five', name='Ann')}"
tr.plural("{count} tile", "{count} tiles", 2), tr(TABLE["key"]), DeclinedError("Six")
Command("count", "Seven", MANAGERS, start=Field("Eight", {"key": "Nine"}))
"""
    assert extracted(tmp_path, code) == [
        *((None, word) for word in ("One", "Two")),
        ("picture", "Three"),
        *((None, word) for word in ("Four", "Five", TILES, "Six")),
        ("command", "count"),
        (None, "Seven"),
        ("option", "start"),
        *((None, word) for word in ("Eight", "Nine")),
    ]


@pytest.mark.parametrize("code", ["tr(f'Hi {name}')", "tr('Hi ' + name)", "tr.plural(*pair, 2)"])
def test_a_sentence_in_pieces_is_refused(tmp_path, code):
    with pytest.raises(SyntaxError, match=r"feature\.py:1"):
        extracted(tmp_path, code)
