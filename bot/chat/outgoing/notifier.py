"""Notifications: each is sent once, across retries and restarts, and each DM is opened once."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import discord
from cachetools import LRUCache, TTLCache

from bot.chat.outgoing import troubles
from bot.chat.outgoing.pacer import GlobalLimit, Pacer
from bot.chat.outgoing.sender import Content, MessageSender, Posted, given, nonce_for
from bot.runtime.background import Background
from bot.storage.messages.notifications import NotificationStore
from bot.tables.clock import Clock

# For how long Discord surely remembers a nonce.
_NONCE_SECONDS = 120.0
_DM_REST_SECONDS = 10.0


@dataclass(eq=False)
class Notifier:
    _background: Background
    _client: discord.Client
    _clock: Clock
    _limit: GlobalLimit
    _sender: MessageSender
    _store: NotificationStore

    def __post_init__(self) -> None:
        # The gateway would have told of these, had they arrived after all.
        self._tried: LRUCache[str, bool] = LRUCache(maxsize=10_000)
        self._dm_refusal: tuple[float, discord.HTTPException] | None = None
        self._to_open: dict[int, None] = {}
        # Discord publishes no limit on opening DMs.
        self._opening = Pacer(per_second=2, burst=10)
        self._forgotten: TTLCache[int, bool] = TTLCache(10_000, ttl=600)

    async def notify_once(self, key: object, channel_id: int, content: Content) -> Posted | None:
        """Gives the one message for this key, or None if the channel is shut or there is none.

        One that a kill left in doubt for longer than its nonce lasts is lost, and not doubled.
        """
        if not channel_id:
            return None
        nonce, now = nonce_for(key, channel_id), self._clock.now()
        message_id, tried_at = await self._store.begin(nonce, now)
        if message_id:
            return Posted(channel_id, message_id)
        if nonce not in self._tried and now - tried_at > _NONCE_SECONDS:
            return None
        self._tried[nonce] = True
        try:
            posted = self._sender.found_by(nonce) or await self._sender.post(
                channel_id, given(content), nonce
            )
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            await self._store.withdraw(nonce)
            return None
        await self._store.note_sent(nonce, posted.message_id)
        return posted

    async def dm_channel(self, user_id: int) -> int:
        """After Discord says that DMs are opened too fast, none is asked for for a while."""
        if channel_id := await self._store.dm_channel(user_id):
            return channel_id
        if self._dm_refusal and time.monotonic() < self._dm_refusal[0]:
            raise self._dm_refusal[1].with_traceback(None)
        await self._limit.queue.wait()
        try:
            channel = await self._client.create_dm(discord.Object(user_id))
        except discord.HTTPException as error:
            if error.code == troubles.DMS_OPENED_TOO_FAST:
                self._dm_refusal = (time.monotonic() + _DM_REST_SECONDS, error)
            raise
        if user_id not in self._forgotten:
            await self._store.keep_dm_channel(user_id, channel.id)
        return channel.id

    async def doubt_dm_channel(self, user_id: int) -> None:
        """It may be that of another application, from which this database was taken over."""
        await self._store.drop_dm_channel(user_id)

    async def open_dms_ahead(self, user_ids: Iterable[int]) -> None:
        """Slowly, in the background. Nobody sees a DM being opened."""
        unopened = await self._store.without_dm_channel(user_ids)
        if unopened and not self._to_open:
            self._background.spawn(self._open_in_turn)
        self._to_open |= dict.fromkeys(unopened)

    def forget(self, user_id: int) -> None:
        """A DM that is being opened at this moment must not be stored afterwards."""
        self._forgotten[user_id] = True

    async def _open_in_turn(self) -> None:
        try:
            while self._to_open and not self._background.is_closing:
                await self._opening.wait()
                with suppress(*troubles.DISCORD_ERRORS):
                    await self.dm_channel(user_id := next(iter(self._to_open)))
                del self._to_open[user_id]
        finally:
            self._to_open.clear()
