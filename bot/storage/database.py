"""The open database: one writer and one reader, in a process that has a claim on it."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.cluster.shards import ShardRange
from bot.storage import migrations
from bot.storage.backends.backend import Backend
from bot.storage.backends.location import Location
from bot.storage.backends.sqlite import SqliteFile
from bot.storage.errors import DatabaseAwayError, DiskFullError, StorageError

Parameters = Mapping[str, object] | None
Row = sa.Row[*tuple[Any, ...]]

_BUSY_SECONDS = 5.0
# After a failed connection the others in the queue fail at once, and do not each wait in turn.
_REDIAL_SECONDS = 0.5
_LATELY_SECONDS = 60.0


class Database:
    """`busy_seconds` is how long a write waits for a lock that another program holds.

    With `shards`, which only PostgreSQL takes, other processes may hold the other shards.
    """

    def __init__(
        self,
        location: Location,
        busy_seconds: float = _BUSY_SECONDS,
        revisions: Path = migrations.FOLDER,
        shards: ShardRange | None = None,
    ) -> None:
        self.shards = shards
        self.on_lost: Callable[[], None] = lambda: None
        self.backend: Backend
        if isinstance(location, Path):
            self.backend = SqliteFile(location, busy_seconds, revisions)
        else:
            # Imported here, so that a bot on SQLite does not carry the driver in memory.
            from bot.storage.backends.postgres import PostgresServer

            self.backend = PostgresServer(location, busy_seconds, revisions, self._lost, shards)
        # Ratings and the limits on tables count on a scope's writes coming one at a time.
        self._writer = _Link(self.backend, self._lost, writes=True)
        # Its own connection, so that a read never sees a transaction that may yet roll back.
        self._reader = _Link(self.backend, self._lost, writes=False)
        self._resources = AsyncExitStack()
        self._full_at = -math.inf

    @classmethod
    async def open(
        cls,
        location: Location,
        busy_seconds: float = _BUSY_SECONDS,
        *,
        wait: bool = False,
        revisions: Path = migrations.FOLDER,
        shards: ShardRange | None = None,
    ) -> "Database":
        """Create or upgrade the database. Raises DatabaseRefusedError if it must not be used.

        With `wait`, a PostgreSQL database that another process holds is waited for.
        """
        database = cls(location, busy_seconds, revisions, shards)
        claim = database.backend.claimed(wait=wait)
        database._writer.connection = await database._resources.enter_async_context(claim)
        return database

    async def close(self) -> None:
        self.on_lost = lambda: None
        async with self._resources:
            await self._reader.close()
            await self._writer.close()

    def owns(self, scope_id: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
        """Whether a row's scope is this process's."""
        return self.shards.holds(scope_id) if self.shards else sa.true()

    async def rows(self, query: sa.Executable, parameters: Parameters = None) -> Sequence[Row]:
        async with self._reader.use() as connection:
            return (await connection.execute(query, parameters)).all()

    async def write(self, statement: sa.Executable, parameters: Parameters = None) -> Sequence[Row]:
        """Run and commit one statement."""
        async with self.transaction() as connection:
            result = await connection.execute(statement, parameters)
            return result.all() if result.returns_rows else ()

    @asynccontextmanager
    async def transaction(self, *, is_long: bool = False) -> AsyncIterator[AsyncConnection]:
        """Unless it `is_long`, one that takes many seconds is taken for a lost connection."""
        try:
            async with self._writer.use(is_long) as connection, connection.begin():
                await self.backend.begin(connection)
                yield connection
        except DiskFullError:
            self._full_at = time.monotonic()
            raise

    @property
    def was_lately_full(self) -> bool:
        return time.monotonic() - self._full_at < _LATELY_SECONDS

    async def check(self) -> None:
        """Raises StorageError unless the database is there, and still this process's to write."""
        async with self.transaction() as connection:
            await connection.execute(sa.select(1))
        await self.rows(sa.select(1))

    async def flush_deleted(self, tables: Sequence[sa.Table]) -> None:
        await self.backend.flush_deleted(tables)

    def _lost(self) -> None:
        if self.backend.wire:
            self.backend.wire.lose_lease()
        self.on_lost()


class _Link:
    """One connection, used by one task at a time, and made again when it is lost."""

    def __init__(self, backend: Backend, on_lost: Callable[[], None], *, writes: bool) -> None:
        self.connection: AsyncConnection | None = None
        self._backend = backend
        self._on_lost = on_lost
        self._writes = writes
        self._turn = asyncio.Lock()
        self._failure: tuple[float, DatabaseAwayError] | None = None
        self._is_closed = False

    @asynccontextmanager
    async def use(self, is_long: bool = False) -> AsyncIterator[AsyncConnection]:
        async with self._turn:
            try:
                with self._backend.storage_errors():
                    connection = await self._connected()
                    async with nullcontext() if is_long else self._backend.watched(connection):
                        yield connection
            except DatabaseAwayError:
                await self._drop()
                self._on_lost()
                raise

    async def close(self) -> None:
        self._is_closed = True
        async with self._turn:
            await self._drop()

    async def _connected(self) -> AsyncConnection:
        if self._is_closed:
            raise StorageError("the database is closed")
        if self.connection and await self._backend.is_open(self.connection):
            return self.connection
        await self._drop()
        if self._failure and time.monotonic() < self._failure[0] + _REDIAL_SECONDS:
            raise self._failure[1].with_traceback(None)
        try:
            self.connection = await self._backend.connect(writes=self._writes)
        except DatabaseAwayError as error:
            self._failure = time.monotonic(), error
            raise
        return self.connection

    async def _drop(self) -> None:
        connection, self.connection = self.connection, None
        if connection:
            with suppress(StorageError), self._backend.storage_errors():
                # Closes the driver's connection without first asking it to roll back.
                await connection.invalidate()
                await connection.close()
