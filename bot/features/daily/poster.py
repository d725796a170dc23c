"""Sends each server's daily post when it is due."""

import logging
from dataclasses import dataclass
from functools import partial

import discord

from bot.chat.incoming.channels import AllowedChannels
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Card
from bot.chat.outgoing.sender import MessageSender, nonce_for
from bot.features.daily.card import DailyCard
from bot.features.daily.schedule import next_post, opens_week
from bot.runtime.background import Background
from bot.runtime.tuning import Tuning
from bot.storage.daily_posts import DailyPost, DailyPostStore

# Every time zone's hours begin on a quarter of an hour in UTC.
_LOOK_SECONDS = 900
# All within the few minutes for which a nonce stops a second copy.
_RETRY_SECONDS = (5, 20, 60)

_log = logging.getLogger(__name__)


@dataclass
class DailyPoster:
    background: Background
    card: DailyCard
    channels: AllowedChannels
    sender: MessageSender
    store: DailyPostStore
    tuning: Tuning

    def start(self) -> None:
        """It stops by itself when no server wants a post."""
        self._look_again(at_most=self.tuning.first_daily_look_seconds)

    def _look_again(self, at_most: float = _LOOK_SECONDS) -> None:
        wait = _LOOK_SECONDS - discord.utils.utcnow().timestamp() % _LOOK_SECONDS
        self.background.later(DailyPoster, min(wait, at_most), self._look)

    async def _look(self) -> None:
        posts = None
        try:
            posts = await self.store.every()
        finally:
            if posts != []:
                self._look_again()
        # One by one, so that a popular hour does not crowd out the moves.
        for post in posts:
            if self.background.is_closing:
                return
            await self._post_if_due(post)

    async def _post_if_due(self, post: DailyPost) -> None:
        now = discord.utils.utcnow()
        if next_post(post, now) > now or not self.channels.can_post(post.guild_id, post.channel_id):
            return
        card = await self.card.compose(post.guild_id, now, weekly=opens_week(post, now))
        # Noted first: a kill at this moment loses a post, where the other order would double it.
        if await self.store.claim(post, now.timestamp()):
            await self._send(post, card, _RETRY_SECONDS)

    async def _send(self, post: DailyPost, card: Card, retries: tuple[float, ...]) -> None:
        async def compose() -> Card:
            return card

        nonce = nonce_for("daily", post.guild_id, post.posted_at)
        if self.sender.found_by(nonce):
            return
        try:
            await self.sender.post(post.channel_id, compose, nonce)
        except troubles.DISCORD_ERRORS as error:
            _log.warning("Could not send the daily post of server %d: %r", post.guild_id, error)
            if retries and troubles.is_passing(error):
                self.background.later(
                    nonce, retries[0], partial(self._send, post, card, retries[1:])
                )
