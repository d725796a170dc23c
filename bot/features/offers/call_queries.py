"""Stores who wants to be told of a wait, and when they or the server's role last were."""

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import exclusions, servers, watchers
from bot.storage.statements import upsert

_MOST_MENTIONED = 20
_IS_EXCLUDED = sa.exists().where(
    exclusions.c.guild_id == watchers.c.guild_id, exclusions.c.user_id == watchers.c.user_id
)


class CallStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def watch(self, guild_id: int, user_id: int, *, on: bool) -> None:
        who = {"guild_id": guild_id, "user_id": user_id}
        await self._database.write(
            upsert(watchers).values(who) if on else watchers.delete().filter_by(**who)
        )

    async def due(self, guild_id: int, seeker_id: int, told_by: float) -> list[int]:
        """Those who have gone longest without being told."""
        rested = watchers.select().filter_by(guild_id=guild_id).where(watchers.c.told_at <= told_by)
        rows = await self._database.rows(
            rested.where(watchers.c.user_id != seeker_id, ~_IS_EXCLUDED)
            .order_by(watchers.c.told_at, watchers.c.user_id)
            .limit(_MOST_MENTIONED)
        )
        return [row.user_id for row in rows]

    async def note_told(self, guild_id: int, user_ids: list[int], now: float) -> None:
        told = (
            watchers.update().filter_by(guild_id=guild_id).where(watchers.c.user_id.in_(user_ids))
        )
        await self._database.write(told.values(told_at=now))

    async def claim_ping(self, guild_id: int, now: float, rest_seconds: float) -> bool:
        """True for only one of any number of taps."""
        rested = servers.update().where(servers.c.pinged_at <= now - rest_seconds)
        claim = rested.filter_by(guild_id=guild_id).values(pinged_at=now)
        return bool(await self._database.write(claim.returning(servers.c.guild_id)))
