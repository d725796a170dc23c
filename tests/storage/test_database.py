import hashlib
import sqlite3
from contextlib import closing
from dataclasses import replace
from importlib.resources import files

import pytest

from bot.storage import schema
from bot.storage.database import Database
from bot.storage.errors import ConflictError, DatabaseRefusedError
from bot.storage.matches import MatchStore
from bot.storage.models import Cause, Entry
from tests.seeding import finished, store_finished_matches


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def one(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchone()[0]


@pytest.fixture
async def path(tmp_path):
    await store_finished_matches(tmp_path / "bot.db", 1, [[(1, 100), (2, 0)]])
    return tmp_path / "bot.db"


def scribble(path):
    with path.open("r+b") as file:
        file.seek(3 * 4096)
        file.write(b"\xff" * 8192)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("not a database, " * 20), "is corrupt"),
        (scribble, "is corrupt"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "is corrupt"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer version"),
        (lambda path: (path.unlink(), sql(path, "CREATE TABLE notes (x)")), "another program"),
    ],
)
async def test_a_file_that_must_not_be_used_is_refused_untouched(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(DatabaseRefusedError, match=message):
        await Database.open(path)
    assert path.read_bytes() == before


async def test_a_bad_path_is_named(tmp_path):
    with pytest.raises(DatabaseRefusedError, match="is a folder"):
        await Database.open(tmp_path)
    with pytest.raises(DatabaseRefusedError, match="missing does not exist"):
        await Database.open(tmp_path / "missing" / "bot.db")


async def test_an_upgrade_keeps_the_data_or_else_changes_nothing(path, monkeypatch):
    released, version = schema.migrations(), one(path, "PRAGMA user_version")
    added = "ALTER TABLE seats ADD COLUMN colour TEXT;"
    monkeypatch.setattr(schema, "migrations", lambda: [*released, added, "NOT SQL;"])
    with pytest.raises(DatabaseRefusedError):
        await Database.open(path)
    assert one(path, "PRAGMA user_version") == version

    monkeypatch.setattr(schema, "migrations", lambda: [*released, added])
    await (await Database.open(path)).close()
    assert one(path, "PRAGMA user_version") == version + 1
    assert one(path, "SELECT count(*) FROM seats WHERE colour IS NULL") == 2


@pytest.mark.parametrize("version", range(1, len(schema.migrations())))
async def test_every_earlier_schema_upgrades(tmp_path, monkeypatch, version):
    path, scripts = tmp_path / "old.db", schema.migrations()
    with monkeypatch.context() as patch:
        patch.setattr(schema, "migrations", lambda: scripts[:version])
        database = await Database.open(path)
        info = await MatchStore(database).create(finished(1, [(1, 9)])._replace(result=None))
        await database.close()
    database = await Database.open(path)
    assert await MatchStore(database).load(info.id) == (info, ())
    await MatchStore(database).create(finished(1, [(1, 100), (2, 0)]))
    await database.close()


def test_released_migrations_never_change():
    released = {
        "001_matches.sql": "61879106ce703a5d",
        "002_results.sql": "227c4fcaad5d192c",
        "003_servers_and_people.sql": "0fcc9e46021f3f89",
    }
    folder = files("bot.storage") / "migrations"
    for name, digest in released.items():
        text = (folder / name).read_text(encoding="utf-8")
        assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest, name


async def test_the_database_refuses_a_second_write_of_the_same_move_or_result(path):
    database = await Database.open(path)
    store, change = MatchStore(database), finished(1, [(1, 100), (2, 0)])
    move = change._replace(entries=(Entry("draw", Cause.CHOSEN),), result=None)
    info = await store.create(move)
    next_revision = replace(info, revision=1)
    for repeat in (
        move._replace(info=info, entries=()),
        move._replace(info=next_revision),
        change._replace(info=replace(next_revision, id=1)),
    ):
        with pytest.raises(ConflictError):
            await store.save(repeat)
    await database.close()
    assert one(path, "SELECT sum(revision) FROM matches") == 0
    assert one(path, "SELECT max(matches) FROM standings") == 1
