"""Reads and fills whole tables through the drivers, as SQLAlchemy's work on each row is dear.

All of it joins the transaction that the connection has already begun.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from itertools import chain
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.errors import StorageError

Rows = Sequence[tuple[Any, ...]]

_BATCH_ROWS = 20_000
# In one statement. SQLite allows 32,766.
_SQLITE_VALUES = 8000
_FOREIGN_KEYS = sa.text(
    """SELECT quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint
       WHERE conrelid = to_regclass(:name) AND contype = 'f'"""
)


async def read(connection: AsyncConnection, table: sa.Table) -> AsyncGenerator[Rows, None]:
    driver, query = await _driver(connection), str(table.select().compile(connection.engine))
    if connection.dialect.name == "sqlite":
        async with driver.execute(query) as cursor:
            while rows := await cursor.fetchmany(_BATCH_ROWS):
                yield rows
    else:
        with _as_through_sqlalchemy():
            # The driver's own cursor cannot be closed, and would keep `filling` from its table.
            cursor = f"all_{table.name}"
            await driver.execute(f"DECLARE {cursor} NO SCROLL CURSOR FOR {query}")
            while records := await driver.fetch(f"FETCH {_BATCH_ROWS} FROM {cursor}"):
                yield list(map(tuple, records))
            await driver.execute(f"CLOSE {cursor}")


@asynccontextmanager
async def filling(connection: AsyncConnection, table: sa.Table) -> AsyncIterator[None]:
    """PostgreSQL checks a new foreign key in one pass, and an existing one with a query a row.

    After a failure it is the rollback that brings the keys back.
    """
    keys: Sequence[Any] = ()
    if connection.dialect.name != "sqlite":
        keys = (await connection.execute(_FOREIGN_KEYS, {"name": table.name})).all()
    for name, _ in keys:
        await connection.exec_driver_sql(f'ALTER TABLE "{table.name}" DROP CONSTRAINT {name}')
    yield
    for name, rule in keys:
        await connection.exec_driver_sql(f'ALTER TABLE "{table.name}" ADD CONSTRAINT {name} {rule}')


async def write(connection: AsyncConnection, table: sa.Table, rows: Rows) -> None:
    driver = await _driver(connection)
    if connection.dialect.name == "sqlite":
        insert, _, places = str(table.insert().compile(connection.engine)).partition(" VALUES ")
        at_once = _SQLITE_VALUES // len(table.c)
        for at in range(0, len(rows), at_once):
            some = rows[at : at + at_once]
            statement = f"{insert} VALUES {', '.join([places] * len(some))}"
            await driver.execute_fetchall(statement, list(chain.from_iterable(some)))
        return
    try:
        with _as_through_sqlalchemy():
            records = _with_booleans(table, rows)
            await driver.copy_records_to_table(table.name, columns=table.c.keys(), records=records)
    except (TypeError, ValueError, OverflowError):
        # The driver's message quotes the value.
        raise StorageError("a value does not fit its column") from None


@contextmanager
def _as_through_sqlalchemy() -> Iterator[None]:
    """A bare error of the server's would be taken for a lost connection."""
    # Imported here, so that a bot on SQLite does not carry the driver in memory.
    from asyncpg import PostgresError

    try:
        yield
    except PostgresError as error:
        raise DBAPIError(None, None, error) from None


def _with_booleans(table: sa.Table, rows: Rows) -> Rows:
    """SQLite gives 0 and 1 for them."""
    flags = [at for at, column in enumerate(table.c) if isinstance(column.type, sa.Boolean)]
    if not flags:
        return rows
    columns = list(zip(*rows, strict=True))
    for at in flags:
        columns[at] = tuple(bool(flag) if flag in (0, 1) else flag for flag in columns[at])
    return list(zip(*columns, strict=True))


async def _driver(connection: AsyncConnection) -> Any:  # noqa: ANN401
    return (await connection.get_raw_connection()).driver_connection
