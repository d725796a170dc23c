"""The open database: one writer, one reader, and the lock that keeps other processes out."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import aiosqlite
import filelock

from bot.storage import schema
from bot.storage.errors import (
    ConflictError,
    DatabaseBusyError,
    DatabaseRefusedError,
    DiskFullError,
    StorageError,
)

Parameters = Sequence[object] | Mapping[str, object]

_BUSY_SECONDS = 1.0
_ERRORS = {
    sqlite3.SQLITE_BUSY: DatabaseBusyError,
    sqlite3.SQLITE_LOCKED: DatabaseBusyError,
    sqlite3.SQLITE_FULL: DiskFullError,
    sqlite3.SQLITE_CONSTRAINT: ConflictError,
}


class Database:
    def __init__(
        self, writer: aiosqlite.Connection, reader: aiosqlite.Connection, resources: AsyncExitStack
    ) -> None:
        self._writer = writer
        # Its own connection, so that a read never sees a transaction that may yet roll back.
        self._reader = reader
        self._resources = resources
        self._writing = asyncio.Lock()

    @classmethod
    async def open(cls, path: Path) -> "Database":
        """Create or upgrade the file. Raises DatabaseRefusedError if it must not be used."""
        async with AsyncExitStack() as resources:
            schema.check_writable(path)
            resources.enter_context(_held_by_this_process(path))
            version = await asyncio.to_thread(schema.checked_version, path)
            try:
                writer = await resources.enter_async_context(_connect(path))
                await writer.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                )
                if version < len(schema.migrations()):
                    await writer.executescript(schema.upgrade_script(version))
                reader = await resources.enter_async_context(_connect(path))
            except sqlite3.Error as error:
                raise DatabaseRefusedError(f"Cannot open the database {path}: {error}.") from None
            return cls(writer, reader, resources.pop_all())

    async def close(self) -> None:
        await self._resources.aclose()

    async def rows(self, query: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with _as_storage_errors():
            return list(await self._reader.execute_fetchall(query, parameters))

    async def write(self, statement: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        """Run and commit one statement."""
        async with self.transaction() as connection:
            return list(await connection.execute_fetchall(statement, parameters))

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        async with self._writing:
            with _as_storage_errors():
                try:
                    await self._writer.execute("BEGIN IMMEDIATE")
                    yield self._writer
                    await self._writer.commit()
                except BaseException:
                    await self._writer.rollback()
                    raise

    async def flush_deleted(self) -> None:
        """Empty the write-ahead log, which would otherwise keep copies of deleted rows."""
        async with self._writing:
            with suppress(sqlite3.OperationalError):
                await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")


@asynccontextmanager
async def _connect(path: Path) -> AsyncIterator[aiosqlite.Connection]:
    async with aiosqlite.connect(path, isolation_level=None, timeout=_BUSY_SECONDS) as connection:
        connection.row_factory = sqlite3.Row
        yield connection


@contextmanager
def _held_by_this_process(path: Path) -> Iterator[None]:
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


@contextmanager
def _as_storage_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise _ERRORS.get(primary_code, StorageError)(str(error)) from error
