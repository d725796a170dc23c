"""A lasting message: posted once, edited in place, and posted again when it is lost."""

from collections.abc import Awaitable, Callable

import discord

from bot.storage.posts import Post, PostStore
from bot.ui.sync import troubles
from bot.ui.sync.sender import Compose, MessageSender, Posted


class TrackedMessage:
    def __init__(
        self, match_id: int, stored: Post, sender: MessageSender, store: PostStore
    ) -> None:
        self._match_id = match_id
        self._stored = stored
        self._sender = sender
        self._store = store
        self._leftovers: list[Posted] = []
        self.posted = Posted(stored.channel_id, stored.message_id) if stored.message_id else None

    def holds(self, message_id: int) -> bool:
        return self.posted is not None and self.posted.message_id == message_id

    def take(self, posted: Posted) -> None:
        """Make this the tracked message. The next `show` stores it and deletes the one before."""
        if self.posted and not self.holds(posted.message_id):
            self._leftovers.append(self.posted)
        self.posted = posted

    def lose(self, message_id: int) -> None:
        if self.holds(message_id):
            self.posted = None

    async def show(
        self, compose: Compose, find_channel: Callable[[], Awaitable[int]] | None, *, move: bool
    ) -> None:
        """With no `find_channel`, only edit. With `move`, post anew at the bottom."""
        edited = not (move and find_channel) and await self._edited(compose)
        if find_channel and not edited:
            self.take(await self._sender.post(await find_channel(), compose))
        if self.posted and not self.holds(self._stored.message_id):
            post = self._stored._replace(
                channel_id=self.posted.channel_id, message_id=self.posted.message_id
            )
            await self._store.save(self._match_id, post)
            self._stored = post
            if post.message_id in self._sender.recently_deleted:
                self.lose(post.message_id)
                raise troubles.VanishedError
        while self._leftovers:
            await self._sender.delete(self._leftovers[0])
            del self._leftovers[0]

    async def _edited(self, compose: Compose) -> bool:
        if (posted := self.posted) is None:
            return False
        try:
            await self._sender.edit(posted, compose)
        except discord.RateLimited:
            # A wait this long is the cap on editing old messages, which a new one escapes.
            return False
        except discord.HTTPException as error:
            if not troubles.is_beyond_editing(error):
                raise
            # A message that took this one's place meanwhile is as good as a new one.
            return self.posted is not None and self.posted is not posted
        return True
