"""Backups, automatic and asked for, and restoring them."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from filelock import FileLock

from bot.runtime.background import Background
from bot.runtime.tuning import Tuning
from bot.storage import migrations
from bot.storage.backends import backups, daily_backups, sqlite_files
from bot.storage.backends.private_files import scratch_folder, sweep
from bot.storage.database import Database
from bot.storage.errors import DatabaseRefusedError, StorageError
from bot.storage.matches import MatchStore
from tests.cli.test_databases import contents, new_match, with_database
from tests.databases import Place
from tests.games import DATA
from tests.loopback.process import until
from tests.seeding import finished

FOLDER = Path("bendomino-db-backups")
RELEASED = DATA / "version-1.0.0.db"

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes and signals")


@pytest.fixture
def live(empty_folder, sqlite_place, migrated_file, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    shutil.copy(migrated_file, sqlite_place.location)
    new_match(sqlite_place)
    return sqlite_place


@pytest.fixture
def on_day(live, monkeypatch):
    """The bot's hourly look, so many days into 2030."""

    def look(day):
        now = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(day - 1)
        monkeypatch.setattr(backups, "_now", lambda: now)
        backups.keep_up(live.location)

    return look


def kept():
    return sorted(path.name for path in FOLDER.iterdir())


def without_tables(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")


def test_a_week_of_backups_is_kept_and_nothing_else_is_deleted(live, on_day):
    on_day(1)
    for name in ("2030-01-01-before-schema-011.db", "2030-01-01-replaced-1.db-wal", "mine.db"):
        (FOLDER / name).touch()
    for day in (2, 7, 7):
        on_day(day)
    assert len(kept()) == 6
    new_match(live)
    on_day(8)
    assert kept() == ["2030-01-02.db", "2030-01-07.db", "2030-01-08.db", "mine.db"]
    assert contents(Place(FOLDER / "2030-01-08.db")) == contents(live)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (Path.unlink, "is gone"),
        (without_tables, "is gone"),
        (lambda path: path.write_bytes(b""), "is an empty file"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is corrupt"),
        (lambda path: path.write_bytes(bytes(path.stat().st_size)), "is corrupt"),
    ],
)
def test_a_lost_database_is_noticed_costs_no_backup_and_is_restored(
    bendomino, live, on_day, spoil, reason
):
    on_day(1)
    bendomino("backup", "nightly.db")
    good, nightly = contents(live), Path("nightly.db").read_bytes()
    spoil(live.location)

    for command in ("run", "doctor --offline", "rebuild", "backup nightly.db --force"):
        status, _, errors = bendomino(*command.split())
        assert (status, reason in errors, "bendomino restore" in errors) == (1, True, True), errors
    with pytest.raises(DatabaseRefusedError):
        on_day(30)
    assert (kept(), Path("nightly.db").read_bytes()) == (["2030-01-01.db", "damaged"], nightly)

    (FOLDER / "2030-01-02.db").write_text("a spoilt backup " * 20)
    assert "2030-01-01.db" in bendomino("restore")[1]
    assert contents(live) == good


def test_a_file_deleted_under_the_bot_stops_its_writes_and_loses_none(bendomino, live, caplog):
    async def play(database):
        await MatchStore(database).create(finished(1, [(1, 9), (2, 0)]))
        for path in live.location.parent.glob("bendomino.db*"):
            path.unlink()
        for _ in range(2):
            with pytest.raises(StorageError, match="has gone"):
                await MatchStore(database).create(finished(1, [(1, 9), (2, 0)]))

    with_database(live, play)
    assert caplog.text.count("run bendomino restore") == 1
    assert bendomino("restore")[0] == 0
    assert len(contents(live)["matches"]) == 2


def test_of_one_days_backups_the_later_is_restored(live, on_day):
    on_day(1)
    os.utime(FOLDER / "2030-01-01.db", (0, 0))
    backups.before_upgrade(live.location, 999)
    assert backups.newest_sound(live.location).name == "2030-01-01-before-schema-999.db"


def test_a_database_that_has_lost_its_matches_pushes_out_no_backup(
    bendomino, live, on_day, migrated_file
):
    on_day(1)
    bendomino("backup", "nightly.db")
    shutil.copy(migrated_file, live.location)
    assert "has seen 1 matches" in bendomino("backup", "nightly.db", "--force")[2]
    on_day(30)
    for backup in (FOLDER / "2030-01-01.db", Path("nightly.db")):
        assert contents(Place(backup))["matches"]


