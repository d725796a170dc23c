"""Sends, edits and deletes messages, by the cheapest route and within Discord's global limit."""

import asyncio
import hashlib
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

import discord
from cachetools import LRUCache

from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Card, Notice, has_files, walk
from bot.chat.outgoing.encoder import CardEncoder, Encoded, TryWords, notice_arguments
from bot.chat.outgoing.pacer import GlobalLimit
from bot.runtime.strain import Strain

T = TypeVar("T")
Content = Card | Notice
Compose = Callable[[], Awaitable[Content]]

_ENCODING_AT_ONCE = 8
# A card that has waited longer than this is composed again.
_FRESH_SECONDS = 0.5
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


class _Original(int):
    """In a path, Discord takes this word in place of the id of an interaction's first message."""

    def __format__(self, _spec: str) -> str:
        return "@original"


def first_message_token(client: discord.Client, secret: str, issued_at: float) -> Token:
    """Unlike the interaction's own methods, this can be stored, and keeps little in memory."""
    webhook = discord.Webhook.partial(client.application_id or 0, secret, client=client)
    first = _Original()
    edit, delete = partial(webhook.edit_message, first), partial(webhook.delete_message, first)
    return Token(edit, delete, issued_at, secret)


def is_recent(issued_at: float) -> bool:
    return time.monotonic() - issued_at < TOKEN_SECONDS


@dataclass(slots=True)
class Posted:
    """One of the bot's messages, and the card that it is known to show."""

    channel_id: int
    message_id: int
    token: Token | None = None
    shown: Content | None = None
    is_ephemeral: bool = False
    # Known only of a message that was tapped.
    is_notice: bool = False
    # Discord would not take the last card as it was, so this shows it in words or not at all.
    is_spoilt: bool = False

    @property
    def live_token(self) -> Token | None:
        return self.token if self.token and self.token.is_alive else None


def given(content: Content) -> Compose:
    async def compose() -> Content:
        return content

    return compose


def nonce_for(*what: object) -> str:
    """For a few minutes, Discord answers a post with a nonce it knows by the earlier message."""
    return hashlib.blake2s(" ".join(map(str, what)).encode(), digest_size=12).hexdigest()


