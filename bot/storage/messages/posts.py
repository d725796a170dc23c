"""Remembers which Discord messages belong to a match."""

from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import matches, posts, seats
from bot.storage.statements import upsert

NO_SEAT = -1


class PostKind(StrEnum):
    TABLE = "table"
    PANEL = "panel"
    # In the channel of a table's own thread: the bot's line about it, and Discord's.
    POINTER = "pointer"
    THREAD_LINE = "thread-line"
    ALERT = "alert"
    REMINDER = "reminder"
    MISSED = "missed"
    JOINED = "joined"
    STOP_REQUEST = "stop-request"
    # Not a message: marks a seat whose DMs are closed. It is owed until they are told so.
    CLOSED_DM = "closed-dm"
    # Likewise for one whose DM Discord would not open yet.
    LATE_DM = "late-dm"

    @property
    def notifies(self) -> bool:
        lasting = (PostKind.TABLE, PostKind.PANEL, PostKind.POINTER, PostKind.THREAD_LINE)
        return self not in (*lasting, PostKind.CLOSED_DM, PostKind.LATE_DM)


class Post(NamedTuple):
    kind: PostKind
    seat: int = NO_SEAT
    channel_id: int = 0
    message_id: int = 0
    number: int = 0
    is_owed: bool = False


_GIVEN = {column.name: sa.bindparam(column.name, type_=column.type) for column in posts.columns}
_OF_MATCH = sa.select(*posts.c[Post._fields]).where(posts.c.match_id == _GIVEN["match_id"])
_MATCH_WITH = sa.select(posts.c.match_id).where(
    posts.c.message_id == _GIVEN["message_id"],
    sa.or_(posts.c.kind == PostKind.TABLE, posts.c.kind == PostKind.PANEL),
)
# A DM channel identifies its person, so one forgotten meanwhile must not get a row.
_IS_FORGOTTEN = sa.exists().where(
    seats.c.match_id == _GIVEN["match_id"], seats.c.seat == _GIVEN["seat"], seats.c.user_id < 0
)
_SAVE = upsert(posts, replace=Post._fields[2:]).from_select(
    list(_GIVEN),
    sa.select(*_GIVEN.values()).where(matches.c.id == _GIVEN["match_id"], ~_IS_FORGOTTEN),
)
_REMOVE = posts.delete().where(*(key == _GIVEN[key.name] for key in posts.primary_key))


class PostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of_match(self, match_id: int) -> list[Post]:
        rows = await self._database.rows(_OF_MATCH, {"match_id": match_id})
        return [Post(PostKind(kind), *rest) for kind, *rest in rows]

    async def match_with(self, message_id: int) -> int | None:
        rows = await self._database.rows(_MATCH_WITH, {"message_id": message_id})
        return rows[0].match_id if rows else None

    async def save(self, match_id: int, post: Post) -> None:
        await self._database.write(_SAVE, post._asdict() | {"match_id": match_id})

    async def remove(self, match_id: int, post: Post) -> None:
        await self._database.write(_REMOVE, post._asdict() | {"match_id": match_id})
