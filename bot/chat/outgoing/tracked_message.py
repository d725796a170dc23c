"""A lasting message: posted once, edited in place, and posted again when it is lost.

A crash or a lost reply at any step leaves one message. An old one is deleted before its
successor is posted or filled in, and a post's nonce follows from what is stored, so that Discord
answers a repeat with the first message.
"""

from collections.abc import Awaitable, Callable
from typing import Protocol

import discord

from bot.chat.outgoing import troubles
from bot.chat.outgoing.sender import Compose, Posted, Sender, nonce_for
from bot.storage.posts import Post, PostKind


class PostKeeper(Protocol):
    async def save(self, owner_id: int, post: Post, /) -> None: ...


class TrackedMessage:
    def __init__(self, match_id: int, stored: Post, sender: Sender, store: PostKeeper) -> None:
        self._match_id = match_id
        self._stored = stored
        self._sender = sender
        self._store = store
        self._leftovers: list[Posted] = []
        self._unanswered_nonce: str | None = None
        is_posted = stored.message_id and not stored.is_owed
        self.posted = Posted(stored.channel_id, stored.message_id) if is_posted else None

    def holds(self, message_id: int) -> bool:
        return self.posted is not None and self.posted.message_id == message_id

    def take(self, posted: Posted) -> None:
        """Of two messages the newer is kept. The next `show` stores it and deletes the other."""
        if self.posted is None:
            self.posted = posted
        elif self.holds(posted.message_id):
            self.posted.token = posted.token or self.posted.token
        else:
            older, self.posted = sorted((self.posted, posted), key=lambda each: each.message_id)
            self._leftovers.append(older)

    def lose(self, message_id: int) -> None:
        if self.holds(message_id):
            self.posted = None

    async def show(
        self, compose: Compose, find_channel: Callable[[], Awaitable[int]] | None, *, move: bool
    ) -> None:
        """With no `find_channel`, only edit. With `move`, post anew at the bottom."""
        if found := self._sender.found_by(self._unanswered_nonce):
            self.take(found)
        elif move and find_channel and self.posted:
            self._leftovers.append(self.posted)
            self.posted = None
        await self._tidy()
        if await self._edited(compose) or not find_channel:
            return
        channel_id, (kind, seat, _, replaced, *_) = await self._place(find_channel), self._stored
        self._unanswered_nonce = nonce_for(self._match_id, kind, seat, channel_id, replaced)
        self.take(await self._sender.post(channel_id, compose, self._unanswered_nonce))
        self._unanswered_nonce = None
        await self._tidy()
        if not (self.posted and self.posted.shown) and not await self._edited(compose):
            raise troubles.VanishedError

    async def _place(self, find_channel: Callable[[], Awaitable[int]]) -> int:
        """A hand's is stored, so that after a crash the repeat is the first request for it.

        Behind a failed edit and the opening of a DM, it could come too late for its nonce.
        """
        if self._stored.is_owed:
            return self._stored.channel_id
        channel_id = await find_channel()
        if self._stored.kind is PostKind.PANEL and self.posted is None:
            owed = self._stored._replace(channel_id=channel_id, is_owed=True)
            await self._store.save(self._match_id, owed)
            self._stored = owed
        return channel_id

    async def _tidy(self) -> None:
        while self._leftovers:
            if not self.holds(self._leftovers[0].message_id):
                await self._sender.delete(self._leftovers[0])
            del self._leftovers[0]
        is_stored = self.holds(self._stored.message_id) and not self._stored.is_owed
        if self.posted and not is_stored:
            post = self._stored._replace(
                channel_id=self.posted.channel_id, message_id=self.posted.message_id, is_owed=False
            )
            await self._store.save(self._match_id, post)
            self._stored = post
            if post.message_id in self._sender.recently_deleted:
                self.lose(post.message_id)
                raise troubles.VanishedError

    async def _edited(self, compose: Compose) -> bool:
        if (posted := self.posted) is None:
            return False
        try:
            await self._sender.edit(posted, compose)
        except discord.HTTPException as error:
            if not troubles.is_beyond_editing(error):
                raise
            if error.code == troubles.UNKNOWN_MESSAGE:
                self.lose(posted.message_id)
            # A message that took this one's place meanwhile is as good as a new one.
            return self.posted is not None and self.posted is not posted
        return True
