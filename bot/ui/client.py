"""The Discord client: its start, its end, and the gateway events that concern a match."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from functools import partial

import discord
from discord import app_commands

from bot.storage.models import Status
from bot.tables import presence
from bot.tables.refusals import RefusedError
from bot.ui import taps
from bot.ui.commands import Bendomino, BendominoAdmin
from bot.ui.context import Context
from bot.ui.delivery import troubles
from bot.ui.permissions import invite_link
from bot.ui.services import Services
from bot.ui.words import refusals

OpenServices = Callable[[discord.Client], AbstractAsyncContextManager[Services]]

_RETRY_SECONDS = 30.0

_log = logging.getLogger(__name__)


class _Tree(app_commands.CommandTree):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Handlers answer their own errors, so this is a command that never reached one."""
        _log.warning("A command did not reach its handler: %s", type(error).__name__)
        await Context(interaction).run(lambda ctx: ctx.reply.tell(refusals.UNKNOWN_COMMAND))


class BendominoClient(discord.AutoShardedClient):
    services: Services

    def __init__(self, open_services: OpenServices) -> None:
        super().__init__(
            # Message events, without their content, tell when a table is buried or deleted.
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
            # For simulators, which never connect. See launch_shards.
            shard_count=1,
        )
        self._open_services = open_services
        self._resources = AsyncExitStack()
        self._shards_down: set[int] = set()
        self.tree = _Tree(self)
        self.tree.add_command(Bendomino())
        self.tree.add_command(BendominoAdmin())

    async def login(self, token: str) -> None:
        # First, so that a database that must be refused costs none of the day's logins.
        await self._resources.aclose()
        self.services = await self._resources.enter_async_context(self._open_services(self))
        await super().login(token)

    async def setup_hook(self) -> None:
        _log.info("Invite the bot to a server: %s", invite_link(self.application_id or 0))
        await self._register_commands()

    async def launch_shards(self) -> None:
        # With no count, discord.py asks Discord how many shards to use.
        self.shard_count = None  # type: ignore[assignment]
        await super().launch_shards()

    async def close(self) -> None:
        # Messages on their way need the connection, so it closes last.
        await self._resources.aclose()
        # discord.py cannot close a sharded client that it never set up: see login.
        if isinstance(self.loop, asyncio.AbstractEventLoop):
            await super().close()

    async def on_ready(self) -> None:
        _log.info("Ready in %d servers", len(self.guilds))
        await self._resume_clocks()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        if not self.services.background.is_closing:
            self._shards_down.add(shard_id)
            self.services.timekeeper.pause()

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._shards_down.discard(shard_id)
        await self._resume_clocks()

    async def on_shard_ready(self, shard_id: int) -> None:
        if shard_id in self._shards_down:
            self.services.presenter.missed_events()
            await self.on_shard_resumed(shard_id)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await taps.route(interaction)

    async def on_message(self, message: discord.Message) -> None:
        if message.author != self.user:
            self.services.presenter.heard_chat(message.channel.id)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(event.guild_id, event.channel_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(event.guild_id, event.channel_id, event.message_ids)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._free([self.services.registry.open_at(channel.id)])

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._free([self.services.registry.open_at(event.thread_id)])

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        if event.data["thread_metadata"].get("locked"):
            await self._free([self.services.registry.open_at(event.thread_id)])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._free(await self.services.stores.matches.open_in(guild.id))

    async def _register_commands(self) -> None:
        try:
            await self.tree.sync()
        except troubles.DISCORD_ERRORS as error:
            if not troubles.is_passing(error):
                raise
            _log.warning("Could not register the slash commands yet: %r", error)
            self.services.background.later("commands", _RETRY_SECONDS, self._register_commands)

    async def _resume_clocks(self) -> None:
        background = self.services.background
        if self._shards_down or background.is_closing:
            return
        if await self.services.timekeeper.resume():
            background.spawn(self.services.presenter.catch_up)
        else:
            background.later("clocks", _RETRY_SECONDS, self._resume_clocks)

    async def _deleted(
        self, guild_id: int | None, channel_id: int, message_ids: Iterable[int]
    ) -> None:
        if guild_id is None or self.services.registry.open_at(channel_id) is not None:
            for message_id in message_ids:
                self.services.background.spawn(
                    partial(self.services.presenter.message_deleted, message_id)
                )

    async def _free(self, match_ids: Iterable[int | None]) -> None:
        for match_id in match_ids:
            if match_id is not None:
                with suppress(RefusedError):
                    step = partial(presence.end, status=Status.UNREACHABLE)
                    await self.services.registry.change(match_id, step)
