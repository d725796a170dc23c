"""Whose ratings have risen most."""

from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.rating import Rating
from bot.storage.results import WITH_SEATS
from bot.storage.schema import IS_FIRST_SEAT, preferences, rating_changes, results, seats

_RISERS = 3
_WEEK_SECONDS = 7 * 86_400


class Riser(NamedTuple):
    name: str
    rating: Rating
    gain: int


class RiserQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def risers(self, guild_id: int, season: int, until: float) -> list[Riser]:
        """Over a week, on that season's board, and only those who may be named."""
        recent = sa.select(results.c.match_id).where(
            results.c.scope_id == guild_id,
            IS_FIRST_SEAT,
            results.c.finished_at.between(until - _WEEK_SECONDS, until),
        )
        unnamed = sa.select(preferences.c.user_id).where(~preferences.c.in_daily_post)
        changes = WITH_SEATS.join(
            rating_changes,
            sa.and_(*(rating_changes.c[key] == results.c[key] for key in ("match_id", "seat"))),
        )
        rows = await self._database.rows(
            sa.select(results.c.user_id, seats.c.name)
            .add_columns(*rating_changes.c["mu_before", "mu_after", "matches"])
            .select_from(changes)
            .where(
                results.c.match_id.in_(recent.correlate(None)), rating_changes.c.season == season
            )
            .where(results.c.user_id > 0, results.c.user_id.not_in(unnamed))
            .order_by(results.c.id)
        )
        first = {row.user_id: row for row in reversed(rows)}
        moved = []
        for row in {row.user_id: row for row in rows}.values():
            then = Rating.of(first[row.user_id].mu_before, 0)
            now = Rating.of(row.mu_after, row.matches)
            moved.append(Riser(row.name, now, now.value - then.value))
        return sorted((each for each in moved if each.gain > 0), key=lambda r: -r.gain)[:_RISERS]
