"""The kinds of column, for schema.py and for revisions. Each is the same on both databases.

Columns are NOT NULL unless told otherwise. Other options are those of sqlalchemy.Column.
"""

# ruff: noqa: ANN401
from enum import Enum, auto
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles

# Every integer has 64 bits, as Discord's ids need. SQLite's always do.
_INTEGER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_REAL = sa.Double[float]().with_variant(sa.REAL(), "sqlite")


class Forget(Enum):
    """What becomes of a row when the person whom it names asks to be forgotten."""

    ROW = auto()
    # The row stays, under a negative number that means nothing.
    ID = auto()


class _Flag(sa.Boolean):
    """Declared INTEGER in SQLite, as in the files of release 1.0.0."""


@compiles(_Flag, "sqlite")
def _flag_in_sqlite(*_: object, **__: object) -> str:
    return "INTEGER"


def number(name: str, *constraints: Any, **options: Any) -> sa.Column[int]:
    return _column(name, _INTEGER, *constraints, **{"autoincrement": False, **options})


def serial(name: str) -> sa.Column[int]:
    """A primary key that the database assigns. It rises, but may skip numbers."""
    return number(name, primary_key=True, autoincrement=True)


def real(name: str, **options: Any) -> sa.Column[float]:
    return _column(name, _REAL, **options)


def flag(name: str, **options: Any) -> sa.Column[bool]:
    return _column(name, _Flag(), **options)


def text(name: str, **options: Any) -> sa.Column[str]:
    return _column(name, sa.Text(), **options)


def blob(name: str, **options: Any) -> sa.Column[bytes]:
    return _column(name, sa.LargeBinary(), **options)


def part_of(name: str, owner: str, **options: Any) -> sa.Column[int]:
    """Names the row, such as "matches.id", with which this one is deleted."""
    return number(name, sa.ForeignKey(owner, ondelete="CASCADE"), **options)


def person(
    name: str,
    forget: Forget,
    *,
    blank: tuple[str, ...] = (),
    unless: str = "false",
    **options: Any,
) -> sa.Column[int]:
    """A person's id. `blank` names the row's texts about them, which Forget.ID empties.

    `unless` is the SQL condition on which the id stays, as forgetting it would free the person
    from what someone else has decided. docs/privacy.md lists each.
    """
    return number(name, info={"forget": forget, "blank": blank, "unless": unless}, **options)


def scope(name: str, **options: Any) -> sa.Column[int]:
    """A Venue's scope: a server, a chat, or the person in their own DM with the bot."""
    column = person(name, Forget.ROW, **options)
    column.info["server"] = "maybe"
    return column


def server(name: str, **options: Any) -> sa.Column[int]:
    """The id of the server with whose data the row is deleted."""
    return number(name, info={"forget": None, "server": "always"}, **options)


def thing(name: str, **options: Any) -> sa.Column[int]:
    """The id of something that owns no data: a channel, a message or a role."""
    return number(name, info={"forget": None}, **options)


def _column(name: str, kind: Any, *constraints: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *constraints, **{"nullable": False, **options})
