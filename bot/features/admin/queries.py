"""Stores what a server's managers choose."""

import json
from typing import Literal

from bot.chat.events import ServerChanged
from bot.runtime.events import Events
from bot.storage.database import Database
from bot.storage.schema import servers
from bot.storage.statements import upsert


class AdminQueries:
    def __init__(self, database: Database, events: Events) -> None:
        self._database = database
        self._events = events

    async def choose(
        self,
        guild_id: int,
        setting: Literal["target", "pace", "own_thread", "channels", "time_zone"],
        value: int | str | list[int],
    ) -> None:
        await self._database.write(
            upsert(servers, replace=[setting]),
            {
                "guild_id": guild_id,
                setting: json.dumps(value) if isinstance(value, list) else value,
            },
        )
        self._events.publish(ServerChanged(guild_id))
