"""What SQLAlchemy lacks: one upsert for both databases, and a cheap way to write many rows."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import islice

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import Insert, insert
from sqlalchemy.ext.asyncio import AsyncConnection

_SENT_AT_ONCE = 5000


def upsert(
    table: sa.Table,
    *,
    replace: Collection[str] = (),
    add: Collection[str] = (),
    where: sa.ColumnElement[bool] | None = None,
) -> Insert:
    """Insert a row. If its primary key is taken, replace or add to those columns, if any."""
    # SQLite took its ON CONFLICT from PostgreSQL, and SQLAlchemy compiles this one for both.
    statement = insert(table)
    changes: dict[str, sa.ColumnElement[object]] = {
        **{name: statement.excluded[name] for name in replace},
        **{name: table.c[name] + statement.excluded[name] for name in add},
    }
    if not changes:
        return statement.on_conflict_do_nothing(index_elements=table.primary_key)
    return statement.on_conflict_do_update(
        index_elements=table.primary_key, set_=changes, where=where
    )


async def for_each(
    connection: AsyncConnection, statement: sa.UpdateBase, rows: Iterable[tuple[object, ...]]
) -> None:
    """Each row has the statement's parameters in order, which go to the driver as they are.

    An insert gives every column, and no key twice.
    """
    sql, takes_columns = _compiled(statement, connection.dialect)
    rows = iter(rows)
    while some := list(islice(rows, _SENT_AT_ONCE)):
        await connection.exec_driver_sql(
            sql, [tuple(zip(*some, strict=True))] if takes_columns else some
        )


@lru_cache(maxsize=32)
def _compiled(statement: sa.UpdateBase, dialect: sa.Dialect) -> tuple[str, bool]:
    if dialect.name == "sqlite" or not isinstance(statement, sa.Insert):
        return str(statement.compile(dialect=dialect)), False
    # PostgreSQL plans a statement anew for each row, so it gets one array for each column.
    columns = statement.table.c
    arrays = (sa.bindparam(column.name, type_=sa.ARRAY(column.type)) for column in columns)
    at_once = statement.from_select(columns.keys(), sa.select(*map(sa.func.unnest, arrays)))
    return str(at_once.compile(dialect=dialect)), True
