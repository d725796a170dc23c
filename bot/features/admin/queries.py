"""Stores what a server's managers choose."""

import json
from typing import Literal

from bot.storage.database import Database


class AdminQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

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
