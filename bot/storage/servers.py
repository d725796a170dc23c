"""What a server's managers have chosen, and which servers are stored at all."""

import json
from typing import NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.engine.rules import Rules
from bot.storage.database import Database
from bot.storage.models import Pace
from bot.storage.schema import heartbeat, matches, metadata, servers
from bot.storage.statements import upsert


class ServerSettings(NamedTuple):
    target: int = Rules().target
    pace: Pace = Pace.LIVE
    own_thread: bool = False
    season: int = 1
    channels: tuple[int, ...] = ()
    time_zone: ZoneInfo = ZoneInfo("UTC")
    ping_role_id: int | None = None
    pinged_at: float = 0.0


class StoredServer(NamedTuple):
    id: int
    matches: int = 0
    last_played: float = 0.0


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

    async def choose(self, guild_id: int, **columns: object) -> None:
        row = {"guild_id": guild_id, **columns}
        await self._database.write(upsert(servers, replace=columns), row)

    async def stored(self) -> list[StoredServer]:
        """Neither a chat without the bot nor a person's DM, which have scopes too."""
        columns = (column for table in metadata.sorted_tables for column in table.columns)
        named = sa.union(*(sa.select(c) for c in columns if c.info.get("server") == "always"))
        found = {id_: StoredServer(id_) for (id_,) in await self._database.rows(named)}
        scope = matches.c["scope_id", "in_dm"]
        played = sa.select(*scope, sa.func.count(), sa.func.max(matches.c.since)).group_by(*scope)
        people = set()
        for scope_id, in_dm, *activity in await self._database.rows(played):
            found[scope_id] = StoredServer(scope_id, *activity)
            if in_dm:
                people.add(scope_id)
        return sorted(each for each in found.values() if each.id > 0 and each.id not in people)

    async def bot_id(self) -> int:
        """The application whose servers these are, or 0."""
        return int((await self._database.rows(sa.select(heartbeat.c.bot_id)))[0].bot_id)

    async def note_bot(self, bot_id: int) -> None:
        if await self.bot_id() != bot_id:
            await self._database.write(heartbeat.update().values(bot_id=bot_id))
