"""What has lately been notified, and the DM channels that have been opened."""

from collections.abc import Iterable

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import dm_channels, notifications
from bot.storage.statements import upsert

_KEPT_SECONDS = 7 * 86_400
_DM_CHANNEL = sa.select(dm_channels.c.channel_id).filter_by(user_id=sa.bindparam("user"))
_KEEP_DM_CHANNEL = upsert(dm_channels)


class NotificationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def begin(self, nonce: str, now: float) -> tuple[int, float]:
        """The message that it is known to have made, if any, and when it was first tried."""
        async with self._database.transaction() as connection:
            is_old = notifications.c.tried_at < now - _KEPT_SECONDS
            await connection.execute(notifications.delete().where(is_old))
            first = {"nonce": nonce, "message_id": 0, "tried_at": now}
            await connection.execute(upsert(notifications), first)
            row = (await connection.execute(notifications.select().filter_by(nonce=nonce))).one()
        return row.message_id, row.tried_at

    async def note_sent(self, nonce: str, message_id: int) -> None:
        sent = notifications.update().filter_by(nonce=nonce).values(message_id=message_id)
        await self._database.write(sent)

    async def withdraw(self, nonce: str) -> None:
        await self._database.write(notifications.delete().filter_by(nonce=nonce))

    async def dm_channel(self, user_id: int) -> int | None:
        rows = await self._database.rows(_DM_CHANNEL, {"user": user_id})
        return rows[0].channel_id if rows else None

    async def without_dm_channel(self, user_ids: Iterable[int]) -> set[int]:
        wanted = set(user_ids)
        known = sa.select(dm_channels.c.user_id).where(dm_channels.c.user_id.in_(wanted))
        return wanted - {row.user_id for row in await self._database.rows(known)}

    async def keep_dm_channel(self, user_id: int, channel_id: int) -> None:
        await self._database.write(_KEEP_DM_CHANNEL, {"user_id": user_id, "channel_id": channel_id})

    async def drop_dm_channel(self, user_id: int) -> None:
        await self._database.write(dm_channels.delete().filter_by(user_id=user_id))
