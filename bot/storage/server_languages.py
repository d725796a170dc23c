"""The language of each server's shared messages."""

from typing import Literal, NamedTuple

import sqlalchemy as sa
from cachetools import LRUCache

from bot.storage.database import Database
from bot.storage.schema import servers
from bot.storage.statements import upsert


class ServerLanguage(NamedTuple):
    language: str = ""
    locale: str = ""


_COLUMNS = servers.c[ServerLanguage._fields]
_LANGUAGE = sa.select(*_COLUMNS).where(servers.c.guild_id == sa.bindparam("guild"))


class ServerLanguageStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Read for every tap, and for the table after every move.
        self._known: LRUCache[int, ServerLanguage] = LRUCache(maxsize=10_000)

    async def get(self, guild_id: int) -> ServerLanguage:
        if guild_id not in self._known:
            rows = await self._database.rows(_LANGUAGE, {"guild": guild_id})
            self._known.setdefault(guild_id, ServerLanguage(*rows[0]) if rows else ServerLanguage())
        return self._known[guild_id]

    async def set(self, guild_id: int, setting: Literal["language", "locale"], code: str) -> None:
        (row,) = await self._database.write(
            upsert(servers, replace=[setting]).returning(*_COLUMNS),
            {"guild_id": guild_id, setting: code},
        )
        self._known[guild_id] = ServerLanguage(*row)
