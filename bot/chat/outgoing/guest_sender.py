"""Writes in a chat that the bot is not a member of, where only commands and taps give it a voice.

Any other request there earns a 403, and enough of those a ban. Tokens are never stored.
"""

from collections.abc import Awaitable, Callable
from functools import partial

import discord

from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.reply import Reply
from bot.chat.outgoing.sender import Compose, MessageSender, Posted, Token


class OutOfReachError(Exception):
    """Nothing can be posted until somebody taps again."""


class GuestSender:
    """The tokens of one match or offer. They take no nonce, and the gateway tells nothing of such a chat."""

    def __init__(self, sender: MessageSender) -> None:
        self._sender = sender
        self.recently_deleted = sender.recently_deleted
        # Each person's last command or tap, the newest last.
        self.replies: dict[int, Reply] = {}
        self._notice_tokens: dict[int, Token | None] = {}

    @property
    def newest(self) -> Reply | None:
        return next((reply for reply in reversed(self.replies.values()) if reply.can_post), None)

    def lend(self, user_id: int, reply: Reply) -> None:
        self.replies = {
            other: kept for other, kept in self.replies.items() if kept.is_live and other != user_id
        } | {user_id: reply}

    def hold_notice(self, posted: Posted) -> None:
        self._notice_tokens[posted.message_id] = posted.token

    def found_by(self, nonce: str | None) -> Posted | None:
        return None

    async def post(self, channel_id: int, compose: Compose, nonce: str = "") -> Posted:
        while reply := self.newest:
            content, posted = await self._sender.deliver(channel_id, compose, reply.post)
            if posted:
                posted.shown = content
                if isinstance(content, Notice):
                    self.hold_notice(posted)
                return posted
        raise OutOfReachError

    async def edit(self, posted: Posted, compose: Compose) -> None:
        """Afterwards `posted.shown` is None if the message lags and is beyond reach."""
        posted.token = posted.token or self._notice_tokens.get(posted.message_id)
        await _unless_refused(partial(self._sender.edit, posted, compose, by_token_only=True))

    async def delete(self, posted: Posted) -> None:
        token = posted.token or self._notice_tokens.get(posted.message_id)
        if token and token.is_alive:
            await _unless_refused(token.delete)
        self._notice_tokens.pop(posted.message_id, None)


async def _unless_refused(request: Callable[[], Awaitable[object]]) -> None:
    try:
        await request()
    except discord.HTTPException as error:
        if not troubles.is_refused_to_guest(error):
            raise
