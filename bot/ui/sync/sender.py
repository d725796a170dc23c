"""Sends, edits and deletes messages, by the cheapest route and within Discord's global limit."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

import discord
from cachetools import LRUCache

from bot.ui.cards import Card, Notice
from bot.ui.encoder import CardEncoder, Encoded, notice_arguments
from bot.ui.sync import troubles
from bot.ui.sync.pacer import Pacer

Compose = Callable[[], Awaitable[Card]]

_ENCODING_AT_ONCE = 4
_STRETCHED_BACKLOG = 8
# A token lasts 15 minutes.
_TOKEN_SECONDS = 14.5 * 60


class Token(NamedTuple):
    """An interaction's hold on one message. Its requests do not count against the limit."""

    edit: Callable[..., Awaitable[object]]
    delete: Callable[[], Awaitable[None]]
    issued_at: float

    @property
    def is_alive(self) -> bool:
        return is_recent(self.issued_at)


def is_recent(issued_at: float) -> bool:
    return time.monotonic() - issued_at < _TOKEN_SECONDS


@dataclass(slots=True)
class Posted:
    """One of the bot's messages, and the card that it is known to show."""

    channel_id: int
    message_id: int
    token: Token | None = None
    shown: Card | None = None
    is_ephemeral: bool = False

    @property
    def live_token(self) -> Token | None:
        return self.token if self.token and self.token.is_alive else None


class MessageSender:
    def __init__(self, client: discord.Client, encoder: CardEncoder) -> None:
        self._client = client
        self._encoder = encoder
        self._encoding = asyncio.Semaphore(_ENCODING_AT_ONCE)
        self._backlog = 0
        # The news of a deletion can arrive before the answer to the post itself.
        self.recently_deleted: deque[int] = deque(maxlen=1000)
        # Discord allows 50 requests in any second. They wait their turn before being drawn, so
        # that the picture is fresh, and again after, as a slow spell of drawing bunches them up.
        self._queue = Pacer(per_second=44, burst=5)
        self._door = Pacer(per_second=45, burst=4)
        # discord.py remembers only 128.
        self._dm_channels: LRUCache[int, int] = LRUCache(maxsize=10_000)

    @property
    def is_stretched(self) -> bool:
        return self._backlog >= _STRETCHED_BACKLOG

    async def dm_channel(self, user_id: int) -> int:
        if user_id not in self._dm_channels:
            await self._wait_for_turn()
            self._dm_channels[user_id] = (await self._client.create_dm(discord.Object(user_id))).id
        return self._dm_channels[user_id]

    async def post(self, channel_id: int, compose: Compose) -> Posted:
        await self._queue.wait()
        card, (view, files) = await self._encode(compose)
        await self._door.wait()
        message = await self._channel(channel_id).send(view=view, files=files)
        return Posted(channel_id, message.id, shown=card)

    async def notify(self, channel_id: int, notice: Notice, nonce: str | None = None) -> Posted:
        """Discord drops a second message with the same nonce, such as one resent after a crash."""
        await self._wait_for_turn()
        message = await self._channel(channel_id).send(**notice_arguments(notice), nonce=nonce)  # type: ignore[arg-type]
        return Posted(channel_id, message.id)

    async def edit(self, posted: Posted, compose: Compose) -> None:
        card = await compose()
        if card == posted.shown:
            return
        posted.shown = None
        if token := posted.live_token:
            try:
                await _apply(token.edit, posted, *await self._encode(compose, card))
                return
            except discord.HTTPException as error:
                if error.status not in (401, 403, 404) and not troubles.is_beyond_editing(error):
                    raise
                if posted.token is token:
                    posted.token = None
        if not posted.is_ephemeral:
            waited = await self._queue.wait()
            card, encoded = await self._encode(compose, None if waited else card)
            await self._door.wait()
            await _apply(self._message(posted).edit, posted, card, encoded)

    async def delete(self, posted: Posted) -> None:
        """A message that is already gone or out of reach counts as deleted."""
        try:
            if posted.is_ephemeral:
                if token := posted.live_token:
                    await token.delete()
            else:
                await self._wait_for_turn()
                await self._message(posted).delete()
        except discord.HTTPException as error:
            if troubles.is_passing(error):
                raise

    async def _encode(self, compose: Compose, fresh: Card | None = None) -> tuple[Card, Encoded]:
        """Composes after any wait, so that a picture outdated in the queue is never drawn."""
        must_wait = self._encoding.locked()
        self._backlog += 1
        try:
            async with self._encoding:
                card = fresh if fresh and not must_wait else await compose()
                return card, await self._encoder.encode(card)
        finally:
            self._backlog -= 1

    def _channel(self, channel_id: int) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(channel_id)

    def _message(self, posted: Posted) -> discord.PartialMessage:
        return self._channel(posted.channel_id).get_partial_message(posted.message_id)

    async def _wait_for_turn(self) -> None:
        await self._queue.wait()
        await self._door.wait()


async def _apply(
    edit: Callable[..., Awaitable[object]], posted: Posted, card: Card, encoded: Encoded
) -> None:
    view, files = encoded
    await edit(view=view, attachments=files, allowed_mentions=discord.AllowedMentions.none())
    posted.shown = card
