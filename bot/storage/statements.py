"""Statements that SQLAlchemy has only for one database at a time, though both know them."""

from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import Insert, insert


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
