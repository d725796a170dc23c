"""Voiding a match and excluding a person, and the recount that each needs.

Every later rating depends on every earlier match, so a server's totals are worked out again from
its first, in many short transactions, while play goes on. A correction is stored together with a
mark that a recount is owed, and the mark goes only when every total is right.
"""

import asyncio
from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter
from weakref import WeakValueDictionary

import sqlalchemy as sa

from bot.storage.database import Database, Row
from bot.storage.results import COUNTED, by_match
from bot.storage.schema import (
    IS_FIRST_SEAT,
    exclusions,
    leads,
    rating_changes,
    ratings,
    results,
)
from bot.storage.statements import for_each, upsert
from bot.storage.totals import TABLES, Totals, Values

# The mark is a row of `ratings` in this season. Its `matches` counts the corrections.
_OWED = -1
_MARK = upsert(ratings, add=["matches"]).values(season=_OWED, user_id=0, mu=0, sigma=0, matches=1)

# Each is some milliseconds of work, for which a move may have to wait.
_MATCHES_AT_ONCE = 150
_ROWS_AT_ONCE = 1000

_SCOPE: sa.BindParameter[int] = sa.bindparam("scope")
_IS_MARK = sa.and_(ratings.c.scope_id == _SCOPE, ratings.c.season == sa.literal_column(str(_OWED)))
_UNMARK = ratings.delete().where(_IS_MARK)
_HEADS = sa.select(results.c.id, results.c.match_id).where(
    results.c.scope_id == _SCOPE, IS_FIRST_SEAT
)
_NEXT_HEADS = (
    _HEADS.where(results.c.id > sa.bindparam("after")).order_by("id").limit(_MATCHES_AT_ONCE)
)
_SEATS = COUNTED.where(results.c.match_id.in_(sa.bindparam("matches"))).order_by(
    results.c.match_id, results.c.seat
)
_CHANGES = sa.select(rating_changes).where(rating_changes.c.match_id.in_(sa.bindparam("matches")))
# A recount holds until the next correction, or until someone is forgotten, who must not be written
# back under their id.
_PREMISES = sa.select(
    ratings.c.matches,
    sa.select(sa.func.count())
    .where(results.c.scope_id == _SCOPE, results.c.user_id < 0)
    .scalar_subquery(),
).where(_IS_MARK)


class Corrections:
    """A change holds at once, and can be repeated. The totals follow it in `recount`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._running: WeakValueDictionary[int, _Recount] = WeakValueDictionary()

    async def set_voided(self, scope_id: int, match_id: int, voided: bool) -> None:
        change = results.update().filter_by(scope_id=scope_id, match_id=match_id, voided=not voided)
        await self._correct(scope_id, change.values(voided=voided), sa.true())

    async def set_excluded(self, guild_id: int, user_id: int, excluded: bool) -> None:
        who = {"guild_id": guild_id, "user_id": user_id}
        change = (
            upsert(exclusions).values(who) if excluded else exclusions.delete().filter_by(**who)
        )
        has_played = sa.exists().where(results.c.scope_id == guild_id, results.c.user_id == user_id)
        await self._correct(guild_id, change, has_played)

    async def owed(self) -> list[int]:
        """This process's scopes whose recount is not finished."""
        marks = sa.select(ratings.c.scope_id).where(
            ratings.c.season == _OWED, self._database.owns(ratings.c.scope_id)
        )
        return [scope_id for (scope_id,) in await self._database.rows(marks)]

    async def recount(self, scope_id: int) -> None:
        """Leaves the totals as `rebuild` would. Calls that overlap share the work."""
        async with self._locks.setdefault(scope_id, asyncio.Lock()):
            while premises := await self._database.rows(_PREMISES, {"scope": scope_id}):
                recount = self._running[scope_id] = _Recount(self._database, scope_id, premises)
                await recount.run()

    def progress(self, scope_id: int) -> float:
        """From 0 to 1. Another correction sets it back."""
        return recount.progress if (recount := self._running.get(scope_id)) else 0.0

    async def _correct(
        self, scope_id: int, change: sa.UpdateBase, matters: sa.ColumnElement[bool]
    ) -> None:
        async with self._database.transaction() as connection:
            changed = (await connection.execute(change.returning(sa.true()))).all()
            if changed and await connection.scalar(sa.select(matters)):
                await connection.execute(_MARK, {"scope_id": scope_id})


class _OutdatedError(Exception):
    pass


