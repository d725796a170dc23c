"""Where and when each server wants its daily post, and when it last had one."""

from typing import NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.from_row import from_row
from bot.storage.models import Venue
from bot.storage.schema import daily_posts, servers
from bot.storage.statements import upsert


class DailyPost(NamedTuple):
    guild_id: int
    channel_id: int
    hour: int
    chosen_at: float
    posted_at: float
    time_zone: ZoneInfo

    @property
    def venue(self) -> Venue:
        return Venue(self.guild_id, self.channel_id)


_ON = (
    sa.select(daily_posts, sa.func.coalesce(servers.c.time_zone, "UTC").label("time_zone"))
    .outerjoin_from(daily_posts, servers, servers.c.guild_id == daily_posts.c.guild_id)
    .where(daily_posts.c.channel_id.is_not(None))
)


class DailyPostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def owned(self) -> list[DailyPost]:
        own = _ON.where(self._database.owns(daily_posts.c.guild_id))
        return [from_row(DailyPost, row) for row in await self._database.rows(own)]

    async def of(self, guild_id: int) -> DailyPost | None:
        rows = await self._database.rows(_ON.where(daily_posts.c.guild_id == guild_id))
        return from_row(DailyPost, rows[0]) if rows else None

    async def choose(self, guild_id: int, channel_id: int, hour: int, now: float) -> None:
        choice = {"channel_id": channel_id, "hour": hour, "chosen_at": now}
        await self._database.write(
            upsert(daily_posts, replace=choice), {"guild_id": guild_id, **choice}
        )

    async def change(self, guild_id: int, **columns: object) -> None:
        await self._database.write(daily_posts.update().filter_by(guild_id=guild_id), columns)
