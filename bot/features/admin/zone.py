"""`/bendomino-admin timezone`: the zone of a server's days and times of day."""

import asyncio
from dataclasses import dataclass

from bot.chat.events import ServerChanged
from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, managed
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Card, rows
from bot.chat.settings_card import ManagedSettings, Setting, SettingsCard, Topic
from bot.features.admin import time_zones
from bot.runtime.events import Events
from bot.storage.servers import ServerStore


@dataclass
class ServerZone:
    card: SettingsCard
    events: Events
    servers: ServerStore

    @menu("set-zone")
    @Command(
        "timezone",
        "Set the time zone in which this server gives times of day",
        MANAGERS,
        zone=Field("Type a large city near you", suggestions=time_zones.suggest),
    )
    async def pick(self, request: Request, zone: str) -> None:
        await self.choose(request, zone)
        await self.card.show(request, Topic.ZONE)

    @button("ask-city")
    async def ask_for_city(self, request: Request) -> None:
        await request.reply.ask(self.pick.form(*time_zones.form_words(request.tr)))

    async def choose(self, request: Request, typed: str) -> None:
        guild_id, zone = managed(request), await asyncio.to_thread(time_zones.named, typed)
        await self.servers.choose(guild_id, time_zone=zone)
        # The daily post and the season are now due at another moment.
        self.events.publish(ServerChanged(guild_id))

    async def settings(self, asked: ManagedSettings) -> list[Setting]:
        tr = asked.request.tr
        zone = (await self.servers.settings(managed(asked.request))).time_zone.key
        line = tr("**Time zone:** {zone}", zone=time_zones.label(tr, zone))
        another = self.ask_for_city.button(tr("Another time zone"))
        controls: Card = self.pick.menu(time_zones.options(tr, zone)), *rows([another])
        return [Setting(Topic.ZONE, line, controls)]
