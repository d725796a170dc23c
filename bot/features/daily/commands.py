"""`/bendomino-admin daily`: a manager chooses the daily post's channel and hour."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.chat.incoming.channels import AllowedChannels, daily_post_line
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, AsChannelId, managed
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.keeper import Keeper
from bot.features.daily.poster import DailyPosts
from bot.features.daily.schedule import next_post
from bot.storage.daily_posts import DailyPostStore
from bot.storage.models import Venue
from bot.wording.text import channel_mention, lines

_USUAL_HOUR = 9


class _AsTextChannelId(AsChannelId):
    kinds = (discord.ChannelType.text, discord.ChannelType.news)


ChannelOption = app_commands.Transform[int | None, _AsTextChannelId]


@dataclass
class DailyPostSetup:
    channels: AllowedChannels
    keeper: Keeper
    store: DailyPostStore

    @Command(
        "daily",
        "One post a day, with the puzzle and who solved yesterday's",
        MANAGERS,
        channel=Field("Where to post it"),
        hour=Field("When, from 0 to 23 in the server's time zone (9 unless you choose)"),
        off=Field("Stop the daily post"),
    )
    async def daily(
        self,
        request: Request,
        channel: ChannelOption = None,
        hour: app_commands.Range[int, 0, 23] | None = None,
        off: bool = False,
    ) -> None:
        guild_id, tr = managed(request), request.tr
        if off:
            await self.store.turn_off(guild_id)
        elif channel or hour is not None:
            await self._choose(request, channel, hour)
        post = await self.store.of(guild_id)
        text: list[str] = [daily_post_line(tr, post, self.channels)]
        if post and self.channels.can_post(guild_id, post.channel_id):
            when = f"<t:{int(next_post(post, discord.utils.utcnow()).timestamp())}:F>"
            text.append(
                tr(
                    "The next one comes on {when}, by your own clock. `/bendomino-admin timezone` sets the server's zone.",
                    when=when,
                )
            )
        await request.reply.send((lines(*text),))

    async def _choose(self, request: Request, channel_id: int | None, hour: int | None) -> None:
        guild_id = managed(request)
        current = await self.store.of(guild_id)
        channel_id = channel_id or (current.channel_id if current else request.venue.channel_id)
        if not self.channels.can_post(guild_id, channel_id):
            raise DeclinedError(
                "I cannot post in {channel}: choose a text channel where I have View Channel, Send Messages, Embed Links and Attach Files.",
                channel=channel_mention(channel_id),
            )
        if hour is None:
            hour = current.hour if current else _USUAL_HOUR
        await self.store.choose(guild_id, channel_id, hour, discord.utils.utcnow().timestamp())
        self.keeper.thing(DailyPosts, guild_id, Venue(guild_id, channel_id)).wake()
