"""Whom a server's managers keep from play and boards. See corrections.py for changing that."""

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import exclusions

_IN_SERVER = sa.select(exclusions.c.user_id).where(exclusions.c.guild_id == sa.bindparam("guild"))
_ONE = _IN_SERVER.where(exclusions.c.user_id == sa.bindparam("user"))


class ExclusionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_excluded(self, guild_id: int, user_id: int) -> bool:
        return bool(await self._database.rows(_ONE, {"guild": guild_id, "user": user_id}))

    async def excluded(self, guild_id: int) -> list[int]:
        """Without those who have been forgotten."""
        known = _IN_SERVER.where(exclusions.c.user_id > 0).order_by(exclusions.c.user_id)
        return [user_id for (user_id,) in await self._database.rows(known, {"guild": guild_id})]
