"""Voiding a match and excluding a person, and the recount that each needs.

Every later rating depends on every earlier match, so a server's totals are worked out again from
its first, in many short transactions, while play goes on. A correction is stored together with a
mark that a recount is owed, and the mark goes only when every total is right.
"""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, islice, permutations
from typing import Any
from weakref import WeakValueDictionary

import sqlalchemy as sa

from bot.storage.database import Database, Row
from bot.storage.results import ALL_SEASONS, WITH_NAMES, Totals, counts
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

Key = tuple[Any, ...]
# The rest of each row, by its primary key. None is for a row that should not be there.
Rows = dict[Key, tuple[Any, ...] | None]

# The mark is a row of `ratings` in this season. Its `matches` counts the corrections.
_OWED = -1
_MARK = upsert(ratings, add=["matches"]).values(season=_OWED, user_id=0, mu=0, sigma=0, matches=1)

# Each is some milliseconds of work, for which a move may have to wait.
_MATCHES_AT_ONCE = 40
_ROWS_AT_ONCE = 400
_FREED_AT_ONCE = 10_000

_TOTALS = (ratings, standings, leads)
_SCOPE: sa.BindParameter[int] = sa.bindparam("scope")
_IS_MARK = sa.and_(ratings.c.scope_id == _SCOPE, ratings.c.season == _OWED)
_HEADS = sa.select(results.c.id, results.c.match_id).where(
    results.c.scope_id == _SCOPE, IS_FIRST_SEAT
)
_NEXT_HEADS = (
    _HEADS.where(results.c.id > sa.bindparam("after")).order_by("id").limit(_MATCHES_AT_ONCE)
)
_SEATS = WITH_NAMES.where(results.c.match_id.in_(sa.bindparam("matches")), counts()).order_by(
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
        self._database, self._scope_id, self._premises = database, scope_id, premises
        self._here = {"scope": scope_id}
        self._totals = Totals()
        self._right: dict[sa.Table, Rows] = {table: {} for table in _TOTALS}
        self._read_up_to = 0
        self.progress = 0.0

    async def run(self) -> None:
        try:
            await self._mend_all()
        except _OutdatedError:
            self.progress = 0.0
        for rows in self._right.values():
            await _empty(rows)
        await _empty(self._totals.leads)

    async def _mend_all(self) -> None:
        how_many = sa.select(sa.func.count()).select_from(_HEADS.subquery())
        ((matches,),) = await self._database.rows(how_many, self._here)
        # The matches take about two thirds of the time.
        while await self._take_in_matches() is not None:
            self._advance(2 / 3 * _MATCHES_AT_ONCE / max(1, matches))
        self.progress, rows = 2 / 3, sum(map(len, self._right.values()))
        for table in _TOTALS:
            await self._mend(table, lambda done: self._advance(done / max(1, rows) / 3))
        # A match that ended meanwhile may have built on a wrong row, or have been written over.
        while (touched := await self._take_in_matches()) is not None:
            for table, keys in touched.items():
                await self._write(table, {key: self._right[table].get(key) for key in keys})
        await self._commit([(ratings.delete().where(_IS_MARK), [self._here])])

    def _advance(self, share: float) -> None:
        self.progress = min(0.99, self.progress + share)

    async def _take_in_matches(self) -> dict[sa.Table, set[Key]] | None:
        """The next few, if there are any. Gives the totals that their play may have written."""
        read = self._database.rows
        heads = await read(_NEXT_HEADS, self._here | {"after": self._read_up_to})
        if not heads:
            return None
        self._read_up_to, which = heads[-1].id, {"matches": [head.match_id for head in heads]}
        seats = groupby(await read(_SEATS, which), lambda row: row.match_id)
        by_match = {match_id: list(seated) for match_id, seated in seats}
        for _, match_id in heads:
            self._totals.count(seated := by_match.get(match_id, []))
            self._totals.rate(seated)
            await asyncio.sleep(0)
        made = self._totals.take()
        touched = {table: self._note(table, made[table]) for table in _TOTALS}
        # Against whom a lead changes depends on the ratings, which play may have had wrong.
        touched[leads].update(
            (self._scope_id, season, one.user_id, other.user_id)
            for seated in by_match.values()
            for one, other in permutations(seated, 2)
            if one.rated
            for season in (ALL_SEASONS, one.season)
        )
        right = dict(_split(rating_changes, made[rating_changes]))
        stored = dict(_split(rating_changes, await read(_CHANGES, which)))
        wrong = {key: right.get(key) for key in stored | right if stored.get(key) != right.get(key)}
        await self._write(rating_changes, wrong)
        return touched

    def _note(self, table: sa.Table, rows: Sequence[Key]) -> set[Key]:
        right, keys = self._right[table], set()
        for key, rest in _split(table, rows):
            if table is standings and (old := right.get(key)):
                right[key] = (rest[0], old[1] + rest[1], old[2] + rest[2], old[3] + rest[3])
            else:
                right[key] = rest
            keys.add(key)
        return keys

    async def _mend(self, table: sa.Table, advance: Callable[[int], None]) -> None:
        scope, *order = table.primary_key
        first = sa.select(table).where(scope == self._scope_id, table.c.season != _OWED)
        page = first = first.order_by(*order).limit(_ROWS_AT_ONCE)
        unseen, seen = self._right[table], Rows()
        while rows := await self._database.rows(page):
            wrong = Rows()
            for key, rest in _split(table, rows):
                if (right := unseen.pop(key, None)) is not None:
                    seen[key] = right
                if right != rest:
                    wrong[key] = right
            await self._write(table, wrong)
            advance(len(rows))
            page = first.where(sa.tuple_(*order) > key[1:])
        while missing := dict(unseen.popitem() for _ in range(min(len(unseen), _ROWS_AT_ONCE))):
            await self._write(table, missing)
            seen.update(missing)
            advance(len(missing))
        self._right[table] = seen

    async def _write(self, table: sa.Table, rows: Rows) -> None:
        names, (put, drop) = table.c.keys(), _WRITES[table]
        items = iter(rows.items())
        while some := list(islice(items, _ROWS_AT_ONCE)):
            kept = [dict(zip(names, key + rest, strict=True)) for key, rest in some if rest]
            gone = [dict(zip(names, key, strict=False)) for key, rest in some if not rest]
            await self._commit([(put, kept), (drop, gone)])

    async def _commit(self, steps: list[tuple[sa.Executable, list[dict[str, Any]]]]) -> None:
        async with self._database.transaction() as connection:
            if (await connection.execute(_PREMISES, self._here)).all() != self._premises:
                raise _OutdatedError
            for statement, rows in steps:
                if rows:
                    await connection.execute(statement, rows)


_WRITES = {
    table: (
        upsert(table, replace=table.c.keys()[len(table.primary_key) :]),
        table.delete().where(*(key == sa.bindparam(key.name) for key in table.primary_key)),
    )
    for table in (*_TOTALS, rating_changes)
}


def _split(table: sa.Table, rows: Collection[Sequence[Any]]) -> Iterator[tuple[Key, Key]]:
    """The primary key comes first in each of these tables."""
    width = len(table.primary_key)
    return ((tuple(row[:width]), tuple(row[width:])) for row in rows)


async def _empty(rows: dict[Any, Any]) -> None:
    """Freeing a million rows at once would hold up everything else."""
    while rows:
        for _ in range(min(len(rows), _FREED_AT_ONCE)):
            rows.popitem()
        await asyncio.sleep(0)
