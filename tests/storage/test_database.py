import asyncio
import sqlite3
from contextlib import aclosing, closing
from dataclasses import replace

import aiosqlite
import pytest

from bot.storage import schema
from bot.storage.database import Database
from bot.storage.errors import ConflictError, DatabaseBusyError, DatabaseRefusedError
from bot.storage.matches import MatchStore
from bot.storage.models import Cause, Entry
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


async def test_a_write_to_sqlite_takes_one_trip_to_its_thread(opened, monkeypatch):
    trips, trip = [], aiosqlite.Connection._execute
    monkeypatch.setattr(
        aiosqlite.Connection, "_execute", lambda *given: trips.append(1) or trip(*given)
    )
    await opened.write(schema.heartbeat.update().values(at=5))
    # With its BEGIN and its COMMIT.
    assert len(trips) == 3


async def test_a_query_that_is_left_half_read_holds_no_lock(path, opened):
    await opened.write(schema.heartbeat.update().values(at=5))
    async with aclosing(await opened.backend.connect(writes=False)) as reader:
        async with reader.stream(schema.seats.select()) as rows:
            assert await rows.fetchone()
        with closing(sqlite3.connect(path, timeout=0)) as other:
            is_blocked, *_ = other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    assert not is_blocked