def test_restore_keeps_what_it_replaces_and_leaves_no_old_log(bendomino, live, on_day):
    on_day(1)
    before = contents(live)
    lost = new_match(live)
    # A crash leaves the latest writes in the log alone.
    script = (
        "import os, sqlite3; db = sqlite3.connect('bendomino.db', isolation_level=None);"
        "db.execute('UPDATE seats SET name = 7'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert Path("bendomino.db-wal").stat().st_size
    Path(".bendomino.db-litestream").mkdir()

    assert "name one of: 2030-01-01.db" in bendomino("restore")[2]
    status, out, _ = bendomino("restore", "2030-01-01.db")

    assert (status, contents(live)) == (0, before)
    assert not Path(".bendomino.db-litestream").exists()
    assert Place(Path(out.split()[-1])).sql("SELECT name FROM seats") == [("7",)] * 4
    assert new_match(live) == lost + 1
    on_day(8)
    assert kept() == ["2030-01-08.db"]


def test_restore_refuses_what_would_do_harm(bendomino, live):
    before = contents(live)
    Path("empty.db").touch()
    assert "is an empty file" in bendomino("restore", "empty.db")[2]
    assert "There is no backup" in bendomino("restore", "missing.db")[2]
    assert "is the live database" in bendomino("restore", "./bendomino.db")[2]
    with FileLock("bendomino.db.lock"):
        assert "Stop that one first" in bendomino("restore", RELEASED)[2]
    assert contents(live) == before


def test_a_postgresql_database_is_restored_only_while_empty(
    bendomino, live, postgres_place, monkeypatch
):
    bendomino("backup", "nightly.db")
    live.location.unlink()
    monkeypatch.setenv("DATABASE_URL", postgres_place.setting)
    assert bendomino("restore", "nightly.db")[0] == 0
    assert contents(postgres_place) == contents(Place("nightly.db"))
    assert "is not empty" in bendomino("restore", "nightly.db")[2]
    assert "taken for the live database" in bendomino("backup", "bendomino.db")[2]


def test_no_upgrade_without_a_backup(bendomino, live, monkeypatch):
    shutil.copy(RELEASED, live.location)
    with monkeypatch.context() as patch:
        full = shutil.disk_usage(".")._replace(free=1000)
        patch.setattr(shutil, "disk_usage", lambda _: full)
        assert "too little room for a backup" in bendomino("rebuild")[2]
    assert live.location.read_bytes() == RELEASED.read_bytes()

    old = live.sql("SELECT * FROM matches")
    assert "Its backup is in" in bendomino("rebuild")[1]
    (backup,) = FOLDER.iterdir()
    assert backup.name.endswith(f"before-schema-{migrations.newest():03}.db")
    assert Place(backup).sql("SELECT * FROM matches") == old != live.sql("SELECT * FROM matches")


@pytest.mark.parametrize(
    "name",
    [
        *(f"bendomino.db{ending}" for ending in ("-wal", "-shm", "-journal", ".lock")),
        "other.db-WAL",
        "bendomino-db-backups/2030-01-01.db",
        ".env",
        "${DATABASE_URL}",
    ],
)
def test_a_name_that_is_not_for_a_database_is_refused(bendomino, live, monkeypatch, name):
    if "/" in name:
        FOLDER.mkdir()
    assert bendomino("backup", name, "--force")[0] == 1
    assert bendomino("copy", "bendomino.db", name)[0] == 1
    monkeypatch.setenv("BENDOMINO_DB", name)
    assert bendomino("doctor", "--offline")[0] == 1
    assert not Path(name).exists() or not Path(name).read_bytes().startswith(b"SQLite")


def test_a_backup_does_not_replace_another_bots_database(bendomino, live):
    shutil.copy(live.location, "other.db")
    with FileLock("other.db.lock"):
        assert "already using other.db" in bendomino("backup", "other.db", "--force")[2]
    Path("other.db-wal").write_text("left by a crash")
    assert "another live database" in bendomino("backup", "other.db", "--force")[2]


async def test_the_timer_goes_on_after_a_failure(live, monkeypatch, caplog):
    monkeypatch.setattr(daily_backups, "_LOOK_SECONDS", 0.05)
    background, away = Background(), live.location.rename("away.db")
    daily_backups.start_daily_backups(live.location, background, Tuning(first_backup_seconds=0))
    await until(lambda: "The daily backup failed" in caplog.text)
    away.rename(live.location)
    await until(lambda: backups.newest_first(live.location))
    await background.close(0)


@posix_only
def test_only_the_owner_can_read_any_file(bendomino, live, on_day):
    live.location.chmod(0o644)
    Path("bendomino.db.lock").touch(0o644)
    Path("nightly.db").touch(0o644)
    with_database(live, Database.check)
    on_day(1)
    for command in ("backup nightly.db --force", "copy nightly.db new.db", "restore new.db"):
        assert bendomino(*command.split())[0] == 0
    assert [path for path in Path().rglob("*") if path.stat().st_mode & 0o077] == []


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")
def test_what_root_restores_belongs_to_the_bots_user(bendomino, live):
    os.chown(live.location, 10001, 10001)
    assert bendomino("restore", RELEASED)[0] == 0
    assert {path.stat().st_uid for path in Path().glob("bendomino?db*")} == {10001}


# Signals itself once the scratch folder holds a whole copy.
STOPPED = """
import os, sys
from bot.cli.main import main
from bot.storage.backends import sqlite_files, transfer

def stopping(function):
    def stop_first(first, *rest):
        if "scratch" in str(first) or not rest:
            os.kill(os.getpid(), int(sys.argv[1]))
        return function(first, *rest)
    return stop_first

if sys.argv[2] == "backup":
    sqlite_files.used_version = stopping(sqlite_files.used_version)
transfer._digest = stopping(transfer._digest)
sys.exit(main(sys.argv[2:]))
"""


@posix_only
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("SIGTERM", "backup new.db"),
        ("SIGTERM", "copy bendomino.db new.db"),
        ("SIGKILL", "copy bendomino.db new.db"),
    ],
)
def test_a_stopped_command_leaves_no_copy_behind(live, empty_folder, name, command):
    # An earlier schema, which `copy` upgrades in a copy of its own.
    shutil.copy(RELEASED, live.location)
    number = signal.Signals[name]
    places = {"TMPDIR": str(empty_folder), "PYTHONPATH": str(Path(__file__).parents[2])}
    line = [sys.executable, "-c", STOPPED, str(int(number)), *command.split()]
    status = subprocess.run(line, env=os.environ | places, timeout=100).returncode
    assert status == (-number if name == "SIGKILL" else 130)
    if name == "SIGKILL":
        assert list(Path().glob(".*/*.db"))
        with_database(live, Database.check)
    assert list(Path().glob(".*")) == list(Path().glob("tmp*")) == []
    assert command.startswith("backup") or not Path("new.db").exists()


