"""Sends each server's daily post when it is due."""

from dataclasses import dataclass

import discord

from bot.chat.incoming.channels import AllowedChannels
from bot.chat.keeper import Lasting, Stored, Thing
from bot.chat.outgoing.notifier import Notifier
from bot.chat.outgoing.waiting_line import Need
from bot.features.daily.card import DailyCard
from bot.features.daily.schedule import next_post, opens_week
from bot.features.daily.store import DailyPostStore

# Discord does not tell of every change that opens a channel again.
_SHUT_SECONDS = 900


@dataclass
class DailyPosts(Lasting):
    name = "the daily post of server"
    # So that a popular hour does not crowd out the moves.
    need = Need.SPARE
    card: DailyCard
    channels: AllowedChannels
    notifier: Notifier
    store: DailyPostStore

    async def stored(self) -> list[Stored]:
        now = discord.utils.utcnow()
        return [
            Stored(post.guild_id, post.venue, next_post(post, now).timestamp())
            for post in await self.store.owned()
        ]

    async def step(self, thing: Thing) -> float | None:
        if (post := await self.store.of(thing.id)) is None:
            return None
        thing.venue, now = post.venue, discord.utils.utcnow()
        if (due := next_post(post, now)) > now:
            return due.timestamp()
        if self.channels.can_post(post.guild_id, post.channel_id):
            card = await self.card.compose(post.venue, now, weekly=opens_week(post, now))
            key = "daily", now.astimezone(post.time_zone).date()
            if await self.notifier.notify_once(key, post.channel_id, card):
                await self.store.change(post.guild_id, posted_at=now.timestamp())
                return now.timestamp()
        return now.timestamp() + _SHUT_SECONDS
