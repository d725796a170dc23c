"""Remembers which Discord messages belong to a match."""

from enum import StrEnum
from typing import NamedTuple

from bot.storage.database import Database

NO_SEAT = -1


class PostKind(StrEnum):
    TABLE = "table"
    PANEL = "panel"
    ALERT = "alert"
    # Not a message: marks a seat whose DMs are closed, and who has been told so.
    CLOSED_DM = "closed-dm"


class Post(NamedTuple):
    kind: PostKind
    seat: int = NO_SEAT
    channel_id: int = 0
    message_id: int = 0
    turn_number: int = 0


class PostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of_match(self, match_id: int) -> list[Post]:
        rows = await self._database.rows(
            "SELECT kind, seat, channel_id, message_id, turn_number FROM posts WHERE match_id = ?",
            [match_id],
        )
        return [Post(PostKind(kind), *rest) for kind, *rest in rows]

    async def match_with(self, message_id: int) -> int | None:
        rows = await self._database.rows(
            "SELECT match_id FROM posts WHERE message_id = ? AND kind IN (?, ?)",
            [message_id, PostKind.TABLE, PostKind.PANEL],
        )
        return rows[0][0] if rows else None

    async def save(self, match_id: int, post: Post) -> None:
        # A DM channel identifies its person, so one forgotten meanwhile must not get a row.
        await self._database.write(
            """REPLACE INTO posts (match_id, kind, seat, channel_id, message_id, turn_number)
               SELECT id, :kind, :seat, :channel_id, :message_id, :turn_number FROM matches
               WHERE id = :match_id AND NOT EXISTS (
                   SELECT 1 FROM seats
                   WHERE match_id = :match_id AND seat = :seat AND user_id < 0)""",
            post._asdict() | {"match_id": match_id},
        )

    async def remove(self, match_id: int, post: Post) -> None:
        await self._database.write(
            "DELETE FROM posts WHERE match_id = ? AND kind = ? AND seat = ?",
            [match_id, post.kind, post.seat],
        )
