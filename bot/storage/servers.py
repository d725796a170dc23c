"""What a server's managers have chosen."""

import json
from typing import NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.engine.rules import Rules
from bot.storage.database import Database
from bot.storage.models import Pace
from bot.storage.schema import servers


class ServerSettings(NamedTuple):
    target: int = Rules().target
    pace: Pace = Pace.LIVE
    own_thread: bool = False
    season: int = 1
    channels: tuple[int, ...] = ()
    time_zone: ZoneInfo = ZoneInfo("UTC")
    ping_role_id: int | None = None
    pinged_at: float = 0.0


_SETTINGS = sa.select(*servers.c[ServerSettings._fields]).where(
    servers.c.guild_id == sa.bindparam("guild")
)


class ServerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def settings(self, guild_id: int) -> ServerSettings:
        rows = await self._database.rows(_SETTINGS, {"guild": guild_id})
        if not rows:
            return ServerSettings()
        stored = rows[0]
        return ServerSettings(*stored)._replace(
            pace=Pace(stored.pace),
            channels=tuple(json.loads(stored.channels)),
            time_zone=ZoneInfo(stored.time_zone),
        )
