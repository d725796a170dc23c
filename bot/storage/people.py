"""What belongs to one person on every server: preferences, and being forgotten."""

import secrets
from typing import Literal, NamedTuple

from cachetools import LRUCache

from bot.storage.database import Database


class Preferences(NamedTuple):
    alerts: bool = True
    text_mode: bool = False


_FORGET = (
    "DELETE FROM matches WHERE in_dm AND id IN (SELECT match_id FROM seats WHERE user_id = :user)",
    """DELETE FROM posts
       WHERE (match_id, seat) IN (SELECT match_id, seat FROM seats WHERE user_id = :user)""",
    """UPDATE matches SET revision = revision + 1 WHERE status IN ('lobby', 'playing')
       AND id IN (SELECT match_id FROM seats WHERE user_id = :user)""",
    # Others' ratings were earned against this seat, so it stays, under a number that means nothing.
    "UPDATE seats SET user_id = :nobody, name = '' WHERE user_id = :user",
    "UPDATE results SET user_id = :nobody WHERE user_id = :user",
    "UPDATE ratings SET user_id = :nobody WHERE user_id = :user",
    "DELETE FROM standings WHERE user_id = :user",
    "DELETE FROM preferences WHERE user_id = :user",
    "DELETE FROM puzzle_days WHERE user_id = :user",
)


class PeopleStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Read for every panel after every move.
        self._preferences: LRUCache[int, Preferences] = LRUCache(maxsize=10_000)

    async def preferences(self, user_id: int) -> Preferences:
        if user_id not in self._preferences:
            rows = await self._database.rows(
                "SELECT alerts, text_mode FROM preferences WHERE user_id = ?", [user_id]
            )
            stored = Preferences(*map(bool, rows[0])) if rows else Preferences()
            self._preferences.setdefault(user_id, stored)
        return self._preferences[user_id]

    async def prefer(self, user_id: int, setting: Literal["alerts", "text_mode"], on: bool) -> None:
        (row,) = await self._database.write(
            f"""INSERT INTO preferences (user_id, {setting}) VALUES (?, ?)
                ON CONFLICT DO UPDATE SET {setting} = excluded.{setting}
                RETURNING alerts, text_mode""",
            [user_id, on],
        )
        self._preferences[user_id] = Preferences(*map(bool, row))

    async def forget(self, user_id: int) -> None:
        values = {"user": user_id, "nobody": -1 - secrets.randbits(62)}
        async with self._database.transaction() as connection:
            for statement in _FORGET:
                await connection.execute(statement, values)
        self._preferences.pop(user_id, None)
        await self._database.flush_deleted()
