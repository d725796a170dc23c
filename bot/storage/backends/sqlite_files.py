"""Which SQLite files are safe to open or to replace, and the lock that keeps other processes out.

Nothing here reads a database with `open`: closing that would drop SQLite's locks on it.
"""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import filelock
from sqlalchemy.exc import DBAPIError

from bot.storage import migrations
from bot.storage.backends.private_files import hand_over, lock_for, new_file
from bot.storage.errors import (
    ConflictError,
    DatabaseBusyError,
    DatabaseRefusedError,
    DiskFullError,
    StorageError,
)

# Marks the files of release 1.0.0, which have no table of versions.
APPLICATION_ID = int.from_bytes(b"Bend")
# The files that go with a database, by what they add to its name. The first two hold data.
JOURNALS = ("-wal", "-journal")
ENDINGS = (*JOURNALS, "-shm", ".lock")

_BACKUPS = "-backups"
# SQLite takes a shorter file for a new database, and deletes the journals beside it.
_HEADER_BYTES = 100
# Checking this much takes about a twentieth of a second.
_READ_AT_START_BYTES = 4_000_000
# Less free space than this is not worth rewriting a file for.
_SPARE_BYTES = 1_000_000
_RESTORE = "It was not touched. Put a backup in its place with bendomino restore."
_ERRORS = {
    sqlite3.SQLITE_BUSY: DatabaseBusyError,
    sqlite3.SQLITE_LOCKED: DatabaseBusyError,
    sqlite3.SQLITE_FULL: DiskFullError,
    sqlite3.SQLITE_CONSTRAINT: ConflictError,
}

_log = logging.getLogger(__name__)


def beside(path: Path, ending: str) -> Path:
    return Path(f"{path.resolve()}{ending}")


def backups_folder(path: Path) -> Path:
    """Named so that `rm bendomino.db*` spares it."""
    real = path.resolve()
    return real.parent / f"{real.name.replace('.', '-')}{_BACKUPS}"


def damage_note(path: Path) -> Path:
    return backups_folder(path) / "damaged"


def size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def connect(path: Path, mode: str = "ro", timeout: float = 5.0) -> closing[sqlite3.Connection]:
    """Never creates the file."""
    address = f"{path.resolve().as_uri()}?mode={mode}"
    return closing(sqlite3.connect(address, timeout, uri=True))


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        if not isinstance(cause, sqlite3.Error):
            raise
        primary_code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        raise _ERRORS.get(primary_code, StorageError)(str(cause)) from error


@contextmanager
def held_by_this_process(path: Path) -> Iterator[None]:
    lock = lock_for(path)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise DatabaseRefusedError(
            f"Another Bendomino process is already using {path}. Stop that one first."
        ) from None
    except OSError as error:
        raise DatabaseRefusedError(f"Cannot lock the database {path}: {error.strerror}.") from None
    try:
        hand_over(Path(lock.lock_file), path)
        yield
    finally:
        lock.release()


def check_name(path: Path) -> None:
    """Refuses a place where a database would be deleted, or would spoil something else."""
    real = path.resolve()
    if path.is_dir():
        problem = "is a folder. Name a file inside it"
    elif path.exists() and not path.is_file():
        problem = "is not an ordinary file. Name another"
    elif real.name.lower().endswith(ENDINGS) or real.name == ".env":
        problem = "has a name that is kept for the files beside a live database. Name another file"
    elif real.parent.name.endswith(_BACKUPS) and any(
        backups_folder(other) == real.parent for other in real.parent.parent.glob("*")
    ):
        problem = (
            "is among the automatic backups, which are deleted in time. Name a file elsewhere, "
            "or use bendomino restore"
        )
    else:
        return
    raise DatabaseRefusedError(f"{path} {problem}.")


def check_writable(path: Path) -> None:
    check_name(path)
    folder = path.resolve().parent
    if not folder.is_dir():
        raise DatabaseRefusedError(
            f"The folder {folder} does not exist. Create it, or change BENDOMINO_DB."
        )
    for place in (
        folder,
        path,
        backups_folder(path),
        *(beside(path, ending) for ending in ENDINGS),
    ):
        if place.exists() and not os.access(place, os.W_OK):
            raise DatabaseRefusedError(
                f"This user may not write to {place}. Make it the owner (chown), or change "
                "BENDOMINO_DB."
            )


