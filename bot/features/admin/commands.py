"""`/bendomino-admin`: the card of all settings, and a server's defaults, channels and threads."""

import json
from dataclasses import dataclass

from bot.chat.incoming import permissions
from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, MATCH_CHANNELS, ChannelOption, managed
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Option, rows
from bot.chat.settings_card import ManagedSettings, Needs, Setting, SettingsCard, Topic
from bot.i18n.translator import Translator
from bot.storage.models import Pace
from bot.storage.servers import ServerSettings, ServerStore
from bot.tables.lengths import usual_terms
from bot.wording.terms import PACE, PACES, TARGET, Target, target_label
from bot.wording.text import channel_mention

_CHANNEL_LIMIT = 50
_TARGETS = (30, 50, 100, 150, 200)


@dataclass
class ServerAdmin:
    allowed: AllowedChannels
    card: SettingsCard
    servers: ServerStore

    @Command("show", "See and change this server's settings", MANAGERS)
    async def show(self, request: Request) -> None:
        await self.card.show_all(request)

    @Command("defaults", "Set the default target and pace", MANAGERS, target=TARGET, pace=PACE)
    async def defaults(
        self, request: Request, target: Target | None = None, pace: Pace | None = None
    ) -> None:
        guild_id = managed(request)
        if pace is not None:
            target = usual_terms(await self.servers.settings(guild_id), target, pace)[0].target
            await self.servers.choose(guild_id, pace=pace)
        if target is not None:
            await self.servers.choose(guild_id, target=target)
        await self.card.show(request, Topic.MATCH)

    @menu("set-target")
    async def pick_target(self, request: Request, target: int) -> None:
        await self.defaults(request, target=target)

    @menu("set-pace")
    async def pick_pace(self, request: Request, pace: Pace) -> None:
        await self.defaults(request, pace=pace)

    @Command(
        "channels",
        "Keep matches to certain channels",
        MANAGERS,
        add=Field("Allow matches in this channel and its threads"),
        remove=Field("Take this channel off the list"),
        everywhere=Field("Clear the list, so that matches may start anywhere"),
    )
    async def channels(
        self,
        request: Request,
        add: ChannelOption = None,
        remove: ChannelOption = None,
        everywhere: bool = False,
    ) -> None:
        current = await self.allowed.of(managed(request))
        allowed = [] if everywhere else [each for each in current if each not in (add, remove)]
        allowed += [add] if add else []
        if len(allowed) > _CHANNEL_LIMIT:
            raise DeclinedError(
                "At most {limit} channels can be listed: remove one first.", limit=_CHANNEL_LIMIT
            )
        await self.servers.choose(managed(request), channels=json.dumps(allowed))
        await self.card.show(request, Topic.CHANNELS)

    @menu("set-channel")
    async def pick_channel(self, request: Request, is_added: bool, channel_id: int) -> None:
        add, remove = (channel_id, None) if is_added else (None, channel_id)
        await self.channels(request, add, remove)

    @button("set-anywhere")
    async def allow_all(self, request: Request) -> None:
        await self.channels(request, everywhere=True)

    @button("set-threads")
    @Command(
        "threads",
        "Open a thread for each match (needs Create Public Threads)",
        MANAGERS,
        on=Field("Whether each match opens its own thread"),
    )
    async def threads(self, request: Request, on: bool) -> None:
        guild_id = managed(request)
        permissions.require(request, permissions.FOR_OWN_THREAD if on else ())
        await self.servers.choose(guild_id, own_thread=on)
        await self.card.show(request, Topic.THREADS)

    async def settings(self, asked: ManagedSettings) -> list[Setting]:
        request, guild_id = asked.request, managed(asked.request)
        server, listed = await self.servers.settings(guild_id), await self.allowed.of(guild_id)
        here = request.parent_id or request.venue.channel_id
        return [
            self._match(request.tr, server),
            self._channels(request.tr, server, listed),
            self._threads(request.tr, server, listed or [here]),
        ]

    def _match(self, tr: Translator, server: ServerSettings) -> Setting:
        line = tr.plural(
            "**Default match:** to {count} point. {pace}.",
            "**Default match:** to {count} points. {pace}.",
            server.target,
            pace=tr(PACES[server.pace]),
        )
        targets = sorted({*_TARGETS, server.target})
        controls = (
            self.pick_target.menu(
                Option(target_label(tr, n), n, n == server.target) for n in targets
            ),
            self.pick_pace.menu(Option(tr(name), p, p is server.pace) for p, name in PACES.items()),
        )
        return Setting(Topic.MATCH, line, controls)

    def _channels(self, tr: Translator, server: ServerSettings, listed: list[int]) -> Setting:
        add = self.pick_channel.picker(
            tr("Allow matches in this channel and its threads"), True, kinds=MATCH_CHANNELS
        )
        if not listed:
            line = tr("**Channels:** matches may start anywhere.")
            if server.channels:
                line = tr(
                    "**Channels:** those that were listed are deleted, so matches may start anywhere."
                )
            return Setting(Topic.CHANNELS, line, (add,))
        remove = self.pick_channel.picker(
            tr("Take this channel off the list"), False, kinds=MATCH_CHANNELS
        )
        return Setting(
            Topic.CHANNELS,
            tr("**Channels:** {channels}", channels=tr.listed(map(channel_mention, listed))),
            (add, remove, *rows([self.allow_all.button(tr("Allow every channel"))])),
            tuple(Needs(permissions.IN_CHANNEL, each) for each in listed),
        )

    def _threads(self, tr: Translator, server: ServerSettings, places: list[int]) -> Setting:
        line, label = tr("**Threads:** matches are played in the channel."), tr("Turn on")
        if server.own_thread:
            line, label = tr("**Threads:** each match opens its own thread."), tr("Turn off")
        switch = rows([self.threads.button(label, not server.own_thread)])
        needs = tuple(Needs(permissions.FOR_OWN_THREAD, each) for each in places)
        return Setting(Topic.THREADS, line, tuple(switch), needs, is_on=server.own_thread)
