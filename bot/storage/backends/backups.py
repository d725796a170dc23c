"""The automatic backups, in a folder beside a SQLite file, and putting one back."""

import logging
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.storage import migrations
from bot.storage.backends import sqlite_files as files
from bot.storage.backends.private_files import hand_over, make_private, scratch_folder, sweep
from bot.storage.errors import DatabaseRefusedError, DiskFullError

KEPT_DAYS = 7

_BACKUP = re.compile(r"\d{4}-\d\d-\d\d(-before-schema-\d+|-rescued)?\.db")
# What a restore put aside, with its journals. It may be spoilt.
_REPLACED = re.compile(r"\d{4}-\d\d-\d\d-replaced-\d+\.db(-wal|-journal|-shm)?")

_log = logging.getLogger(__name__)


def make_folder(database: Path) -> Path:
    """That it exists also says that a bot has used the database."""
    folder = files.backups_folder(database)
    folder.mkdir(mode=0o700, exist_ok=True)
    hand_over(folder, database)
    make_private(folder)
    return folder


def newest_first(database: Path) -> list[Path]:
    found = _named(database, _BACKUP)
    return sorted(found, key=lambda path: (path.name[:10], path.stat().st_mtime), reverse=True)


def before_upgrade(database: Path, schema: int) -> None:
    backup = _save(database, f"{_now():%Y-%m-%d}-before-schema-{schema:03}.db", schema)
    _log.info("The database as it was before this upgrade is in %s", backup)


def keep_up(database: Path, *, check: bool = False) -> None:
    """Make today's backup if it is lacking. Old ones go only while it and the database are sound.

    With `check`, the database is read for damage even if there is nothing else to do.
    """
    folder, today, known = make_folder(database), _now().date(), migrations.newest()
    sweep(folder)
    sweep(folder.parent)
    latest = folder / f"{today}.db"
    with files.noting_damage(database):
        if check or files.damage_note(database).exists():
            files.used_version(database, known)
        if is_new := not latest.exists():
            _save(database, latest.name, known)
        expired = _expired(database, str(today - timedelta(KEPT_DAYS)), files.matches_begun(latest))
        if expired and not is_new:
            files.used_version(database, known)
    if expired and not is_new:
        files.used_version(latest, known)
    for old in expired:
        old.unlink()


def _expired(database: Path, last_day: str, matches: int) -> list[Path]:
    expired = []
    for old in _named(database, _BACKUP) + _named(database, _REPLACED):
        if old.name[:10] > last_day:
            continue
        if _BACKUP.fullmatch(old.name) and files.matches_begun(old) > matches:
            _log.warning("Keeping %s, as it holds matches that the database has lost", old)
        else:
            expired.append(old)
    return expired


def rescue(copy: Path, database: Path) -> None:
    """Keep a copy of a database whose own file has gone."""
    backup = make_folder(database) / f"{_now().date()}-rescued.db"
    files.copy_file(copy, backup, migrations.newest())
    _log.error(
        "%s has gone. Stop the bot and run bendomino restore: all is in %s", database, backup
    )


def newest_sound(database: Path) -> Path | None:
    for backup in newest_first(database):
        try:
            files.used_version(backup, migrations.newest())
        except DatabaseRefusedError:
            continue
        return backup
    return None


def restore(backup: Path, database: Path) -> Path | None:
    """Gives where the file that was in its place has gone, if there was one."""
    files.check_writable(database)
    database = database.resolve()
    with files.held_by_this_process(database), scratch_folder(database.parent) as scratch:
        restored = scratch / "restored.db"
        files.copy_file(backup, restored, migrations.newest())
        _count_on(restored, [database, *newest_first(database)])
        hand_over(restored, database)
        aside = make_folder(database) / f"{_now():%Y-%m-%d-replaced-%H%M%S%f}.db"
        for ending in ("", *files.JOURNALS):
            if (old := files.beside(database, ending)).exists():
                make_private(old)
                shutil.move(old, f"{aside}{ending}")
        files.beside(database, "-shm").unlink(missing_ok=True)
        # Litestream's notes are about the file that has gone. It starts afresh without them.
        shutil.rmtree(litestream_folder(database), ignore_errors=True)
        restored.replace(database)
    return aside if aside.exists() else None


def litestream_folder(database: Path) -> Path:
    return database.with_name(f".{database.name}-litestream")


def _count_on(restored: Path, others: list[Path]) -> None:
    """No later match takes the number of a lost one, whose buttons are still in Discord."""
    last = max(map(files.matches_begun, [restored, *others]))
    with files.storage_errors(), files.connect(restored, "rw") as connection, connection:
        connection.execute("DELETE FROM sqlite_sequence WHERE name = 'matches'")
        connection.execute("INSERT INTO sqlite_sequence VALUES ('matches', ?)", [last])


def _save(database: Path, name: str, known: int) -> Path:
    backup = make_folder(database) / name
    # A backup must not take the room that the next move needs.
    if shutil.disk_usage(backup.parent).free < 2 * files.size(database):
        raise DiskFullError("the disk has too little room for a backup")
    files.copy_file(database, backup, known)
    hand_over(backup, database)
    return backup


def _named(database: Path, pattern: re.Pattern[str]) -> list[Path]:
    found = files.backups_folder(database).glob("*")
    return [path for path in found if pattern.fullmatch(path.name)]


def _now() -> datetime:
    return datetime.now(UTC)