def test_a_scratch_folder_that_is_in_use_is_not_swept(tmp_path):
    with scratch_folder(tmp_path) as folder:
        sweep(tmp_path)
        assert folder.exists()
    assert list(tmp_path.iterdir()) == []


def spoil_the_log(path):
    """Where no start has reason to look."""
    with closing(sqlite3.connect(path)) as connection:
        ((page,),) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'log'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(sqlite_files, "_READ_AT_START_BYTES", 0)


@pytest.mark.parametrize("occasion", ["the first look", "a new day", "an old backup"])
def test_damage_in_a_large_file_is_found_after_the_start_and_stops_the_next(
    bendomino, live, on_day, large, occasion
):
    on_day(9)
    if occasion == "an old backup":
        shutil.copy(FOLDER / "2030-01-09.db", FOLDER / "2030-01-01.db")
    before = {path: path.read_bytes() for path in FOLDER.iterdir()}
    spoil_the_log(live.location)
    with_database(live, Database.check)
    assert "is corrupt" in bendomino("doctor", "--offline")[2]

    with pytest.raises(DatabaseRefusedError, match="is corrupt"):  # noqa: PT012
        if occasion == "the first look":
            backups.keep_up(live.location, check=True)
        else:
            on_day(30 if occasion == "a new day" else 9)
    assert {path: path.read_bytes() for path in FOLDER.glob("*.db")} == before
    with pytest.raises(DatabaseRefusedError, match="is corrupt"):
        with_database(live, Database.check)
    assert bendomino("restore")[0] == 0
    with_database(live, Database.check)
    assert "damaged" not in kept()


def test_no_old_backup_goes_while_todays_is_damaged(live, on_day):
    on_day(9)
    shutil.copy(FOLDER / "2030-01-09.db", FOLDER / "2030-01-01.db")
    spoil_the_log(FOLDER / "2030-01-09.db")
    with pytest.raises(DatabaseRefusedError, match=r"09\.db is corrupt"):
        on_day(9)
    assert kept() == ["2030-01-01.db", "2030-01-09.db"]


def test_a_large_damaged_file_is_not_upgraded(live, large):
    shutil.copy(RELEASED, live.location)
    spoil_the_log(live.location)
    before = live.location.read_bytes()
    with pytest.raises(DatabaseRefusedError, match="is corrupt"):
        with_database(live, Database.check)
    assert (live.location.read_bytes(), kept()) == (before, [])
