"""The statements that rid the database of a person, or of a server. Both follow the schema."""

import secrets
from collections.abc import Iterable, Iterator

import sqlalchemy as sa
from sqlalchemy.sql.dml import UpdateBase

from bot.storage.columns import Forget
from bot.storage.database import Database
from bot.storage.schema import (
    IS_OPEN,
    exclusions,
    kept_tokens,
    matches,
    metadata,
    posts,
    results,
    seats,
    tournaments,
)
from bot.storage.schema import tournament_entries as entries


async def forget_person(database: Database, user_id: int) -> list[sa.Table]:
    """Gives the tables that may have lost something about them, for `flush_deleted`."""
    async with database.transaction() as connection:
        barred_in = (await connection.scalars(_barring_servers(user_id))).all()
        steps = _forgetting(user_id, barred_in)
        changed = {step.table for step in steps if (await connection.execute(step)).rowcount}
    personal = dict.fromkeys([*(column.table for column in _person_columns()), posts, kept_tokens])
    # A deleted match takes rows of other tables with it.
    return [
        table
        for table in personal
        if changed & {table, *(key.column.table for key in table.foreign_keys)}
    ]


async def forget_server(database: Database, guild_id: int) -> None:
    """For a database on which no bot is running, as that would remember the server."""
    tables = {table: in_server(table, guild_id) for table in reversed(metadata.sorted_tables)}
    theirs = {table: here for table, here in tables.items() if here is not None}
    async with database.transaction(is_long=True) as connection:
        for table, here in theirs.items():
            await connection.execute(table.delete().where(here))
    await database.flush_deleted(list(theirs))


def in_server(table: sa.Table, guild_id: int) -> sa.ColumnElement[bool] | None:
    """Which rows are a server's, by a column of their own or of a row that they are part of."""
    for column in table.columns:
        if column.info.get("server"):
            return column == guild_id
    for key in table.foreign_keys:
        if not key.parent.nullable and (here := in_server(key.column.table, guild_id)) is not None:
            return key.parent.in_(sa.select(key.column).where(here))
    return None


def _person_columns() -> list[sa.Column[int]]:
    columns = (column for table in metadata.sorted_tables for column in table.columns)
    return [column for column in columns if column.info.get("forget")]


def _barring_servers(user_id: int) -> sa.Executable:
    return sa.union(
        sa.select(exclusions.c.guild_id).filter_by(user_id=user_id),
        _open_entries(user_id).with_only_columns(tournaments.c.guild_id),
    )


def _open_entries(user_id: int) -> sa.Select[int]:
    return (
        sa.select(entries.c.tournament_id)
        .join_from(entries, tournaments)
        .where(entries.c.user_id == user_id, entries.c.number >= 0)
        .where(tournaments.c.stage.in_(["sign-up", "running"]))
    )


def _forgetting(user_id: int, barred_in: Iterable[int]) -> Iterator[UpdateBase]:
    """First what points to the person by way of their seats, then every column that names them."""
    own_seats = sa.select(seats.c.match_id, seats.c.seat).where(seats.c.user_id == user_id)
    is_own_match = matches.c.id.in_(own_seats.with_only_columns(seats.c.match_id))
    yield matches.delete().where(matches.c.in_dm, is_own_match)
    yield posts.delete().where(sa.tuple_(posts.c.match_id, posts.c.seat).in_(own_seats))
    yield kept_tokens.delete().where(
        kept_tokens.c.match_id.in_(own_seats.with_only_columns(seats.c.match_id))
    )
    yield matches.update().where(IS_OPEN, is_own_match).values(revision=matches.c.revision + 1)
    yield _keeping_out_of_tournaments(user_id)
    # Where the id stays, the former player can be guessed. That must lead to no other server.
    for guild_id in barred_in:
        nobody = _nobody()
        yield _excluding_results(user_id, guild_id, nobody)
        for column in _person_columns():
            if (here := in_server(column.table, guild_id)) is not None:
                yield from _cleaning(column, (column == user_id) & here, nobody)
    nobody = _nobody()
    for column in _person_columns():
        yield from _cleaning(column, column == user_id, nobody)


def _nobody() -> int:
    return -1 - secrets.randbits(62)


def _cleaning(
    column: sa.Column[int], theirs: sa.ColumnElement[bool], nobody: int
) -> Iterator[UpdateBase]:
    table, goes = column.table, sa.text(f"NOT ({column.info['unless']})")
    if column.info["forget"] is Forget.ROW:
        yield table.delete().where(theirs, goes)
        return
    if blank := column.info["blank"]:
        yield table.update().where(theirs).values(dict.fromkeys(blank, ""))
    yield table.update().where(theirs, goes).values({column.name: nobody})


def _keeping_out_of_tournaments(user_id: int) -> UpdateBase:
    """Or someone removed or beaten could enter again, as a newcomer."""
    row = {"number": _nobody(), "user_id": user_id, "name": "", "attendance": "removed"}
    row |= {"seed": 0, "place": 0, "has_title": False}
    values = [sa.literal(value, entries.c[name].type) for name, value in row.items()]
    return entries.insert().from_select(
        ["tournament_id", *row], _open_entries(user_id).add_columns(*values)
    )


def _excluding_results(user_id: int, guild_id: int, nobody: int) -> UpdateBase:
    has_results = sa.exists().where(results.c.user_id == user_id, results.c.scope_id == guild_id)
    excluded = sa.select(exclusions.c.guild_id, sa.literal(nobody, exclusions.c.user_id.type))
    return exclusions.insert().from_select(
        ["guild_id", "user_id"],
        excluded.filter_by(guild_id=guild_id, user_id=user_id).where(has_results),
    )
