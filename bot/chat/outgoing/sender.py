"""Sends, edits and deletes messages, by the cheapest route and within Discord's global limit."""

import asyncio
import hashlib
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import discord
from cachetools import LRUCache

from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Card, Notice
from bot.chat.outgoing.encoder import CardEncoder, Encoded, notice_arguments
from bot.chat.outgoing.pacer import GlobalLimit
from bot.chat.outgoing.strain import Strain

Compose = Callable[[], Awaitable[Card]]

_ENCODING_AT_ONCE = 8
# A card that has waited longer than this is composed again.
_FRESH_SECONDS = 0.5
_DM_REST_SECONDS = 10.0
# A token lasts 15 minutes.
TOKEN_SECONDS = 14.5 * 60


class Token(NamedTuple):
    """An interaction's hold on one message. Its requests do not count against the limit."""

    edit: Callable[..., Awaitable[object]]
    delete: Callable[[], Awaitable[None]]
    issued_at: float
    # Only where the message is the interaction's first, which needs nothing else to be edited.
    secret: str | None = None

    @property
    def is_alive(self) -> bool:
        return is_recent(self.issued_at)


def is_recent(issued_at: float) -> bool:
    return time.monotonic() - issued_at < TOKEN_SECONDS


@dataclass(slots=True)
class Posted:
    """One of the bot's messages, and the card that it is known to show."""

    channel_id: int
    message_id: int
    token: Token | None = None
    shown: Card | None = None
    is_ephemeral: bool = False
    # Known only of a message that was tapped.
    is_notice: bool = False

    @property
    def live_token(self) -> Token | None:
        return self.token if self.token and self.token.is_alive else None


def nonce_for(*what: object) -> str:
    """For a few minutes, Discord answers a post with a nonce it knows by the earlier message."""
    return hashlib.blake2s(" ".join(map(str, what)).encode(), digest_size=12).hexdigest()


class Sender(Protocol):
    """Writes a match's lasting messages: as a member of their channel, or as its guest."""

    recently_deleted: deque[int]

    def found_by(self, nonce: str | None) -> Posted | None: ...

    async def post(self, channel_id: int, compose: Compose, nonce: str) -> Posted: ...

    async def notify(self, channel_id: int, notice: Notice, nonce: str) -> Posted: ...

    async def reword(self, posted: Posted, notice: Notice) -> None: ...

    async def edit(self, posted: Posted, compose: Compose) -> None: ...

    async def delete(self, posted: Posted) -> None: ...


