"""Copies a whole database into an empty one, of either kind, and checks the copy."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage import migrations
from bot.storage.backends import bulk
from bot.storage.backends import sqlite_files as files
from bot.storage.backends.backend import Backend
from bot.storage.backends.location import Location
from bot.storage.backends.private_files import in_thread, new_file, scratch_folder
from bot.storage.database import Database
from bot.storage.errors import DatabaseRefusedError, StorageError
from bot.storage.schema import metadata

# Told a table's name, how many of its rows are copied, and how many it has.
Progress = Callable[[str, int, int], None]


async def copy(
    source: Location, target: Location, progress: Progress, *, claim: bool = True
) -> int:
    """Returns the number of rows. With `claim`, refuses a source on which a bot would play on."""
    async with _snapshot(source, claim=claim) as (backend, reading):
        if not isinstance(target, Path) or target.exists():
            return await _fill(target, backend, reading, progress)
        await Database(target).backend.checked_version()
        with files.held_by_this_process(target), new_file(target) as unfinished:
            return await _fill(unfinished, backend, reading, progress)


async def back_up(source: Location, destination: Path) -> None:
    """Write a SQLite file, while the source may be in use."""
    if isinstance(source, Path):
        await _copy_file(source, destination)
        return
    with scratch_folder(destination.parent) as folder:
        async with _snapshot(source, claim=False) as (backend, reading):
            await _fill(folder / "filled.db", backend, reading, lambda *_: None)
        await _copy_file(folder / "filled.db", destination)


async def _copy_file(source: Path, destination: Path) -> None:
    await in_thread(partial(files.copy_file, source, destination, migrations.newest()))


@asynccontextmanager
async def _snapshot(
    source: Location, *, claim: bool
) -> AsyncIterator[tuple[Backend, AsyncConnection]]:
    """The source as it is at one moment, in today's schema. Its own schema stays as it is."""
    async with AsyncExitStack() as resources:
        if isinstance(source, Path):
            version = await in_thread(partial(files.used_version, source, migrations.newest()))
            if claim:
                resources.enter_context(files.held_by_this_process(source))
            if version < migrations.newest():
                spare = resources.enter_context(scratch_folder(source.parent)) / "source.db"
                await _copy_file(source, spare)
                await (await Database.open(spare)).close()
                source = spare
            database = Database(source)
        else:
            require_newest(source, await Database(source).backend.checked_version())
            database = await Database.open(source) if claim else Database(source)
        resources.push_async_callback(database.close)
        resources.enter_context(database.backend.storage_errors())
        reading = await database.backend.connect(writes=False)
        resources.push_async_callback(reading.close)
        if not isinstance(source, Path):
            await reading.execution_options(isolation_level="REPEATABLE READ")
        yield database.backend, reading


def require_newest(source: Location, version: int) -> None:
    if version == 0:
        raise DatabaseRefusedError(f"There is nothing in {source} yet.")
    if version < migrations.newest():
        raise DatabaseRefusedError(
            f"{source} is from an earlier version. Back it up with that version, then start the "
            "bot once to upgrade it."
        )


async def _fill(
    target: Location, source: Backend, reading: AsyncConnection, progress: Progress
) -> int:
    """One transaction, the check included, so that a failure leaves the target empty."""
    not_empty = DatabaseRefusedError(
        f"{target} is not empty, and was not touched. Name a new file or an empty database."
    )
    # Opening it would upgrade it.
    if 0 < await Database(target).backend.checked_version() < migrations.newest():
        raise not_empty
    copied = 0
    database = await Database.open(target)
    try:
        async with database.transaction(is_long=True) as writing:
            for table in metadata.sorted_tables:
                if table.info.get("seeded"):
                    await writing.execute(table.delete())
                elif await writing.scalar(sa.select(sa.exists().select_from(table))):
                    raise not_empty
            for table in metadata.sorted_tables:
                try:
                    with database.backend.storage_errors():
                        copied += await _copy_table(table, reading, writing, progress)
                except StorageError as error:
                    raise StorageError(f"in the table {table.name}, {error}") from None
                await database.backend.note_filled(writing, table)
                if table.autoincrement_column is not None:
                    last_id = await source.last_id(reading, table)
                    await database.backend.set_last_id(writing, table, last_id)
    finally:
        await database.close()
    return copied


async def _copy_table(
    table: sa.Table,
    reading: AsyncConnection,
    writing: AsyncConnection,
    progress: Progress,
) -> int:
    total = (await reading.execute(sa.select(sa.func.count()).select_from(table))).scalar_one()
    count = digest = 0
    async with bulk.filling(writing, table), aclosing(bulk.read(reading, table)) as batches:
        async for rows in batches:
            await bulk.write(writing, table, rows)
            count, digest = count + len(rows), digest + _digest(rows)
            progress(table.name, count, total)
    if sum([_digest(rows) async for rows in bulk.read(writing, table)]) != digest or count != total:
        raise StorageError("the copy differs from the original")
    return count


def _digest(rows: bulk.Rows) -> int:
    """A sum, as the databases give rows in any order. SQLite's 1 hashes as PostgreSQL's true."""
    return sum(map(hash, rows))