class Sender(Protocol):
    """Writes lasting messages: as a member of their channel, or as its guest."""

    recently_deleted: deque[int]

    def found_by(self, nonce: str | None) -> Posted | None: ...

    async def post(self, channel_id: int, compose: Compose, nonce: str) -> Posted: ...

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
        # By thread, the message in its channel with which Discord says that the bot started it.
        self.thread_lines: LRUCache[int, int] = LRUCache(maxsize=1000)
        # The gateway tells of a post even when its reply is lost.
        self._heard: LRUCache[str | None, Posted] = LRUCache(maxsize=1000)
        self._queue = limit.queue

    @property
    def is_stretched(self) -> bool:
        return self._strain.is_stretched

    @property
    def backlog_seconds(self) -> float:
        return self._queue.backlog_seconds

    def heard_own(self, nonce: str, channel_id: int, message_id: int) -> None:
        self._heard[nonce] = Posted(channel_id, message_id)

    def found_by(self, nonce: str | None) -> Posted | None:
        """The message that a post with this nonce is known to have made. Told once."""
        return self._heard.pop(nonce, None)

    async def post(self, channel_id: int, compose: Compose, nonce: str) -> Posted:
        await self._queue.wait()
        send = partial(self._channel(channel_id).send, nonce=nonce)
        posted = Posted(channel_id, 0)
        try_words = partial(_spoils, posted, troubles.may_refuse_card)
        content, message = await self.deliver(channel_id, compose, send, try_words=try_words)
        posted.message_id = message.id
        # The answer to a repeat is the first message, which may show an older state.
        if isinstance(content, Notice) or list(_texts(message.components)) == [
            block for block in walk(content) if isinstance(block, str)
        ]:
            posted.shown = content
        return posted

    async def edit(self, posted: Posted, compose: Compose, *, by_token_only: bool = False) -> None:
        """It notifies nobody. A notice can become a card, but never the other way.

        A refused card is tried by the other route, and then in words, which leaves it spoilt.
        """
        content, before = await compose(), posted.shown
        posted.is_spoilt = False
        if content == before:
            return
        posted.shown, compose = None, _fresh_for_a_moment(content, compose)
        try:
            await self._edit(posted, compose, may_count=not (posted.is_ephemeral or by_token_only))
        except discord.HTTPException as error:
            # Only a change of kind is rare enough to be posted anew during what may be an outage.
            if error.status >= 500:
                posted.is_spoilt = troubles.may_refuse_edit(error) and _changes_kind(
                    before, content
                )
            if posted.is_spoilt:
                self._encoder.log_once(error, "an edit, which calls for a new message")
            raise
        finally:
            # A notice that was posted again would notify again.
            posted.is_spoilt &= not isinstance(content, Notice)

    async def _edit(self, posted: Posted, compose: Compose, *, may_count: bool) -> None:
        deliver = partial(self.deliver, posted.channel_id, compose, is_edit=True)
        last_resort = partial(_spoils, posted, troubles.may_refuse_edit)
        if token := posted.live_token:
            try:
                try_words = troubles.may_refuse_only_files if may_count else last_resort
                posted.shown, _ = await deliver(token.edit, try_words=try_words)
                return
            except discord.HTTPException as error:
                is_spent = error.status in (401, 403, 404) or troubles.is_beyond_editing(error)
                if not (is_spent or (may_count and troubles.may_refuse_edit(error))):
                    raise
                if not is_spent:
                    self._encoder.log_once(error, "an edit by token, so the channel's is tried")
                if posted.token is token:
                    posted.token = None
        if may_count:
            await self._queue.wait()
            posted.shown, _ = await deliver(self._message(posted).edit, try_words=last_resort)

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

    async def archive(self, thread_id: int) -> None:
        """Its starter may, where deleting would take Manage Threads. A refusal leaves it as it is."""
        await self._queue.wait()
        try:
            await self._client.http.edit_channel(thread_id, archived=True)
        except discord.HTTPException as error:
            if troubles.is_passing(error):
                raise

    async def deliver(
        self,
        channel_id: int,
        compose: Compose,
        send: Callable[..., Awaitable[T]],
        *,
        is_edit: bool = False,
        try_words: TryWords = troubles.may_refuse_card,
    ) -> tuple[Content, T]:
        """Gives `send` the arguments for what `compose` makes."""

        async def attempt(with_files: bool) -> tuple[Content, T]:
            content, encoded = await self._encode(compose, with_files)
            sent = await send(**send_arguments(content, encoded, is_edit=is_edit))
            # discord.py leaves each buffer in a cycle, which would keep it until a collection.
            for file in encoded.files:
                vars(file.fp).pop("close", None)
            return content, sent

        return await self._encoder.deliver(channel_id, attempt, try_words)

    async def _encode(self, compose: Compose, with_files: bool) -> tuple[Content, Encoded]:
        """Composes after any wait, so that a picture outdated in the queue is never drawn."""
        with self._strain.waiting_picture():
            async with self._encoding:
                content = await compose()
                card = () if isinstance(content, Notice) else content
                return content, await self._encoder.encode(card, with_files)

    def _channel(self, channel_id: int) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(channel_id)

    def _message(self, posted: Posted) -> discord.PartialMessage:
        return self._channel(posted.channel_id).get_partial_message(posted.message_id)


def send_arguments(content: Content, encoded: Encoded, *, is_edit: bool) -> dict[str, Any]:
    view, files = encoded
    if isinstance(content, Notice):
        arguments = ({"view": None} if is_edit else {}) | notice_arguments(content)
    elif is_edit:
        arguments = {"view": view, "attachments": files, "content": None}
    else:
        # A phone would show a card's notification with no words in it.
        arguments = {"view": view, "files": files, "silent": True}
    return {"allowed_mentions": discord.AllowedMentions.none()} | arguments


def _spoils(posted: Posted, is_refusal: TryWords, error: discord.HTTPException) -> bool:
    posted.is_spoilt = is_refusal(error)
    return posted.is_spoilt


def _changes_kind(before: Content | None, after: Content) -> bool:
    if before is None or isinstance(after, Notice):
        return False
    return isinstance(before, Notice) or (has_files(after) and not has_files(before))


def _texts(components: Iterable[object]) -> Iterator[str]:
    for part in components:
        if isinstance(part, discord.TextDisplay):
            yield part.content
        elif isinstance(part, discord.components.Container | discord.SectionComponent):
            yield from _texts(part.children)


def _fresh_for_a_moment(card: Content, compose: Compose) -> Compose:
    stale_at = time.monotonic() + _FRESH_SECONDS

    async def newest() -> Content:
        return card if time.monotonic() < stale_at else await compose()

    return newest
