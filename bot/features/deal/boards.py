"""The tables of days and weeks. A day is its date's ordinal, and a week is its Monday."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.events import Medallist
from bot.features.deal.scoring import DAYS_COUNTED, Result, monday_of
from bot.storage.database import Database, Row
from bot.storage.from_row import from_row
from bot.storage.models import EVERYWHERE
from bot.storage.schema import deal_listings, deal_weeks, exclusions, preferences
from bot.storage.schema import deal_scores as scores
from bot.storage.statements import upsert

# The scope of those who have chosen to be listed. The bot's owner can exclude people from it.
EVERYONE = EVERYWHERE.scope_id

_SUMMED = ("score", "points", "conceded", "merit")
_PODIUM = 3
_SET_WEEK = upsert(deal_weeks, replace=["name", "days", *_SUMMED])


class Entrant(NamedTuple):
    user_id: int
    name: str
    now: float


class Board(NamedTuple):
    scope_id: int
    day: int
    is_week: bool = False

    @property
    def table(self) -> sa.Table:
        return deal_weeks if self.is_week else scores

    def select(self, *columns: Any) -> sa.Select[*tuple[Any, ...]]:  # noqa: ANN401
        table, day = self.table, monday_of(self.day) if self.is_week else self.day
        here = table.c.day == day, *_counted_in(self.scope_id, table)
        return sa.select(*columns or [table]).select_from(table).where(*here)


class Standing(NamedTuple):
    """Equal results share a place."""

    place: int
    user_id: int
    name: str
    result: Result


@dataclass
class Boards:
    _database: Database

    async def size(self, board: Board, at_least: Sequence[int] = ()) -> list[int]:
        """How many it has, and then how many have at least each of these merits."""
        counts = [sa.func.count().filter(board.table.c.merit >= merit) for merit in at_least]
        return list((await self._database.rows(board.select(sa.func.count(), *counts)))[0])

    async def rows(self, board: Board, offset: int, limit: int) -> list[Standing]:
        order = board.table.c.merit.desc(), board.table.c.user_id.desc()
        rows = await self._database.rows(
            board.select().order_by(*order).offset(offset).limit(limit)
        )
        found = [await self._standing(board, rows[0])] if rows else []
        for at, row in enumerate(rows[1:], offset + 2):
            place = found[-1].place if row.merit == found[-1].result.merit else at
            found.append(Standing(place, row.user_id, row.name, from_row(Result, row)))
        return found

    async def standing(self, board: Board, user_id: int) -> Standing | None:
        rows = await self._database.rows(board.select().filter_by(user_id=user_id))
        return await self._standing(board, rows[0]) if rows else None

    async def _standing(self, board: Board, row: Row) -> Standing:
        ahead = board.select(sa.func.count()).where(board.table.c.merit > row.merit)
        place = (await self._database.rows(ahead))[0][0] + 1
        return Standing(place, row.user_id, row.name, from_row(Result, row))

    async def enter(self, scope_id: int, entrant: Entrant, day: int) -> None:
        async with self._database.transaction() as connection:
            await _enter(connection, scope_id, entrant, day)

    async def days_of(self, scope_id: int, user_id: int, until: int) -> Sequence[Row]:
        """Oldest first."""
        theirs = scores.select().filter_by(user_id=user_id).where(scores.c.day <= until)
        counted = theirs.where(*_counted_in(scope_id, scores))
        return await self._database.rows(counted.order_by(scores.c.day))

    async def podium(self, scope_id: int, first_day: int, last_day: int) -> list[Medallist]:
        """Over any span, by the best days of each week in it."""
        span = scores.c.day.between(first_day, last_day)
        totals = _totals(span, *_counted_in(scope_id, scores)).subquery()
        latest = sa.select(scores.c.name).filter_by(scope_id=scope_id, user_id=totals.c.user_id)
        name = latest.order_by(scores.c.day.desc()).limit(1).scalar_subquery()
        is_named = sa.func.coalesce(preferences.c.in_daily_post, sa.true())
        rows = await self._database.rows(
            sa.select(sa.func.rank().over(order_by=totals.c.merit.desc()), totals.c.user_id)
            .add_columns(sa.case((is_named, name)), totals.c.score)
            .outerjoin_from(totals, preferences, preferences.c.user_id == totals.c.user_id)
            .order_by(totals.c.merit.desc(), totals.c.user_id.desc())
            .limit(_PODIUM)
        )
        return [Medallist(*row) for row in rows]

    async def is_listed(self, user_id: int) -> bool:
        return bool(await self._database.rows(deal_listings.select().filter_by(user_id=user_id)))

    async def list_person(self, entrant: Entrant, today: int) -> None:
        """From this week on."""
        async with self._database.transaction() as connection:
            listing = {"user_id": entrant.user_id, "name": entrant.name}
            await connection.execute(upsert(deal_listings, replace=["name"]), listing)
            for day in range(monday_of(today - 1), today + 2):
                await _enter(connection, EVERYONE, entrant, day)

    async def unlist(self, user_id: int) -> None:
        async with self._database.transaction() as connection:
            await connection.execute(deal_listings.delete().filter_by(user_id=user_id))
            for table in (scores, deal_weeks):
                theirs = table.delete().filter_by(scope_id=EVERYONE, user_id=user_id)
                await connection.execute(theirs)


async def record(
    connection: AsyncConnection,
    entrant: Entrant,
    day: int,
    result: Result,
    began: datetime,
    scope_id: int,
) -> None:
    """A finished ranked attempt: for its player, where it ended, and for everyone if listed."""
    user_id = entrant.user_id
    row = {"scope_id": user_id, "day": day, "user_id": user_id, "name": entrant.name}
    row |= {"time_zone": str(began.tzinfo), "played_at": began.timestamp()}
    row |= {"merit": result.merit, "entered_at": entrant.now, **result._asdict()}
    await connection.execute(upsert(scores), row)
    for each in {user_id, scope_id}:
        await _enter(connection, each, entrant, day)
    listed = await connection.scalar(sa.select(deal_listings.c.name).filter_by(user_id=user_id))
    if listed is not None:
        await _enter(connection, EVERYONE, entrant._replace(name=listed), day)


async def _enter(connection: AsyncConnection, scope_id: int, entrant: Entrant, day: int) -> None:
    """Copies the person's own score for that day, if they have one, and adds up the week."""
    user_id, monday = entrant.user_id, monday_of(day)
    own = scores.select().filter_by(scope_id=user_id, day=day, user_id=user_id)
    if (row := (await connection.execute(own)).first()) is None:
        return
    here = {"scope_id": scope_id, "name": entrant.name}
    await connection.execute(upsert(scores), row._asdict() | here | {"entered_at": entrant.now})
    theirs = scores.c.scope_id == scope_id, scores.c.user_id == user_id
    week = await connection.execute(_totals(*theirs, scores.c.day.between(monday, monday + 6)))
    await connection.execute(_SET_WEEK, week.one()._asdict() | here | {"day": monday})


def _totals(*which: sa.ColumnElement[bool]) -> sa.Select[*tuple[Any, ...]]:
    week = scores.c.user_id, (scores.c.day - 1) // 7
    rank = sa.func.row_number().over(partition_by=week, order_by=scores.c.merit.desc())
    days = sa.select(scores, rank.label("rank")).where(*which).subquery()
    sums = (sa.func.sum(days.c[name]).cast(sa.BigInteger).label(name) for name in _SUMMED)
    best = sa.select(days.c.user_id, sa.func.count().label("days"), *sums)
    return best.where(days.c.rank <= DAYS_COUNTED).group_by(days.c.user_id)


def _counted_in(scope_id: int, table: sa.Table) -> tuple[sa.ColumnElement[bool], ...]:
    excluded = sa.select(exclusions.c.user_id).filter_by(guild_id=scope_id)
    return table.c.scope_id == scope_id, table.c.user_id.not_in(excluded)
