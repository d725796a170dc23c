"""A SQLite file: opening it, upgrading it, and erasing what was deleted from it."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    aclosing,
    asynccontextmanager,
    nullcontext,
    suppress,
)
from functools import partial
from pathlib import Path
from typing import cast

import aiosqlite
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.storage import migrations
from bot.storage.backends import backups
from bot.storage.backends import sqlite_files as files
from bot.storage.backends.private_files import in_thread, make_private, scratch_folder, sweep
from bot.storage.backends.sqlite_eraser import Eraser
from bot.storage.errors import DatabaseRefusedError, StorageError

_COUNTERS = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))


class SqliteFile:
    wire = None

    def __init__(self, path: Path, busy_seconds: float, revisions: Path) -> None:
        self._path = path
        self._revisions = revisions
        self._eraser = Eraser(path)
        self._trims_log = False
        self._real_path = path.resolve()
        self._was_rescued = False
        self._engine = create_async_engine(
            sa.URL.create("sqlite+aiosqlite", database=str(path)),
            connect_args={"isolation_level": None, "timeout": busy_seconds},
            poolclass=sa.NullPool,
            hide_parameters=True,
        )

    async def checked_version(self) -> int:
        files.check_writable(self._path)
        known = migrations.newest(self._revisions)
        return await asyncio.to_thread(files.checked_version, self._path, known)

    @asynccontextmanager
    async def claimed(self, *, wait: bool) -> AsyncIterator[AsyncConnection]:
        files.check_writable(self._path)
        with files.held_by_this_process(self._path):
            known = migrations.newest(self._revisions)
            # The backup before an upgrade checks the whole file, and so do the daily ones.
            version = await asyncio.to_thread(files.version_at_start, self._path, known)
            # The last run may have ended before it could erase what it had deleted.
            has_old_log = files.size(files.beside(self._path, "-wal")) > 0
            try:
                with self.storage_errors():
                    await in_thread(partial(self._prepare, version))
                    if version < known:
                        await self._upgrade()
                    has_shrunk = await in_thread(partial(files.shrink, self._path))
                    writer = await self.connect(writes=True)
            except (StorageError, OSError) as error:
                raise DatabaseRefusedError(
                    f"Cannot open the database {self._path}: {error}."
                ) from None
            async with aclosing(writer):
                try:
                    if has_old_log or has_shrunk:
                        await self.flush_deleted(())
                    yield writer
                finally:
                    await in_thread(self._eraser.close)

    async def connect(self, *, writes: bool) -> AsyncConnection:
        connection = await self._engine.connect()
        try:
            driver = await _driver(connection)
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
        driver = await _driver(connection)
        # The system would go on writing to a deleted file, and drop it all at the exit.
        if not files.size(self._real_path):
            await self._rescue(driver)
            raise StorageError(f"the file {self._path} has gone")
        # Litestream's reader never leaves, but lets the log start again: it is then cut short.
        if (trims := self._eraser.is_waiting) != self._trims_log:
            await driver.execute_fetchall(f"PRAGMA journal_size_limit = {0 if trims else -1}")
            self._trims_log = trims
        await driver.execute_fetchall("BEGIN IMMEDIATE")

    def storage_errors(self) -> AbstractContextManager[None]:
        return files.storage_errors()

    async def flush_deleted(self, tables: Sequence[sa.Table]) -> None:
        await in_thread(self._eraser.erase)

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

    def _prepare(self, version: int) -> None:
        sweep(self._path.resolve().parent)
        if not self._path.exists():
            files.create(self._path)
        for ending in ("", *files.ENDINGS):
            make_private(files.beside(self._path, ending))
        if 0 < version < (newest := migrations.newest(self._revisions)):
            backups.before_upgrade(self._path, newest)

    async def _rescue(self, driver: aiosqlite.Connection) -> None:
        """An open connection can still read a deleted file."""
        if self._was_rescued:
            return
        self._was_rescued = True
        with (
            suppress(OSError, sqlite3.Error, StorageError, DatabaseRefusedError),
            scratch_folder(self._real_path.parent) as folder,
        ):
            await driver.execute_fetchall("VACUUM INTO ?", [str(folder / "rescued.db")])
            await in_thread(partial(backups.rescue, folder / "rescued.db", self._real_path))

    async def _upgrade(self) -> None:
        async with aclosing(await self.connect(writes=True)) as connection, connection.begin():
            # To alter a table, SQLite copies and drops it, and the drop must not cascade.
            await connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            await self.begin(connection)
            await connection.run_sync(migrations.upgrade, self._revisions)


async def _driver(connection: AsyncConnection) -> aiosqlite.Connection:
    return cast(aiosqlite.Connection, (await connection.get_raw_connection()).driver_connection)
