"""The Discord client: its start, its end, and the gateway's events, which it puts on the bus."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress

import aiohttp
import discord
from discord import app_commands

from bot.chat.events import (
    ChannelDeleted,
    Chatted,
    EventsMissed,
    MessageDeleted,
    ServerChanged,
    ServerJoined,
    ServerLeft,
)
from bot.chat.incoming.command_translator import CommandTranslator
from bot.chat.incoming.commands import add_commands, keep_to_servers, register
from bot.chat.incoming.database_watch import DatabaseWatch
from bot.chat.incoming.gateway_watch import GatewayWatch
from bot.chat.incoming.permissions import (
    USER_INSTALL_IS_OFF,
    allows_user_install,
    invite_link,
    user_install_link,
)
from bot.chat.incoming.router import Router
from bot.chat.outgoing import troubles
from bot.chat.outgoing.pacer import GlobalLimit
from bot.chat.outgoing.reply import TAPS
from bot.chat.outgoing.sender import MessageSender
from bot.cluster.fence import fence
from bot.cluster.peer_news import PeerNews
from bot.cluster.peers import Peers
from bot.cluster.turn_taking import TurnTaking
from bot.i18n.catalogues import Catalogues
from bot.i18n.translator import translatable
from bot.runtime import metrics
from bot.runtime.background import Background
from bot.runtime.events import Events
from bot.runtime.parts import Parts
from bot.runtime.tuning import Tuning
from bot.storage.errors import DatabaseRefusedError, StorageError
from bot.storage.servers import ServerStore
from bot.tables.pauses import STARTING, Pauses

OpenParts = Callable[[discord.Client], AbstractAsyncContextManager[Parts]]

_InServer = discord.Role | discord.Member | discord.abc.GuildChannel

_RETRY_SECONDS = 30.0

_log = logging.getLogger(__name__)


class BendominoClient(discord.AutoShardedClient):
    def __init__(self, open_parts: OpenParts, catalogues: Catalogues) -> None:
        super().__init__(
            # Message events, without their content, tell when a table is buried or deleted.
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            # Clocks and catching up wait for this, and need no server's details.
            guild_ready_timeout=0.3,
            # For simulators, which never connect. See launch_shards.
            shard_count=1,
        )
        # Each edit comes back as an event, which discord.py would build a whole message from.
        self._connection.parsers["MESSAGE_UPDATE"] = lambda _: None
        self._open_parts = open_parts
        self._resources = AsyncExitStack()
        self._giving_way: asyncio.Task[None] | None = None
        self.tree = app_commands.CommandTree(self)
        self.tree.error(self._on_command_error)
        add_commands(self.tree, lambda *command: self._router.command(*command), catalogues)

    async def login(self, token: str) -> None:
        # First, so that a database that must be refused costs none of the day's logins.
        await self._resources.aclose()
        self.parts = parts = await self._resources.enter_async_context(self._open_parts(self))
        self._background, self._router = parts.get(Background), parts.get(Router)
        self._publish = parts.get(Events).publish
        self._gateway, self._news = parts.get(GatewayWatch), parts.get(PeerNews)
        self._own_shards = parts.get(Peers).shards
        self.http.http_trace = trace = aiohttp.TraceConfig()
        parts.get(GlobalLimit).govern(trace)
        fence(trace, parts.get(Peers))
        metrics.count_requests(trace)
        parts.make(DatabaseWatch, on_taken=self._give_way)
        # A login that fails puts back the token it found, and messages are already on their way.
        self.http.token = token
        await super().login(token)

    async def connect(self, *, reconnect: bool = True) -> None:
        await super().connect(reconnect=reconnect)
        if self._giving_way:
            raise DatabaseRefusedError(
                f"Another Bendomino process took over shards {self._own_shards} while this one "
                "was stalled or out of reach."
                if self._own_shards
                else "Another Bendomino process took over the database while it was out of reach."
            )

    async def setup_hook(self) -> None:
        _log.info("Invite the bot to a server: %s", invite_link(self.application_id or 0))
        if allows_user_install(self):
            _log.info("Add it to your own account: %s", user_install_link(self.application_id or 0))
        else:
            _log.info(USER_INSTALL_IS_OFF)
            keep_to_servers(self.tree)
        with suppress(StorageError):
            await self.parts.get(ServerStore).note_bot(self.application_id or 0)
        await self.tree.set_translator(self.parts.get(CommandTranslator))
        if self._own_shards is None or 0 in self._own_shards.numbers:
            await self._register_commands()

    async def launch_shards(self) -> None:
        if shards := self._own_shards:
            self.shard_count, self.shard_ids = shards.total, list(shards.numbers)
            self._logins_at_once = (await self.fetch_session_start_limits()).max_concurrency
        else:
            # With no count, discord.py asks Discord how many shards to use.
            self.shard_count = None  # type: ignore[assignment]
        await super().launch_shards()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if self._own_shards:
            gap, turns = self.parts.get(Tuning).login_seconds, self.parts.get(TurnTaking)
            await turns.await_login((shard_id or 0) % self._logins_at_once, gap)
        else:
            await super().before_identify_hook(shard_id, initial=initial)

    async def close(self) -> None:
        # Messages on their way need the connection, so it closes last.
        await self._resources.aclose()
        # discord.py cannot close a sharded client that it never set up: see login.
        if isinstance(self.loop, asyncio.AbstractEventLoop):
            await super().close()

    async def on_ready(self) -> None:
        _log.info("Ready in %d servers", len(self.guilds))
        self.parts.get(Pauses).end(STARTING)

    async def on_shard_connect(self, shard_id: int) -> None:
        self._gateway.connected(shard_id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        if not self._background.is_closing:
            self._gateway.lost(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._gateway.connected(shard_id)
        self._gateway.regained(shard_id)

    async def on_shard_ready(self, shard_id: int) -> None:
        if shard_id in self._gateway.shards_down:
            self._publish(EventsMissed())
            self._gateway.regained(shard_id)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in TAPS:
            await self._router.tap(interaction)

    async def on_message(self, message: discord.Message) -> None:
        if message.author == self.user:
            if message.type is discord.MessageType.thread_created and message.reference:
                lines = self.parts.get(MessageSender).thread_lines
                lines[message.reference.channel_id] = message.id
            if message.nonce:
                posted = str(message.nonce), message.channel.id, message.id
                self.parts.get(MessageSender).heard_own(*posted)
                if message.guild is None:
                    self._news.posted_in_dm(*posted)
        else:
            self._publish(Chatted((message.guild or message.author).id, message.channel.id))

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._publish(MessageDeleted(event.guild_id, event.channel_id, event.message_id))

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        for message_id in event.message_ids:
            self._publish(MessageDeleted(event.guild_id, event.channel_id, message_id))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._publish(ChannelDeleted(channel.guild.id, channel.id))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._publish(ChannelDeleted(event.guild_id, event.thread_id))

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        self._publish(ServerChanged(event.guild_id))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._publish(ServerJoined(guild.id))

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._publish(ServerChanged(guild.id))

    async def on_guild_role_update(self, _: object, changed: _InServer) -> None:
        self._publish(ServerChanged(changed.guild.id))

    # Without the members intent, Discord tells only of the bot's own member.
    on_guild_channel_update = on_member_update = on_guild_role_update

    async def on_guild_role_delete(self, changed: _InServer) -> None:
        self._publish(ServerChanged(changed.guild.id))

    on_guild_channel_create = on_guild_role_delete

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._publish(ServerLeft(guild.id))

    def _give_way(self) -> None:
        # Not a background task, as closing waits for those.
        self._giving_way = asyncio.create_task(self.close())

    async def _on_command_error(self, interaction: discord.Interaction, error: Exception) -> None:
        """Handlers answer their own errors, so this is a command that never reached one."""
        _log.warning("A command did not reach its handler: %s", type(error).__name__)
        message = translatable(
            "Your Discord has an old copy of that command: restart the app and try again."
        )
        await self._router.decline(interaction, message)

    async def _register_commands(self) -> None:
        """A refusal stops nothing: the buttons, and the commands that Discord has, still work."""
        try:
            await register(self.tree)
        except troubles.DISCORD_ERRORS as error:
            if troubles.is_passing(error):
                _log.warning("Could not register the slash commands yet: %r", error)
                self._background.later("commands", _RETRY_SECONDS, self._register_commands)
            else:
                _log.error("Discord refused the slash commands, and keeps any it had: %s", error)
