import asyncio
import sqlite3
from contextlib import aclosing, closing
from dataclasses import replace

import pytest

from bot.storage import schema
from bot.storage.backends import sqlite_eraser
from bot.storage.database import Database
from bot.storage.errors import ConflictError, DatabaseBusyError, DatabaseRefusedError
from bot.storage.matches import MatchStore
from bot.storage.models import Cause, Entry
from bot.storage.people import PeopleStore
from tests.loopback.process import until
from tests.seeding import finished, store_finished_matches


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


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
        (lambda path: sql(path, "UPDATE bendomino_version SET version_num = 99"), "newer"),
        (lambda path: sql(path, "DELETE FROM bendomino_version"), "is corrupt"),
        (lambda path: path.write_bytes(b""), "is an empty file"),
        (lambda path: path.write_bytes(b"S"), "is an empty file"),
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


async def test_a_newer_or_foreign_postgres_database_is_refused_untouched(postgres_place):
    place = postgres_place
    place.sql("CREATE TABLE notes (x int)")
    with pytest.raises(DatabaseRefusedError, match="another program's"):
        await Database.open(place.location)
    assert place.sql("SELECT to_regclass('matches')") == [(None,)]
    place.sql("DROP TABLE notes")
    await (await Database.open(place.location)).close()
    place.sql("UPDATE bendomino_version SET version_num = '099'")
    with pytest.raises(DatabaseRefusedError, match="newer version"):
        await Database.open(place.location)


async def test_the_database_refuses_a_second_write_of_the_same_move_or_result(place, database):
    store, change = MatchStore(database), finished(1, [(1, 100), (2, 0)])
    await store.create(change)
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
    assert place.sql("SELECT sum(revision) FROM matches") == [(0,)]
    assert place.sql("SELECT max(matches) FROM standings") == [(1,)]


async def test_another_programs_lock_refuses_the_write_and_not_the_next(place):
    database = await Database.open(place.location, busy_seconds=0.05)
    store = MatchStore(database)
    with place.locked(), pytest.raises(DatabaseBusyError):
        await store.create(finished(1, [(1, 100), (2, 0)]))
    await store.create(finished(1, [(1, 100), (2, 0)]))
    await database.close()
    assert place.sql("SELECT count(*) FROM matches") == [(1,)]


@pytest.mark.parametrize("turns", [1, 3, 6, 12])
async def test_a_cancelled_write_is_whole_or_absent(place, database, turns):
    store = MatchStore(database)
    writing = asyncio.create_task(store.create(finished(1, [(1, 100), (2, 0)])))
    for _ in range(turns):
        await asyncio.sleep(0.0005)
    writing.cancel()
    await asyncio.wait([writing])
    await store.create(finished(1, [(1, 100), (2, 0)]))
    assert place.sql("SELECT count(*) FROM matches") == place.sql(
        "SELECT max(matches) FROM ratings"
    )


@pytest.fixture
async def opened(path):
    database = await Database.open(path)
    yield database
    await database.close()


async def test_a_query_that_is_left_half_read_holds_no_lock(path, opened):
    await opened.write(schema.heartbeat.update().values(at=5))
    async with aclosing(await opened.backend.connect(writes=False)) as reader:
        async with reader.stream(schema.seats.select()) as rows:
            assert await rows.fetchone()
        with closing(sqlite3.connect(path, timeout=0)) as other:
            is_blocked, *_ = other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    assert not is_blocked


LEAVER = 2**62 + 1


def is_on_disk(path):
    return any(f"P{LEAVER}".encode() in file.read_bytes() for file in path.parent.glob("bot.db*"))


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_forgotten_name_is_erased_once_a_reader_has_gone(path, monkeypatch, restarts):
    monkeypatch.setattr(sqlite_eraser, "_AGAIN_SECONDS", 0.01)
    # Were the erasing to wait for the reader as a write would, it would never end.
    database = await Database.open(path, busy_seconds=3600)
    await MatchStore(database).create(finished(1, [(LEAVER, 100), (2, 0)]))
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM seats").fetchall()
        await PeopleStore(database).forget(LEAVER)
        await MatchStore(database).create(finished(1, [(1, 100), (2, 0)]))
        if restarts:
            await database.close()
            database = await Database.open(path)
        assert is_on_disk(path)
        reader.execute("COMMIT")
        await until(lambda: not is_on_disk(path))
    await database.close()


async def test_a_forgotten_name_is_erased_beside_a_reader_that_always_returns(path, monkeypatch):
    """As Litestream does: it lets go only for its own checkpoints."""
    monkeypatch.setattr(sqlite_eraser, "_AGAIN_SECONDS", 3600)
    database = await Database.open(path)
    await MatchStore(database).create(finished(1, [(LEAVER, 100), (2, 0)]))
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM seats").fetchall()
        await PeopleStore(database).forget(LEAVER)
        for step in ("COMMIT", "PRAGMA wal_checkpoint(PASSIVE)", "BEGIN", "SELECT * FROM seats"):
            reader.execute(step).fetchall()
        assert is_on_disk(path)
        await database.write(schema.heartbeat.update().values(at=5))
        assert not is_on_disk(path)
    await database.close()
