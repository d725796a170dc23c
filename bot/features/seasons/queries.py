"""A server's plan for its seasons, the seasons that have ended, and their podiums."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.features.seasons.rhythm import SeasonPlan
from bot.storage.database import Database
from bot.storage.from_row import from_row
from bot.storage.schema import ended_seasons as ended
from bot.storage.schema import season_places as places
from bot.storage.schema import season_plans as plans
from bot.storage.schema import servers
from bot.storage.statements import upsert

RATING, DEAL = "rating", "deal"


class Ended(NamedTuple):
    season: int
    ended_at: float
    next_day: date
    owed_channel_id: int


class Placed(NamedTuple):
    """`name` is empty for someone who keeps theirs out of the bot's posts."""

    contest: str
    place: int
    user_id: int
    name: str
    score: int


@dataclass
class SeasonQueries:
    _database: Database

    async def plan(self, guild_id: int) -> SeasonPlan:
        rows = await self._database.rows(plans.select().filter_by(guild_id=guild_id))
        return from_row(SeasonPlan, rows[0]) if rows else SeasonPlan()

    async def choose(self, guild_id: int, plan: SeasonPlan) -> None:
        row = plan._asdict() | {"guild_id": guild_id, "next_day": plan.next_day.toordinal()}
        await self._database.write(upsert(plans, replace=SeasonPlan._fields), row)

    async def wake_times(self) -> dict[int, float]:
        """By server, for this process's: when its season ends, or 0 if a podium is owed."""
        zone = sa.func.coalesce(servers.c.time_zone, "UTC").label("zone")
        planned = await self._database.rows(
            sa.select(plans, zone)
            .outerjoin_from(plans, servers, servers.c.guild_id == plans.c.guild_id)
            .where(self._database.owns(plans.c.guild_id))
        )
        owing = await self._database.rows(
            ended.select().where(ended.c.owed_channel_id > 0, self._database.owns(ended.c.guild_id))
        )
        ends = {
            row.guild_id: at
            for row in planned
            if (at := from_row(SeasonPlan, row).ends_at(ZoneInfo(row.zone)))
        }
        return ends | {row.guild_id: 0.0 for row in owing}

    async def ended(self, guild_id: int, season: int) -> Ended | None:
        """None too for one that ended before ends were stored."""
        return next(iter(await self._ended(guild_id, ended.c.season == season)), None)

    async def owed(self, guild_id: int) -> list[Ended]:
        return await self._ended(guild_id, ended.c.owed_channel_id > 0)

    async def note_posted(self, guild_id: int, season: int) -> None:
        which = ended.update().filter_by(guild_id=guild_id, season=season)
        await self._database.write(which.values(owed_channel_id=0))

    async def end(
        self,
        guild_id: int,
        end: Ended,
        next_end: date,
        podiums: Callable[[], Awaitable[list[Placed]]],
    ) -> bool:
        """All or nothing. False unless that season is the current one, so that it ends only once."""
        here = {"guild_id": guild_id}
        async with self._database.transaction() as connection:
            await connection.execute(upsert(servers), here)
            current = servers.update().filter_by(**here, season=end.season)
            if not (await connection.execute(current.values(season=end.season + 1))).rowcount:
                return False
            # Only now, when no result can be added and nobody forgotten.
            placed = [each._asdict() | here | {"season": end.season} for each in await podiums()]
            if placed:
                await connection.execute(places.insert(), placed)
            row = end._replace(owed_channel_id=end.owed_channel_id if placed else 0)._asdict()
            await connection.execute(
                ended.insert(), row | here | {"next_day": end.next_day.toordinal()}
            )
            await connection.execute(
                plans.update().filter_by(**here).values(next_day=next_end.toordinal())
            )
        return True

    async def podiums(self, guild_id: int, season: int) -> list[Placed]:
        placed = sa.select(*places.c[Placed._fields]).filter_by(guild_id=guild_id, season=season)
        rows = await self._database.rows(placed.order_by(places.c.place, places.c.user_id))
        return [Placed(*row) for row in rows]

    async def titles(self, guild_id: int, user_id: int) -> list[tuple[str, int]]:
        """The contest and the season of each, the newest first."""
        won = sa.select(places.c.contest, places.c.season).order_by(places.c.season.desc())
        rows = await self._database.rows(won.filter_by(guild_id=guild_id, user_id=user_id, place=1))
        return [(row.contest, row.season) for row in rows]

    async def _ended(self, guild_id: int, which: sa.ColumnElement[bool]) -> list[Ended]:
        here = sa.select(*ended.c[Ended._fields]).filter_by(guild_id=guild_id).where(which)
        rows = await self._database.rows(here.order_by(ended.c.season))
        return [from_row(Ended, row) for row in rows]
