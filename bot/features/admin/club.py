"""Set up the club: one card of three choices, which its controls carry until the last tap."""

import asyncio
from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.managers import TEXT_CHANNELS, managed
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Option, rows
from bot.chat.settings_card import ClubOpened, SettingsCard, Topic, evenings
from bot.features.admin import time_zones
from bot.features.admin.zone import ServerZone
from bot.runtime.events import Events
from bot.storage.models import Venue
from bot.storage.servers import ServerStore
from bot.wording.shared_buttons import SET_UP_CLUB
from bot.wording.text import channel_mention, lines

_NO_NIGHT = -1


@dataclass
class Club:
    card: SettingsCard
    channels: AllowedChannels
    events: Events
    servers: ServerStore
    zones: ServerZone

    @SET_UP_CLUB.handler
    async def begin(self, request: Request) -> None:
        zone = (await self.servers.settings(managed(request))).time_zone.key
        await self._show(request, request.parent_id or request.venue.channel_id, zone, _NO_NIGHT)

    @menu("club-channel")
    async def pick_channel(self, request: Request, zone: str, day: int, channel_id: int) -> None:
        self.channels.require_postable(managed(request), channel_id)
        await self._show(request, channel_id, zone, day)

    @menu("club-zone")
    async def pick_zone(self, request: Request, channel_id: int, day: int, typed: str) -> None:
        await self._show(request, channel_id, await asyncio.to_thread(time_zones.named, typed), day)

    @button("club-city")
    async def ask_for_city(self, request: Request, channel_id: int, day: int) -> None:
        title, label, example = time_zones.form_words(request.tr)
        await request.reply.ask(self.pick_zone.form(title, label, example, channel_id, day))

    @menu("club-day")
    async def pick_day(self, request: Request, channel_id: int, zone: str, day: int) -> None:
        await self._show(request, channel_id, zone, day)

    @button("club-open")
    async def open(self, request: Request, channel_id: int, zone: str, day: int) -> None:
        guild_id, weekday = managed(request), None if day == _NO_NIGHT else day
        self.channels.require_postable(guild_id, channel_id)
        if weekday is not None:
            await self.channels.require(request, Venue(guild_id, channel_id))
        await self.zones.choose(request, zone)
        topics = await self.events.ask(ClubOpened(request, channel_id, weekday))
        heading = request.tr("## The club is open")
        await self.card.show(request, Topic.ZONE, *topics, heading=heading)

    async def _show(self, request: Request, channel_id: int, zone: str, day: int) -> None:
        tr = request.tr
        text = lines(
            tr("## Set up the club"),
            tr(
                "I will post the day's puzzle in {channel} each morning, and a podium when each month's season ends.",
                channel=channel_mention(channel_id),
            ),
        )
        nights = {_NO_NIGHT: tr("No game night")} | evenings(tr)
        days = (Option(label, each, each == day) for each, label in nights.items())
        another = self.ask_for_city.button(tr("Another time zone"), channel_id, day)
        done = self.open.button(
            tr("Open the club"), channel_id, zone, day, style=ButtonStyle.success
        )
        await request.reply.update(
            (
                text,
                self.pick_channel.picker(tr("Another channel"), zone, day, kinds=TEXT_CHANNELS),
                tr("**Which time zone are most of you in?**"),
                self.pick_zone.menu(time_zones.options(tr, zone), channel_id, day),
                *rows([another]),
                tr("**A weekly game night?** Computers fill the field if few come."),
                self.pick_day.menu(days, channel_id, zone),
                *rows([done]),
            )
        )
