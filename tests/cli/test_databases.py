"""copy, backup, doctor and rebuild, on SQLite and on PostgreSQL."""

import asyncio
import shutil
import socket
from pathlib import Path

import pytest

from bot.cli.copy import show_progress
from bot.storage.database import Database
from bot.storage.matches import MatchStore
from bot.storage.schema import metadata
from tests.databases import Place
from tests.games import DATA
from tests.postgres import PASSWORD
from tests.seeding import fill_every_table, finished, store_finished_matches


def with_database(place, work):
    async def run():
        database = await Database.open(place.location)
        try:
            return await work(database)
        finally:
            await database.close()

    return asyncio.run(run())


def contents(place):
    return {
        name: set(place.sql(f"SELECT {', '.join(table.c.keys())} FROM {name}"))
        for name, table in metadata.tables.items()
    }


def new_match(place):
    return with_database(place, lambda db: MatchStore(db).create(finished(1, [(1, 9), (2, 0)]))).id


def test_copy_there_and_back_keeps_every_table_and_reuses_no_id(
    bendomino, sqlite_place, postgres_place
):
    shutil.copy(DATA / "version-1.0.0.db", sqlite_place.location)
    with_database(sqlite_place, lambda database: fill_every_table(database, 2**62))
    deleted = new_match(sqlite_place)
    with_database(sqlite_place, lambda db: db.write(delete_match(deleted)))
    original, back = contents(sqlite_place), Place("back.db")
    assert all(original.values())

    with_database(postgres_place, Database.check)
    rules = "SELECT conname, convalidated, pg_get_constraintdef(oid) FROM pg_constraint"
    before = set(postgres_place.sql(rules))
    status, out, _ = bendomino("copy", sqlite_place.setting, postgres_place.setting)
    assert set(postgres_place.sql(rules)) == before
    assert status == 0
    assert f"log: {len(original['log'])} of {len(original['log'])}\n" in out
    assert f"verified {sum(map(len, original.values()))} rows" in out
    assert PASSWORD not in out
    assert postgres_place.sql("SELECT 1 FROM pg_stats WHERE tablename = 'standings'")
    assert bendomino("copy", postgres_place.setting, back.setting)[0] == 0

    assert contents(postgres_place) == contents(back) == contents(sqlite_place) == original
    assert new_match(postgres_place) == new_match(back) == deleted + 1


def delete_match(match_id):
    matches = metadata.tables["matches"]
    return matches.delete().where(matches.c.id == match_id)


def test_copy_fills_a_target_that_a_bot_has_only_started_on_and_no_other(bendomino, place):
    source = shutil.copy(DATA / "version-1.0.0.db", Path("old.db"))
    with_database(place, Database.check)
    status, out, _ = bendomino("copy", source, place.setting)
    assert (status, "Packing old matches" in out) == (0, True)
    assert source.read_bytes() == (DATA / "version-1.0.0.db").read_bytes()
    before = contents(place)
    for again in (source, place.setting):
        status, _, errors = bendomino("copy", again, place.setting)
        assert (status, "is not empty" in errors or "already using" in errors) == (1, True)
    assert contents(place) == before


def test_a_copy_that_differs_or_fails_leaves_the_target_empty(
    bendomino, sqlite_place, postgres_place
):
    new_match(sqlite_place)
    target = Place("target.db")
    with_database(target, Database.check)
    target.sql("CREATE TRIGGER rot AFTER INSERT ON seats BEGIN UPDATE seats SET name = 'P'; END")
    assert "seats, the copy differs" in bendomino("copy", sqlite_place.setting, target.setting)[2]
    sqlite_place.sql("UPDATE seats SET missed_turns = 'damaged'")
    errors = bendomino("copy", sqlite_place.setting, postgres_place.setting)[2]
    assert "in the table seats, a value does not fit its column" in errors
    sqlite_place.sql("UPDATE seats SET missed_turns = 0, name = 'a' || char(0)")
    errors = bendomino("copy", sqlite_place.setting, postgres_place.setting)[2]
    assert "in the table seats, a value does not fit its column" in errors
    sqlite_place.sql("UPDATE seats SET name = 'P', match_id = 77")
    assert "foreign key" in bendomino("copy", sqlite_place.setting, postgres_place.setting)[2]
    assert contents(target)["matches"] == contents(postgres_place)["matches"] == set()


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    for done in (1000, 4000):
        show_progress("log", done, 4000)
    assert capsys.readouterr().out == (
        f"\r[{'#' * 6:24}] log: 1,000 of 4,000\r[{'#' * 24}] log: 4,000 of 4,000\n"
    )


async def test_backup_and_doctor_work_beside_a_running_bot_and_copy_does_not(
    bendomino, postgres_place, monkeypatch
):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    monkeypatch.setenv("DATABASE_URL", postgres_place.setting.replace("postgresql", "postgres"))
    monkeypatch.setenv("DYNO", "worker.1")

    async def said(*arguments):
        _, out, errors = await asyncio.to_thread(bendomino, *arguments)
        assert PASSWORD not in out + errors
        return out + errors

    assert "will be created" in await said("doctor", "--offline")
    assert "There is nothing in" in await said("backup", "copy.db")
    await store_finished_matches(postgres_place.location, 1, [[(1, 100), (2, 0)]])
    assert "Finished matches: 1" in await said("rebuild")
    running = await Database.open(postgres_place.location)
    report = await said("doctor", "--offline")
    assert f"Database: {postgres_place.location}\n          ok\nToken" in report
    assert "Copied postgresql://bot@" in await said("backup", "copy.db")
    assert "use bendomino copy" in await said("backup", postgres_place.setting)
    assert "Stop that one first" in await said("rebuild")
    assert "Stop that one first" in await said("copy", postgres_place.setting, "other.db")
    await running.check()
    await running.close()
    assert [path.name for path in Path().iterdir()] == ["copy.db"]  # noqa: ASYNC240
    assert contents(Place("copy.db")) == contents(postgres_place)


def test_a_wrong_url_gets_one_sentence_without_the_password(bendomino, postgres_place, monkeypatch):
    good = postgres_place.setting
    port = good.rpartition(":")[2].partition("/")[0]
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for wrong, reason in {
            good.replace(PASSWORD, f"{PASSWORD}@/#?"): "the user or the password is wrong",
            f"{good}_2": "no database of that name",
            good.replace(f":{port}/", f":{deaf.getsockname()[1]}/"): "nothing answers",
            f"{good}?sslmode=require": "the server has no TLS",
            f"{good}?sslmode=yes": "has an sslmode that is none of",
            f"{good}?colour=red": '"colour"',
            good.replace(f":{port}/", ":port/"): "not a well-formed URL",
        }.items():
            monkeypatch.setenv("BENDOMINO_DB", wrong)
            status, out, errors = bendomino("doctor", "--offline")
            assert (status, errors.count("\n"), reason in errors) == (1, 1, True), errors
            assert PASSWORD not in out + errors
    monkeypatch.setenv("BENDOMINO_DB", f"{good}?sslmode=disable&channel_binding=prefer")
    assert bendomino("doctor", "--offline")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["missing.db", "new.db"], "There is no database at"),
        (["junk.db", "new.db"], "junk.db is corrupt"),
        (["junk.db", "mysql://root:secret@127.0.0.1/x"], "TARGET must be the path of a file"),
    ],
)
def test_copy_names_what_is_wrong(bendomino, arguments, reason):
    Path("junk.db").write_text("nonsense " * 20)
    status, _, errors = bendomino("copy", *arguments)
    assert (status, reason in errors, "secret" in errors) == (1, True, False), errors
    assert not Path("new.db").exists()
