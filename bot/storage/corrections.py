"""Voiding a match and excluding a person, and the recount that each needs.

Every later rating depends on every earlier match, so a server's are worked out again from its
first. That is done before the transaction, a few matches at a time, while play goes on.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from weakref import WeakValueDictionary

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database, Row
from bot.storage.results import IS_EXCLUDED, WITH_NAMES, Totals, counts
from bot.storage.schema import (
    IS_FIRST_SEAT,
    exclusions,
    leads,
    rating_changes,
    ratings,
    results,
    standings,
)
from bot.storage.statements import upsert

Condition = sa.ColumnElement[bool]
Read = Callable[[sa.Executable], Awaitable[Sequence[Row]]]

_RATED_AT_ONCE = 100


class Corrections:
    """Each can be repeated without harm, and leaves the totals as `rebuild` would."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def set_voided(self, scope_id: int, match_id: int, voided: bool) -> None:
        touched = results.c.match_id == match_id
        will_be = sa.case((touched, voided), else_=results.c.voided)
        change = results.update().where(touched, results.c.scope_id == scope_id)
        await self._correct(scope_id, change.values(voided=voided), touched, counts(voided=will_be))

    async def set_excluded(self, guild_id: int, user_id: int, excluded: bool) -> None:
        touched, who = results.c.user_id == user_id, {"guild_id": guild_id, "user_id": user_id}
        will_be = sa.case((touched, excluded), else_=IS_EXCLUDED)
        change = (
            upsert(exclusions).values(who) if excluded else exclusions.delete().filter_by(**who)
        )
        await self._correct(guild_id, change, touched, counts(excluded=will_be))

    async def _correct(
        self, scope_id: int, change: sa.Executable, touched: Condition, will_count: Condition
    ) -> None:
        here = results.c.scope_id == scope_id
        affected = sa.select(results.c.match_id).where(here, touched, results.c.rated)
        first_rated = sa.select(sa.func.min(results.c.id)).where(
            results.c.match_id.in_(affected.correlate(None)), IS_FIRST_SEAT
        )
        # Someone forgotten during the recount must not be written back under their id.
        forgotten = sa.select(sa.func.count()).where(here, results.c.user_id < 0)
        premises = sa.select(first_rated.scalar_subquery(), forgotten.scalar_subquery())
        async with self._locks.setdefault(scope_id, asyncio.Lock()):
            while True:
                (before,) = await self._database.rows(premises)
                recount = before[0] and _Recount(scope_id, will_count, first_changed=before[0])
                if recount:
                    await recount.catch_up(self._database.rows)
                async with self._database.transaction(is_long=True) as connection:
                    if (await connection.execute(premises)).one() == before:
                        await connection.execute(change)
                        await _restate_standings(connection, scope_id, touched)
                        if recount:
                            await recount.finish(connection)
                        return


class _Recount:
    """A server's ratings. What matches before the result `first_changed` did to them stands."""

    def __init__(self, scope_id: int, will_count: Condition, first_changed: int) -> None:
        self._scope_id, self._will_count = scope_id, will_count
        self._first_changed = first_changed
        self._is_rated_here = sa.and_(results.c.scope_id == scope_id, results.c.rated)
        self._totals = Totals()
        self._read_up_to = 0

    async def catch_up(self, read: Read) -> None:
        heads = sa.select(results.c.id, results.c.match_id).where(
            self._is_rated_here, IS_FIRST_SEAT
        )
        heads = heads.order_by(results.c.id).limit(_RATED_AT_ONCE)
        while batch := await read(heads.where(results.c.id > self._read_up_to)):
            seated = sa.select(results).where(
                results.c.match_id.in_([m for _, m in batch]), self._will_count
            )
            rows = await read(seated.order_by(results.c.match_id, results.c.seat))
            by_match = {key: list(sat) for key, sat in groupby(rows, lambda row: row.match_id)}
            for at, match_id in batch:
                self._totals.rate(
                    by_match.get(match_id, []), note_changes=at >= self._first_changed
                )
            self._read_up_to = batch[-1].id

    async def finish(self, connection: AsyncConnection) -> None:
        async def read(query: sa.Executable) -> Sequence[Row]:
            return (await connection.execute(query)).all()

        await self.catch_up(read)
        changed = sa.select(results.c.match_id).where(
            self._is_rated_here, IS_FIRST_SEAT, results.c.id >= self._first_changed
        )
        await connection.execute(
            rating_changes.delete().where(rating_changes.c.match_id.in_(changed))
        )
        for table in (ratings, leads):
            await connection.execute(table.delete().where(table.c.scope_id == self._scope_id))
        await self._totals.write(connection)


async def _restate_standings(
    connection: AsyncConnection, scope_id: int, touched: Condition
) -> None:
    """Wins and points depend on nobody else's, so only those people's are added up again."""
    here = results.c.scope_id == scope_id
    people = (
        await connection.scalars(sa.select(results.c.user_id).where(here, touched).distinct())
    ).all()
    theirs = standings.c.scope_id == scope_id, standings.c.user_id.in_(people)
    await connection.execute(standings.delete().where(*theirs))
    totals = Totals()
    played = WITH_NAMES.where(here, results.c.user_id.in_(people), counts())
    totals.count((await connection.execute(played.order_by(results.c.id))).all())
    await totals.write(connection)
