"""Where and when each server wants its daily post, and when it last had one."""

from typing import NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.storage.database import Database, Row
from bot.storage.schema import daily_posts, servers
from bot.storage.statements import upsert


class DailyPost(NamedTuple):
    guild_id: int
    channel_id: int
    hour: int
    chosen_at: float
    posted_at: float
    time_zone: ZoneInfo


_ON = (
    sa.select(daily_posts, sa.func.coalesce(servers.c.time_zone, "UTC").label("time_zone"))
    .outerjoin_from(daily_posts, servers, servers.c.guild_id == daily_posts.c.guild_id)
    .where(daily_posts.c.channel_id.is_not(None))
)


class DailyPostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def every(self) -> list[DailyPost]:
        return [_post(row) for row in await self._database.rows(_ON)]

    async def of(self, guild_id: int) -> DailyPost | None:
        rows = await self._database.rows(_ON.where(daily_posts.c.guild_id == guild_id))
        return _post(rows[0]) if rows else None

    async def choose(self, guild_id: int, channel_id: int, hour: int, now: float) -> None:
        choice = {"channel_id": channel_id, "hour": hour, "chosen_at": now}
        await self._database.write(
            upsert(daily_posts, replace=choice), {"guild_id": guild_id, **choice}
        )

    async def turn_off(self, guild_id: int) -> None:
        await self._database.write(
            daily_posts.update().filter_by(guild_id=guild_id).values(channel_id=None)
        )

    async def claim(self, post: DailyPost, now: float) -> bool:
        """False if it has been posted, moved or turned off since it was read."""
        as_read = {name: getattr(post, name) for name in daily_posts.c.keys()}  # noqa: SIM118
        claim = daily_posts.update().filter_by(**as_read).values(posted_at=now)
        return bool(await self._database.write(claim.returning(daily_posts.c.guild_id)))


def _post(row: Row) -> DailyPost:
    return DailyPost(*row)._replace(time_zone=ZoneInfo(row.time_zone))