def version_at_start(path: Path, known: int) -> int:
    """Of a large file only the schema is read, unless it has been found damaged before."""
    is_suspect = damage_note(path).exists()
    version = checked_version(path, known, whole=is_suspect or size(path) <= _READ_AT_START_BYTES)
    damage_note(path).unlink(missing_ok=True)
    return version


@contextmanager
def noting_damage(path: Path) -> Iterator[None]:
    """Around a check of a running bot's file. After a refusal, the next start reads all of it."""
    try:
        yield
    except DatabaseRefusedError:
        with suppress(OSError):
            damage_note(path).touch(0o600)
        raise


def checked_version(path: Path, known: int, *, whole: bool = True) -> int:
    """The file's schema version, 0 if it is new. Only reads; raises if it must not be used."""
    version = _version(path, whole) if path.exists() else 0
    migrations.refuse_newer(path, version, known)
    journals = [] if path.exists() else [beside(path, ending) for ending in JOURNALS]
    traces = [*filter(size, journals), *filter(Path.exists, [backups_folder(path)])]
    if version == 0 and traces:
        raise DatabaseRefusedError(
            f"The database {path} is gone, though a bot has used it. Put it back, or run "
            f"bendomino restore. To start with nothing, move {traces[0]} away."
        )
    return version


def _version(path: Path, whole: bool) -> int:
    if size(path) < _HEADER_BYTES:
        raise DatabaseRefusedError(
            f"The database {path} is an empty file, or nearly. {_RESTORE} If it never held "
            "anything, delete it."
        )
    try:
        with connect(path) as connection:
            if whole and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise DatabaseRefusedError(f"The database {path} is corrupt. {_RESTORE}")
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            (owner,) = connection.execute("PRAGMA application_id").fetchone()
            if migrations.VERSION_TABLE in tables:
                stamp = f"SELECT max(version_num) FROM {migrations.VERSION_TABLE}"
            elif owner == APPLICATION_ID:
                stamp = "PRAGMA user_version"
            elif owner or tables:
                raise DatabaseRefusedError(
                    f"{path} is another program's database. It was not touched. Name another file."
                )
            else:
                return 0
            return int(connection.execute(stamp).fetchone()[0])
    except sqlite3.OperationalError as error:
        raise DatabaseRefusedError(f"Cannot read the database {path}: {error}.") from None
    except (sqlite3.DatabaseError, TypeError, ValueError) as error:
        raise DatabaseRefusedError(
            f"The database {path} is corrupt ({error}). {_RESTORE}"
        ) from None


def used_version(path: Path, known: int) -> int:
    """As `checked_version`, for a file that must hold something."""
    if not (version := checked_version(path, known)):
        raise DatabaseRefusedError(f"There is nothing in {path} yet.")
    return version


def create(path: Path) -> None:
    """Born private, which SQLite passes on to its journals, and never empty, even in a crash."""
    with new_file(path) as partial, closing(sqlite3.connect(partial)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")


def shrink(path: Path) -> bool:
    """Rewrites a file of which a quarter is free, as after an upgrade, and says if it did."""
    with connect(path, "rw") as connection:
        pages, free, page_bytes = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        if 4 * free < pages or free * page_bytes < _SPARE_BYTES:
            return False
        _log.info("Giving %d MB of the database's file back to the disk", free * page_bytes // 1e6)
        try:
            connection.execute("VACUUM")
        except sqlite3.OperationalError as error:
            _log.warning("The file keeps its size until the next start: %s", error)
        return True


def matches_begun(path: Path) -> int:
    """This only ever grows in one club's database. It is 0 for a file that cannot be read."""
    if size(path) < _HEADER_BYTES:
        return 0
    try:
        with connect(path) as connection:
            counter = "SELECT max(seq) FROM sqlite_sequence WHERE name = 'matches'"
            return connection.execute(counter).fetchone()[0] or 0
    except sqlite3.Error:
        return 0


def copy_file(source: Path, destination: Path, known: int) -> None:
    """The source may be in use. Only a whole, sound copy, with no less history, replaces a file."""
    used_version(source, known)
    with new_file(destination) as partial:
        with storage_errors(), connect(source) as live, closing(sqlite3.connect(partial)) as copy:
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        used_version(partial, known)
        if (before := matches_begun(destination)) > (now := matches_begun(partial)):
            raise DatabaseRefusedError(
                f"{destination} has seen {before:,} matches and the database only {now:,}, so it "
                "was kept. If the database has lost data, use bendomino restore. If not, move "
                "that file away."
            )
