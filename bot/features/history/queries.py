"""Finds finished matches."""

from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa

from bot.chat.incoming.sight import Sight
from bot.storage.database import Database
from bot.storage.from_row import from_row
from bot.storage.models import Seat, Status, Venue
from bot.storage.results import WITH_SEATS
from bot.storage.schema import IS_FIRST_SEAT, matches, results, seats

# In place of a person, for the whole server.
EVERYONE = 0

_OWN = results.alias()
_OF_RESULT = matches.c.id == results.c.match_id
_NEWEST = sa.select(results.c.match_id).join(matches, _OF_RESULT).order_by(results.c.id.desc())


class PastSeat(NamedTuple):
    seat: Seat
    points: int
    won: bool


class PastMatch(NamedTuple):
    id: int
    channel_id: int
    finished_at: float
    voided: bool
    seats: list[PastSeat]


class HistoryQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def recent(self, sight: Sight, user_id: int, offset: int, limit: int) -> list[PastMatch]:
        """The finished matches in sight, or one person's among them, newest first."""
        here = results.c.scope_id == sight.scope_id
        whose = IS_FIRST_SEAT if user_id == EVERYONE else results.c.user_id == user_id
        own = sa.select(_OWN.c.match_id).filter_by(scope_id=sight.scope_id, user_id=sight.user_id)
        page = _NEWEST.where(here, whose).limit(limit).offset(offset)
        found = await sight.sift(page, matches.c.channel_id, results.c.match_id.in_(own))
        return await self._listed([row.match_id for row in found])

    async def one(self, scope_id: int, match_id: int) -> PastMatch | None:
        """Whoever asks: the caller checks that they may see it."""
        return next(iter(await self._listed([match_id], results.c.scope_id == scope_id)), None)

    async def last_under(self, sight: Sight, channel_id: int) -> int | None:
        """In this channel or in a thread of it."""
        sight.narrow_to(channel_id)
        last = _NEWEST.where(results.c.scope_id == sight.scope_id, IS_FIRST_SEAT).limit(1)
        found = await sight.sift(last, matches.c.channel_id, sa.false())
        return found[0].match_id if found else await self._last_in(channel_id)

    async def _last_in(self, channel_id: int) -> int | None:
        """In any scope, as the bot may have been a guest there before."""
        (row,) = await self._database.rows(
            sa.select(sa.func.max(matches.c.id)).where(
                matches.c.channel_id == channel_id, matches.c.status == Status.FINISHED
            )
        )
        return None if row[0] is None else int(row[0])

    async def own_last(self, user_id: int, venue: Venue) -> int | None:
        """In this server, or when asked in a DM, anywhere."""
        own = sa.select(results.c.match_id).where(results.c.user_id == user_id)
        if venue.delivery.has_company:
            own = own.where(results.c.scope_id == venue.scope_id)
        rows = await self._database.rows(own.order_by(results.c.id.desc()).limit(1))
        return rows[0].match_id if rows else None

    async def _listed(self, ids: list[int], *where: sa.ColumnElement[bool]) -> list[PastMatch]:
        rows = await self._database.rows(
            sa.select(results.c.match_id, matches.c.channel_id)
            .add_columns(*results.c["finished_at", "voided", "points", "won"])
            .add_columns(*seats.c["user_id", "name", "level", "away", "resigned"])
            .select_from(WITH_SEATS.join(matches, _OF_RESULT))
            .where(results.c.match_id.in_(ids), *where)
            .order_by(results.c.match_id, results.c.seat)
        )
        found = (
            PastMatch._make(
                (*head, [PastSeat(from_row(Seat, row), row.points, row.won) for row in sat])
            )
            for head, sat in groupby(rows, key=lambda row: row[:4])
        )
        return sorted(found, key=lambda match: ids.index(match.id))
