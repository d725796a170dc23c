"""What a server's managers have chosen."""

import json
from typing import NamedTuple

from bot.engine.rules import Rules
from bot.storage.database import Database
from bot.storage.models import Pace


class ServerSettings(NamedTuple):
    target: int = Rules().target
    pace: Pace = Pace.LIVE
    own_thread: bool = False
    season: int = 1
    channels: tuple[int, ...] = ()


class ServerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def settings(self, guild_id: int) -> ServerSettings:
        rows = await self._database.rows(
            "SELECT target, pace, own_thread, season, channels FROM servers WHERE guild_id = ?",
            [guild_id],
        )
        if not rows:
            return ServerSettings()
        target, pace, own_thread, season, channels = rows[0]
        return ServerSettings(
            target, Pace(pace), bool(own_thread), season, tuple(json.loads(channels))
        )
