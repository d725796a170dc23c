"""Finds finished matches."""

from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database, Row
from bot.storage.models import Seat, Status, Venue
from bot.storage.results import WITH_SEATS
from bot.storage.schema import IS_FIRST_SEAT, matches, results, seats

# In place of a person, for the whole server.
EVERYONE = 0


class PastSeat(NamedTuple):
    seat: Seat
    points: int
    won: bool


class PastMatch(NamedTuple):
    id: int
    finished_at: float
    voided: bool
    seats: list[PastSeat]


class HistoryQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def recent(
        self, scope_id: int, user_id: int | None, offset: int, limit: int
    ) -> list[PastMatch]:
        """A server's finished matches, or one person's there, newest first."""
        whose = IS_FIRST_SEAT if user_id is None else results.c.user_id == user_id
        return await self._listed(scope_id, whose, offset, limit)

    async def one(self, scope_id: int, match_id: int) -> PastMatch | None:
        found = await self._listed(scope_id, results.c.match_id == match_id, 0, 1)
        return next(iter(found), None)

    async def last_finished(self, channel_id: int) -> int | None:
        (row,) = await self._database.rows(
            sa.select(sa.func.max(matches.c.id)).where(
                matches.c.channel_id == channel_id, matches.c.status == Status.FINISHED
            )
        )
        return None if row[0] is None else int(row[0])

    async def own_last(self, user_id: int, venue: Venue) -> int | None:
        """In this server, or when asked in a DM, anywhere."""
        own = sa.select(results.c.match_id).where(results.c.user_id == user_id)
        own = own if venue.is_private else own.where(results.c.scope_id == venue.scope_id)
        rows = await self._database.rows(own.order_by(results.c.id.desc()).limit(1))
        return rows[0].match_id if rows else None

    async def _listed(
        self, scope_id: int, which: sa.ColumnElement[bool] | sa.TextClause, offset: int, limit: int
    ) -> list[PastMatch]:
        page = (
            sa.select(results.c.id, results.c.match_id)
            .where(results.c.scope_id == scope_id, which)
            .order_by(results.c.id.desc())
            .limit(limit)
            .offset(offset)
            .subquery()
        )
        rows = await self._database.rows(
            sa.select(*results.c["match_id", "finished_at", "voided", "points", "won"])
            .add_columns(*seats.c["user_id", "name", "level", "away", "resigned"])
            .select_from(WITH_SEATS.join(page, page.c.match_id == results.c.match_id))
            .order_by(page.c.id.desc(), results.c.seat)
        )
        return [
            PastMatch(
                match_id, at, voided, [PastSeat(_seat(row), row.points, row.won) for row in sat]
            )
            for (match_id, at, voided), sat in groupby(rows, key=lambda row: row[:3])
        ]


def _seat(row: Row) -> Seat:
    return Seat(row.user_id, row.name, row.level, away=row.away, resigned=row.resigned)
