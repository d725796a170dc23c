"""A SQLite file: which ones are safe to open, and the lock that keeps other processes out."""

import asyncio
import os
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    aclosing,
    asynccontextmanager,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from functools import partial
from pathlib import Path
from typing import cast

import aiosqlite
import filelock
import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.storage import migrations
from bot.storage.backends.sqlite_cursor import OneTripCursor
from bot.storage.errors import (
    ConflictError,
    DatabaseBusyError,
    DatabaseRefusedError,
    DiskFullError,
    StorageError,
)

APPLICATION_ID = int.from_bytes(b"Bend")
# The files that go with a database, by what they add to its name.
ENDINGS = ("-wal", "-shm", ".lock")

_RESTORE = "It was not touched. Restore a backup, or set BENDOMINO_DB to another file."
_ERRORS = {
    sqlite3.SQLITE_BUSY: DatabaseBusyError,
    sqlite3.SQLITE_LOCKED: DatabaseBusyError,
    sqlite3.SQLITE_FULL: DiskFullError,
    sqlite3.SQLITE_CONSTRAINT: ConflictError,
}
_COUNTERS = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))


class SqliteFile:
    wire = None

    def __init__(self, path: Path, busy_seconds: float, revisions: Path) -> None:
        self._path = path
        self._revisions = revisions
        self._engine = create_async_engine(
            sa.URL.create("sqlite+aiosqlite", database=str(path)),
            connect_args={"isolation_level": None, "timeout": busy_seconds},
            poolclass=sa.NullPool,
            hide_parameters=True,
        )

    async def checked_version(self) -> int:
        check_writable(self._path)
        known = migrations.newest(self._revisions)
        return await asyncio.to_thread(checked_version, self._path, known)

    @asynccontextmanager
    async def claimed(self, *, wait: bool) -> AsyncIterator[AsyncConnection]:
        check_writable(self._path)
        with held_by_this_process(self._path):
            version = await self.checked_version()
            try:
                with self.storage_errors():
                    if version < migrations.newest(self._revisions):
                        await self._upgrade()
                    writer = await self.connect(writes=True)
            except StorageError as error:
                raise DatabaseRefusedError(
                    f"Cannot open the database {self._path}: {error}."
                ) from None
            async with aclosing(writer):
                yield writer

    async def connect(self, *, writes: bool) -> AsyncConnection:
        connection = await self._engine.connect()
        try:
            driver = await _driver(connection)
            driver.cursor = partial(OneTripCursor, driver)  # type: ignore[method-assign,assignment]
            if writes:
                await driver.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                )
        except BaseException:
            await connection.close()
            raise
        return connection

    async def is_open(self, connection: AsyncConnection) -> bool:
        return not connection.invalidated

    def watched(self, connection: AsyncConnection) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def begin(self, connection: AsyncConnection) -> None:
        # Straight to the driver, as every move does this.
        await (await _driver(connection)).execute_fetchall("BEGIN IMMEDIATE")

    def storage_errors(self) -> AbstractContextManager[None]:
        return _storage_errors()

    async def flush_deleted(self, tables: Sequence[sa.Table]) -> None:
        # secure_delete has overwritten them in the file, but not in the write-ahead log.
        with suppress(DBAPIError):
            async with self._engine.connect() as connection:
                # Moves wait while this does, and Litestream's reader would never give way.
                await connection.exec_driver_sql("PRAGMA busy_timeout = 1000")
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    async def note_filled(self, connection: AsyncConnection, table: sa.Table) -> None:
        """SQLite plans well with no statistics."""

    async def last_id(self, connection: AsyncConnection, table: sa.Table) -> int:
        counter = sa.select(_COUNTERS.c.seq).where(_COUNTERS.c.name == table.name)
        highest = sa.select(sa.func.max(table.autoincrement_column))
        return max([await connection.scalar(query) or 0 for query in (counter, highest)])

    async def set_last_id(self, connection: AsyncConnection, table: sa.Table, last: int) -> None:
        if table.dialect_options["sqlite"]["autoincrement"]:
            await connection.execute(_COUNTERS.delete().where(_COUNTERS.c.name == table.name))
            await connection.execute(_COUNTERS.insert().values(name=table.name, seq=last))

    async def _upgrade(self) -> None:
        async with aclosing(await self.connect(writes=True)) as connection, connection.begin():
            # To alter a table, SQLite copies and drops it, and the drop must not cascade.
            await connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            await self.begin(connection)
            await connection.run_sync(migrations.upgrade, self._revisions)
            # Release 1.0.0 reads these two, and refuses a schema that is newer than its own.
            await connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            newest = migrations.newest(self._revisions)
            await connection.exec_driver_sql(f"PRAGMA user_version = {newest}")


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        if not isinstance(cause, sqlite3.Error):
            raise
        primary_code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        raise _ERRORS.get(primary_code, StorageError)(str(cause)) from error


async def _driver(connection: AsyncConnection) -> aiosqlite.Connection:
    return cast(aiosqlite.Connection, (await connection.get_raw_connection()).driver_connection)


@contextmanager
def held_by_this_process(path: Path) -> Iterator[None]:
    # The system drops the lock when its process dies, so a crash leaves nothing to clean up.
    lock = filelock.FileLock(f"{path.resolve()}.lock", thread_local=False, is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise DatabaseRefusedError(
            f"Another Bendomino process is already using {path}. Stop that one first."
        ) from None
    except OSError as error:
        raise DatabaseRefusedError(f"Cannot lock the database {path}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def check_writable(path: Path) -> None:
    folder = path.resolve().parent
    if path.is_dir():
        raise DatabaseRefusedError(f"{path} is a folder. Set BENDOMINO_DB to a file inside it.")
    if not folder.is_dir():
        raise DatabaseRefusedError(
            f"The folder {folder} does not exist. Create it, or change BENDOMINO_DB."
        )
    for place in (folder, path, *(Path(f"{path}{ending}") for ending in ENDINGS)):
        if place.exists() and not os.access(place, os.W_OK):
            raise DatabaseRefusedError(
                f"This user may not write to {place}. Make it the owner (chown), or change "
                "BENDOMINO_DB."
            )


def checked_version(path: Path, known: int) -> int:
    """The file's schema version, 0 if it is new. Only reads; raises if it must not be used."""
    if not path.exists():
        return 0
    try:
        with closing(open_read_only(path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            (owner,) = connection.execute("PRAGMA application_id").fetchone()
            (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
            (health,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        raise DatabaseRefusedError(f"Cannot read the database {path}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise DatabaseRefusedError(
            f"The database {path} is corrupt ({error}). {_RESTORE}"
        ) from None
    if health != "ok":
        raise DatabaseRefusedError(f"The database {path} is corrupt. {_RESTORE}")
    migrations.refuse_newer(path, version, known)
    if owner != APPLICATION_ID and (owner or version or tables):
        raise DatabaseRefusedError(f"{path} is another program's database. {_RESTORE}")
    return int(version)


def copy_file(source: Path, destination: Path) -> None:
    """The source may be in use. The copy takes its name only once it is whole and checked."""
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".backup-") as folder:
        unchecked = Path(folder) / destination.name
        with (
            _storage_errors(),
            closing(open_read_only(source)) as live,
            closing(sqlite3.connect(unchecked)) as copy,
        ):
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        checked_version(unchecked, migrations.newest())
        unchecked.replace(destination)
