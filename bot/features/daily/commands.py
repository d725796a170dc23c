"""`/bendomino-admin daily`: a manager chooses the daily post's channel and hour."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, TEXT_CHANNELS, TextChannelOption, managed
from bot.chat.incoming.permissions import IN_CHANNEL
from bot.chat.incoming.request import Request
from bot.chat.keeper import Keeper
from bot.chat.outgoing.cards import Card, Option, rows
from bot.chat.settings_card import ClubOpened, ManagedSettings, Needs, Setting, SettingsCard, Topic
from bot.features.daily.poster import DailyPosts
from bot.features.daily.schedule import next_post
from bot.features.daily.store import DailyPostStore
from bot.i18n.translator import Text
from bot.storage.models import Venue
from bot.wording.text import channel_mention, lines

_USUAL_HOUR = 9


@dataclass
class DailyPostSetup:
    card: SettingsCard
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
        channel: TextChannelOption = None,
        hour: app_commands.Range[int, 0, 23] | None = None,
        off: bool = False,
    ) -> None:
        if off:
            await self.store.change(managed(request), channel_id=None)
        elif channel or hour is not None:
            await self._choose(request, channel, hour)
        await self.card.show(request, Topic.DAILY)

    @menu("set-daily")
    async def pick_channel(self, request: Request, channel_id: int) -> None:
        await self.daily(request, channel=channel_id)

    @menu("set-hour")
    async def pick_hour(self, request: Request, hour: int) -> None:
        await self.daily(request, hour=hour)

    @button("no-daily")
    async def turn_off(self, request: Request) -> None:
        await self.daily(request, off=True)

    async def open_club(self, asked: ClubOpened) -> Topic:
        await self._choose(asked.request, asked.channel_id, None)
        return Topic.DAILY

    async def settings(self, asked: ManagedSettings) -> list[Setting]:
        tr, post = asked.request.tr, await self.store.of(managed(asked.request))
        where = self.pick_channel.picker(tr("Where to post it"), kinds=TEXT_CHANNELS)
        if post is None:
            return [Setting(Topic.DAILY, tr("**Daily post:** off."), (where,))]
        now = discord.utils.utcnow()
        times = [tr.time(now.replace(hour=hour, minute=0)) for hour in range(24)]
        line: str = tr("**Daily post:** paused, as its channel is deleted or closed to me.")
        if self.channels.can_post(post.guild_id, post.channel_id):
            line = lines(
                tr(
                    "**Daily post:** in {channel} at {time} ({zone}).",
                    channel=channel_mention(post.channel_id),
                    time=times[post.hour],
                    zone=post.time_zone.key.replace("_", " "),
                ),
                tr(
                    "-# The next one comes on {when}, by your own clock.",
                    when=f"<t:{int(next_post(post, now).timestamp())}:F>",
                ),
            )
        hours = (Option(Text(at), hour, hour == post.hour) for hour, at in enumerate(times))
        controls: Card = (
            where,
            self.pick_hour.menu(hours),
            *rows([self.turn_off.button(tr("Turn off"))]),
        )
        return [Setting(Topic.DAILY, line, controls, (Needs(IN_CHANNEL, post.channel_id),))]

    async def _choose(self, request: Request, channel_id: int | None, hour: int | None) -> None:
        guild_id = managed(request)
        current = await self.store.of(guild_id)
        channel_id = channel_id or (current.channel_id if current else request.venue.channel_id)
        self.channels.require_postable(guild_id, channel_id)
        if hour is None:
            hour = current.hour if current else _USUAL_HOUR
        await self.store.choose(guild_id, channel_id, hour, discord.utils.utcnow().timestamp())
        self.keeper.thing(DailyPosts, guild_id, Venue(guild_id, channel_id)).wake()