class _Recount:
    """Works out one scope's totals in memory, and mends the stored rows that differ."""

    def __init__(self, database: Database, scope_id: int, premises: Sequence[Row]) -> None:
        self._database, self._premises = database, premises
        self._here = {"scope": scope_id}
        self._totals = Totals()
        self._read_up_to = 0
        self._size = 1
        self.progress = 0.0

    async def run(self) -> None:
        try:
            await self._mend_all()
        except _OutdatedError:
            self.progress = 0.0
        # Freeing a million rows at once would hold up everything else.
        for ladder in self._totals.ladders.values():
            for by_person in (ladder.leads, ladder.met_at):
                by_person.clear()
                await asyncio.sleep(0)

    async def _mend_all(self) -> None:
        how_many = sa.select(sa.func.count()).select_from(_HEADS.subquery())
        ((matches,),) = await self._database.rows(how_many, self._here)
        # The matches take about two thirds of the time.
        while await self._take_in_matches() is not None:
            self._advance(2 / 3 * _MATCHES_AT_ONCE / max(1, matches))
        self.progress, self._size = 2 / 3, max(1, self._totals.size())
        for table in TABLES:
            await self._mend(table)
        # A match that ended meanwhile may have built on a wrong row, or have been written over.
        while (people := await self._take_in_matches()) is not None:
            for table in TABLES:
                await self._mend(table, people)
        await self._commit([(_UNMARK, [(self._here["scope"],)])])

    def _advance(self, share: float) -> None:
        self.progress = min(0.99, self.progress + share)

    async def _take_in_matches(self) -> set[int] | None:
        """The next few, if there are any. Gives the people whose totals they changed."""
        read = self._database.rows
        heads = await read(_NEXT_HEADS, self._here | {"after": self._read_up_to})
        if not heads:
            return None
        self._read_up_to, ids = heads[-1].id, [match_id for _, match_id in heads]
        seated = dict(by_match(await read(_SEATS, {"matches": ids})))
        for match_id in filter(seated.__contains__, ids):
            self._totals.count(seated[match_id])
            self._totals.rate(seated[match_id])
        stored = await read(_CHANGES, {"matches": ids})
        await self._write(rating_changes, stored, self._totals.take_changes())
        return {seat.user_id for match in seated.values() for seat in match if seat.user_id}

    async def _mend(self, table: sa.Table, people: set[int] | None = None) -> None:
        """Goes through the stored rows and the right ones side by side, in the order of the key."""
        scope, *order = table.primary_key
        page = sa.select(table).where(scope == _SCOPE, table.c.season != _OWED)
        if people is not None:
            page = page.where(table.c.user_id.in_(people))
        if people is not None and table is leads:
            # This leaves out no row, but lets the primary key find the people.
            page = page.where(table.c.season.in_([season for _, season in self._totals.ladders]))
        page = page.order_by(*order).limit(_ROWS_AT_ONCE)
        after = [sa.bindparam(key.name, type_=key.type) for key in order]
        next_page = page.where(sa.tuple_(*order) > sa.tuple_(*after))
        right, ahead = self._totals.rows(table, people), list[Values]()
        stored = await self._database.rows(page, self._here)
        while stored:
            last = tuple(stored[-1][: len(table.primary_key)])
            while (not ahead or ahead[-1] < last) and (more := list(islice(right, _ROWS_AT_ONCE))):
                ahead += more
            reached = bisect_right(ahead, last, key=lambda row: row[: len(order) + 1])
            await self._write(table, stored, ahead[:reached])
            del ahead[:reached]
            self._advance(reached / self._size / 3)
            bounds = {key.name: value for key, value in zip(order, last[1:], strict=True)}
            stored = await self._database.rows(next_page, self._here | bounds)
        while ahead := ahead + list(islice(right, _ROWS_AT_ONCE)):
            await self._write(table, [], ahead)
            ahead = []

    async def _write(self, table: sa.Table, stored: Sequence[Row], right: list[Values]) -> None:
        key, (put, drop) = itemgetter(slice(len(table.primary_key))), _WRITES[table]
        old = set(map(itemgetter(slice(None)), stored))
        gone = list(set(map(key, old)).difference(map(key, right)))
        wrong = [row for row in right if row not in old]
        for at in range(0, max(len(wrong), len(gone)), _ROWS_AT_ONCE):
            some = slice(at, at + _ROWS_AT_ONCE)
            await self._commit([(put, wrong[some]), (drop, gone[some])])

    async def _commit(self, steps: list[tuple[sa.UpdateBase, list[Values]]]) -> None:
        async with self._database.transaction() as connection:
            if (await connection.execute(_PREMISES, self._here)).all() != self._premises:
                raise _OutdatedError
            for statement, rows in steps:
                await for_each(connection, statement, rows)


_WRITES = {
    table: (
        upsert(table, replace=table.c.keys()[len(table.primary_key) :]),
        table.delete().where(*(key == sa.bindparam(key.name) for key in table.primary_key)),
    )
    for table in (*TABLES, rating_changes)
}
