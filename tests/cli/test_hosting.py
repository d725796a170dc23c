import asyncio
import logging
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import discord
import pytest

from bot.cli.logs import RedactingFormatter
from bot.engine.tiles import Tile
from tests.seeding import store_finished_matches


@pytest.fixture
def database(empty_folder):
    path = empty_folder / "bendomino.db"
    asyncio.run(store_finished_matches(path, 1, [[(1, 100), (2, 0)]]))
    return path


def test_help_and_version():
    def module(flag):
        return subprocess.check_output([sys.executable, "-m", "bot", flag], text=True)

    assert module("--version") == f"bendomino {version('bendomino')}\n"
    assert "With no subcommand, runs the bot" in module("--help")


def test_a_checkout_that_is_not_installed_knows_its_version():
    # -S leaves out site-packages, and with it the installed copy's metadata.
    command = [sys.executable, "-S", "-m", "bot", "--version"]
    output = subprocess.check_output(command, text=True, cwd=Path(__file__).parents[2])
    assert output == f"bendomino {version('bendomino')}\n"


@pytest.mark.parametrize("command", [[], ["doctor", "--offline"]])
def test_a_missing_token_gets_one_line_that_says_what_to_do(bendomino, command):
    status, _, errors = bendomino(*command)
    assert status == 1
    assert errors.count("\n") == 1
    assert "DISCORD_TOKEN is not set" in errors
    assert "Reset Token" in errors


def test_a_refused_database_stops_the_bot_before_it_logs_in(bendomino, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    monkeypatch.setattr(discord.Client, "login", None)
    Path("bendomino.db").write_text("nonsense " * 20)
    status, _, errors = bendomino()
    assert status == 1
    assert errors.startswith("bendomino: The database bendomino.db is corrupt")


def test_doctor_offline(bendomino, empty_folder, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    status, out, _ = bendomino("doctor", "--offline")
    assert status == 0
    assert f"Database: {empty_folder / 'bendomino.db'}" in out
    assert "secret" not in out
    assert "wipe" not in out
    assert list(empty_folder.iterdir()) == []
    monkeypatch.setenv("DYNO", "worker.1")
    assert "may wipe its disk" in bendomino("doctor", "--offline")[1]
    Path("bendomino.db").write_text("nonsense " * 20)
    status, _, errors = bendomino("doctor", "--offline")
    assert (status, "is corrupt" in errors) == (1, True)


def test_backup_overwrites_nothing_by_accident(bendomino, database):
    assert bendomino("backup", "copy.db")[0] == 0
    assert "add --force" in bendomino("backup", "copy.db")[2]
    assert bendomino("backup", "copy.db", "--force")[0] == 0
    assert "live database" in bendomino("backup", database, "--force")[2]
    assert "Cannot write" in bendomino("backup", "no/such/folder.db")[2]
    good = Path("copy.db").read_bytes()
    database.write_text("nonsense " * 20)
    assert bendomino("backup", "copy.db", "--force")[0] == 1
    assert Path("copy.db").read_bytes() == good
    database.unlink()
    assert "There is no database" in bendomino("backup", "other.db")[2]


def test_rebuild(bendomino, database):
    assert "Finished matches: 1" in bendomino("rebuild")[1]


def test_logs_hide_tokens_and_tiles_even_in_an_errors_text():
    error = KeyError(f"a.b-c at /webhooks/12/aW50.ZX/messages with {Tile(2, 5)!r} and 3-6 A")
    record = logging.LogRecord(
        "bot", logging.ERROR, "", 0, "match-1-2", (), (KeyError, error, None)
    )
    text = RedactingFormatter("a.b-c").format(record)
    assert "[token] at /webhooks/12/[token]/messages with [tile] and [tile] A" in text
    assert "match-1-2" in text
    record = logging.makeLogRecord({"msg": "at postgres://ann:se@cret@db/games"})
    assert RedactingFormatter("a").format(record).endswith("postgres://ann:[password]@db/games")
