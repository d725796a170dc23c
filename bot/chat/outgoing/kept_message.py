"""A lasting message: posted once, edited in place, and posted again when it is lost or buried,
or Discord refuses to edit a card into it.

A crash or a lost reply at any step leaves one message. That a successor is owed is stored before
it is posted, and its nonce follows from what is stored, so that Discord answers a repeat with the
first message. The old one is deleted only once the new one is up.
"""

import math
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import discord

from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.sender import Compose, Posted, Sender, given, nonce_for

BURIED_AFTER_MESSAGES = 6
# Against a bot that deletes every post, wait for news rather than fight it.
_REPOSTS_BETWEEN_NEWS = 6
# Refusals count towards a ban. Unless the server changes, the next try waits this long.
_REFUSED_SECONDS = 600.0


class Whereabouts(NamedTuple):
    channel_id: int = 0
    message_id: int = 0
    is_owed: bool = False


Save = Callable[[Whereabouts], Awaitable[None]]


class KeptMessage:
    """`name` tells it from every other. With no `save`, it is kept only until a restart."""

    def __init__(self, name: str, sender: Sender, stored: Whereabouts, save: Save | None) -> None:
        self._name = name
        self._sender = sender
        self._save = save
        self._leftovers: list[Posted] = []
        self._unanswered_nonce: str | None = None
        self._no_edit_until = self._no_post_until = self._words_do_until = -math.inf
        self._deletions = 0
        self.stored = stored
        self.posted = Posted(stored.channel_id, stored.message_id) if stored.message_id else None
        # Why the last `show` left it behind, if Discord refused.
        self.refusal: discord.HTTPException | None = None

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

    def lose(self, message_id: int) -> bool:
        """Whether it was this message, and is worth posting again at once."""
        if not self.holds(message_id):
            return False
        self.posted = None
        self._deletions += 1
        return self._deletions <= _REPOSTS_BETWEEN_NEWS

    def note_news(self) -> None:
        self._deletions = 0

    def forget_shown(self) -> None:
        if self.posted:
            self.posted.shown = None

    def forget_refusals(self) -> None:
        self._no_edit_until = self._no_post_until = -math.inf

    async def show(
        self,
        compose: Compose,
        post_in: int | None = None,
        *,
        move: bool = False,
        headline: Notice | None = None,
    ) -> None:
        """With no channel to `post_in`, only edit. With `move`, post anew at the bottom.

        A new message notifies nobody, unless it begins as a `headline`.
        """
        if found := self._sender.found_by(self._unanswered_nonce):
            self.take(found)
            self._unanswered_nonce = None
        await self._tidy()
        post_in = None if time.monotonic() < self._no_post_until else post_in
        is_moving = post_in and (self.stored.is_owed or (move and not found))
        if (not is_moving and await self._edited(compose)) or not post_in:
            return
        if await self._posted_anew(given(headline) if headline else compose, post_in):
            if headline:
                await self.show(compose, post_in)
            elif not (self.posted and self.posted.shown) and not (
                await self._edited(compose) or self.refusal
            ):
                raise troubles.VanishedError
        elif is_moving:
            await self._edited(compose)

    async def remove(self) -> bool:
        """False while a post that got no reply may yet turn up."""
        found = self._sender.found_by(self._unanswered_nonce)
        self._leftovers += filter(None, (found, self.posted))
        self.posted = self.refusal = None
        self._unanswered_nonce = None if found else self._unanswered_nonce
        await self._tidy()
        return self._unanswered_nonce is None

    async def _posted_anew(self, compose: Compose, channel_id: int) -> bool:
        await self._owe_successor()
        self._unanswered_nonce = nonce_for(self._name, channel_id, self.stored.message_id)
        try:
            self.take(await self._sender.post(channel_id, compose, self._unanswered_nonce))
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            self.refusal, self._no_post_until = error, time.monotonic() + _REFUSED_SECONDS
            self._unanswered_nonce = None
            return False
        self.refusal = self._unanswered_nonce = None
        self.forget_refusals()
        if self.posted and self.posted.is_spoilt:
            # A new message has fared no better, so an edit in words need not lead to another.
            self._words_do_until = time.monotonic() + _REFUSED_SECONDS
        await self._tidy()
        return True

    async def _tidy(self) -> None:
        while self._leftovers:
            if not self.holds(self._leftovers[0].message_id):
                await self._sender.delete(self._leftovers[0])
            del self._leftovers[0]
        if (posted := self.posted) and posted.message_id != self.stored.message_id:
            await self._store(Whereabouts(posted.channel_id, posted.message_id))
            if posted.message_id in self._sender.recently_deleted:
                self.lose(posted.message_id)
                raise troubles.VanishedError

    async def _store(self, whereabouts: Whereabouts) -> None:
        if self._save:
            await self._save(whereabouts)
        self.stored = whereabouts

    async def _edited(self, compose: Compose) -> bool:
        posted = self.posted
        if posted is None or (time.monotonic() < self._no_edit_until and not posted.live_token):
            return False
        try:
            await self._sender.edit(posted, compose)
        except discord.HTTPException as error:
            if troubles.is_shut(error):
                self.refusal, self._no_edit_until = error, time.monotonic() + _REFUSED_SECONDS
            elif error.code == troubles.UNKNOWN_MESSAGE:
                self.lose(posted.message_id)
            elif posted.is_spoilt:
                await self._owe_successor()
            else:
                raise
            # A message that took this one's place meanwhile is as good as a new one.
            return self.posted is not None and self.posted is not posted
        self.refusal = None
        if posted.is_spoilt and time.monotonic() >= self._words_do_until:
            await self._owe_successor()
            return False
        return True

    async def _owe_successor(self) -> None:
        if self.stored.message_id and not self.stored.is_owed:
            await self._store(self.stored._replace(is_owed=True))