class MessageSender:
    def __init__(
        self, client: discord.Client, encoder: CardEncoder, limit: GlobalLimit, strain: Strain
    ) -> None:
        self._client = client
        self._encoder = encoder
        self._encoding = asyncio.Semaphore(_ENCODING_AT_ONCE)
        self._strain = strain
        # The news of a deletion can arrive before the answer to the post itself.
        self.recently_deleted: deque[int] = deque(maxlen=1000)
        # The gateway tells of a post even when its reply is lost.
        self._heard: LRUCache[str | None, Posted] = LRUCache(maxsize=1000)
        self._queue = limit.queue
        self._dm_refusal: tuple[float, discord.HTTPException] | None = None
        # discord.py remembers only 128.
        self._dm_channels: LRUCache[int, int] = LRUCache(maxsize=10_000)

    @property
    def is_stretched(self) -> bool:
        return self._strain.is_stretched

    @property
    def pictures_waiting(self) -> int:
        return self._strain.pictures_waiting

    @property
    def backlog_seconds(self) -> float:
        return self._queue.backlog_seconds

    def heard_own(self, nonce: str, channel_id: int, message_id: int) -> None:
        self._heard[nonce] = Posted(channel_id, message_id)

    def found_by(self, nonce: str | None) -> Posted | None:
        """The message that a post with this nonce is known to have made. Told once."""
        return self._heard.pop(nonce, None)

    async def dm_channel(self, user_id: int) -> int:
        """After Discord says that DMs are opened too fast, none is asked for for a while."""
        if user_id not in self._dm_channels:
            if self._dm_refusal and time.monotonic() < self._dm_refusal[0]:
                raise self._dm_refusal[1].with_traceback(None)
            await self._queue.wait()
            try:
                channel = await self._client.create_dm(discord.Object(user_id))
            except discord.HTTPException as error:
                if error.code == troubles.DMS_OPENED_TOO_FAST:
                    self._dm_refusal = (time.monotonic() + _DM_REST_SECONDS, error)
                raise
            self._dm_channels[user_id] = channel.id
        return self._dm_channels[user_id]

    async def post(self, channel_id: int, compose: Compose, nonce: str) -> Posted:
        await self._queue.wait()
        card, (view, files) = await self.encode(compose)
        message = await self._channel(channel_id).send(view=view, files=files, nonce=nonce)
        # The answer to a repeat is the first message, which may show an older state.
        texts = [
            part.content for part in message.components if isinstance(part, discord.TextDisplay)
        ]
        is_this_card = texts == [block for block in card if isinstance(block, str)]
        return Posted(channel_id, message.id, shown=card if is_this_card else None)

    async def notify(self, channel_id: int, notice: Notice, nonce: str) -> Posted:
        await self._queue.wait()
        message = await self._channel(channel_id).send(**notice_arguments(notice), nonce=nonce)
        return Posted(channel_id, message.id)

    async def reword(self, posted: Posted, notice: Notice) -> None:
        """Change a notice, which notifies nobody again. One that is gone stays gone."""
        arguments = notice_arguments(notice)
        arguments.setdefault("view", None)
        try:
            if token := posted.live_token:
                await token.edit(**arguments)
            else:
                await self._queue.wait()
                await self._message(posted).edit(**arguments)
        except discord.HTTPException as error:
            if not (troubles.is_beyond_editing(error) or troubles.is_too_late(error)):
                raise

    async def edit(self, posted: Posted, compose: Compose, *, by_token_only: bool = False) -> None:
        card = await compose()
        if card == posted.shown:
            return
        posted.shown, compose = None, _fresh_for_a_moment(card, compose)
        if token := posted.live_token:
            try:
                await _apply(token.edit, posted, *await self.encode(compose))
                return
            except discord.HTTPException as error:
                if error.status not in (401, 403, 404) and not troubles.is_beyond_editing(error):
                    raise
                if posted.token is token:
                    posted.token = None
        if not (posted.is_ephemeral or by_token_only):
            await self._queue.wait()
            await _apply(self._message(posted).edit, posted, *await self.encode(compose))

    async def delete(self, posted: Posted) -> None:
        """A message that is already gone or out of reach counts as deleted."""
        try:
            if posted.is_ephemeral:
                if token := posted.live_token:
                    await token.delete()
            else:
                await self._queue.wait()
                await self._message(posted).delete()
        except discord.HTTPException as error:
            if troubles.is_passing(error):
                raise

    async def encode(self, compose: Compose) -> tuple[Card, Encoded]:
        """Composes after any wait, so that a picture outdated in the queue is never drawn."""
        self._strain.pictures_waiting += 1
        try:
            async with self._encoding:
                card = await compose()
                return card, await self._encoder.encode(card)
        finally:
            self._strain.pictures_waiting -= 1

    def _channel(self, channel_id: int) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(channel_id)

    def _message(self, posted: Posted) -> discord.PartialMessage:
        return self._channel(posted.channel_id).get_partial_message(posted.message_id)


def _fresh_for_a_moment(card: Card, compose: Compose) -> Compose:
    stale_at = time.monotonic() + _FRESH_SECONDS

    async def newest() -> Card:
        return card if time.monotonic() < stale_at else await compose()

    return newest


async def _apply(
    edit: Callable[..., Awaitable[object]], posted: Posted, card: Card, encoded: Encoded
) -> None:
    view, files = encoded
    await edit(view=view, attachments=files, allowed_mentions=discord.AllowedMentions.none())
    posted.shown = card
    # discord.py leaves each buffer in a cycle, which would keep its picture until a collection.
    for file in files:
        vars(file.fp).pop("close", None)
