"""What a server's managers have chosen."""

import json
from typing import Literal, NamedTuple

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

    async def choose(
        self,
        guild_id: int,
        setting: Literal["target", "pace", "own_thread", "channels"],
        value: int | str | list[int],
    ) -> None:
        await self._database.write(
            f"""INSERT INTO servers (guild_id, {setting}) VALUES (?, ?)
                ON CONFLICT DO UPDATE SET {setting} = excluded.{setting}""",
            [guild_id, json.dumps(value) if isinstance(value, list) else value],
        )

    async def begin_season(self, guild_id: int, season: int) -> bool:
        """False unless `season` is the next one, so that a double tap starts only one."""
        async with self._database.transaction() as connection:
            await connection.execute(
                "INSERT OR IGNORE INTO servers (guild_id) VALUES (?)", [guild_id]
            )
            updated = await connection.execute(
                "UPDATE servers SET season = ?2 WHERE guild_id = ?1 AND season = ?2 - 1",
                [guild_id, season],
            )
            return updated.rowcount == 1
