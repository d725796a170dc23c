"""Discord's state, and what the bot and people can do to it. It remembers all that was shown."""

import json
import re
import time

from tests.loopback import payloads, screen
from tests.loopback.gateway import Gateway
from tests.loopback.model import (
    COMPONENTS_V2,
    EPHEMERAL,
    LOADING,
    Channel,
    Interaction,
    Message,
    Refusal,
    RefusedError,
    User,
    Version,
)

_DISCORD_EPOCH = 1_420_070_400
_NONCE_SECONDS, _NONCE_CHARACTERS = 120.0, 25
_MENTION = re.compile(r"<@(\d+)>")
_ATTACHMENT = re.compile(r'"attachment://([^"]+)"')


class World:
    def __init__(self, token, shards):
        self.guilds = {}
        # Servers that the gateway has and the HTTP API's list leaves out.
        self.unlisted = set()
        self.channels = {}
        self.users = {}
        self.commands = {}
        self.interactions = {}
        self.messages = {}
        self.versions = []
        self.allows_user_install = True
        # What differs from `payloads.APPLICATION`, and the fields that may not be changed.
        self.application = {}
        self.refused_fields = set()
        self.avatar = None
        # The bot's permissions, as the HTTP API tells them.
        self.granted = payloads.INVITED_PERMISSIONS
        self.gateway = Gateway(token, shards, self.guilds)
        self._nonces = {}
        self._last_tick = 0

    def new_id(self):
        self._last_tick = max(self._last_tick + 1, int((time.time() - _DISCORD_EPOCH) * 1000))
        return self._last_tick << 22

    def add_guild(self, shard=0):
        guild_id = self.new_id()
        while self.gateway.shard_of(guild_id) != shard:
            guild_id = self.new_id()
        self.guilds[guild_id] = []
        self.gateway.dispatch(guild_id, "GUILD_CREATE", payloads.guild(guild_id, []))
        return guild_id

    def add_channel(self, guild_id):
        channel = Channel(self.new_id(), guild_id)
        self.channels[channel.id] = channel
        self.guilds[guild_id].append(channel)
        self.gateway.dispatch(guild_id, "CHANNEL_CREATE", payloads.channel(channel))
        return channel

    def add_chat(self, installer, kind):
        """A "friend"'s DM, a "group" DM, or a channel in a "server" that the bot is not in."""
        guild_id = self.new_id() if kind == "server" else None
        # As in an old server, whose first channel has the same id.
        channel = Channel(
            guild_id or self.new_id(), guild_id, installer=installer, is_group=kind == "group"
        )
        self.channels[channel.id] = channel
        return channel

    def add_user(self, *, accepts_dms=True):
        user = User(self.new_id(), f"Player{len(self.users) + 1:05}", accepts_dms)
        user.dm = Channel(self.new_id(), recipient=user)
        self.users[user.id], self.channels[user.dm.id] = user, user.dm
        return user

    def delete_channel(self, channel):
        channel.is_deleted = True
        for message in channel.messages.values():
            message.deleted_at = time.monotonic()
        channel.messages.clear()
        self._announce(channel, "CHANNEL_DELETE", payloads.channel(channel))

    def expire_tokens(self, *channels):
        """As if 15 minutes had passed since each interaction in these channels."""
        aged = set(channels)
        for interaction in self.interactions.values():
            if interaction.channel in aged:
                interaction.token_seconds = 0.0

    def command(self, user, channel, name, group="bendomino", /, **options):
        group = self.commands[group]
        assert name in [subcommand["name"] for subcommand in group["options"]]
        if channel.installer:
            assert user is channel.installer
            assert 1 in group["integration_types"]
            assert channel.guild_id or 2 in group["contexts"]
        interaction = Interaction(self.new_id(), user, channel)
        return self._deliver(interaction, payloads.command(interaction, group, name, options))

    def tap(self, user, message, custom_id):
        assert message.reader in (None, user)
        interaction = Interaction(self.new_id(), user, message.channel, message, custom_id)
        return self._deliver(interaction, payloads.tap(interaction))

    def chat(self, user, channel):
        """The bot hears that something was said, and no more."""
        message = Message(self.new_id(), channel, 0, None)
        message.shown = Version(time.monotonic(), channel.id, message.id, None, "", [], {})
        data = payloads.message(message) | {"author": payloads.user(user)}
        self.gateway.dispatch(channel.guild_id, "MESSAGE_CREATE", data)

    def post(self, channel, body, files, *, answering=None):
        """Only an answer to someone's interaction can be ephemeral."""
        if channel.is_deleted:
            raise RefusedError(Refusal.UNKNOWN_CHANNEL)
        nonce = body.get("nonce")
        if len(nonce or "") > _NONCE_CHARACTERS:
            raise RefusedError(Refusal.INVALID_FORM_BODY)
        earlier, sent_at = self._nonces.get(nonce, (None, 0.0))
        if earlier and body.get("enforce_nonce") and time.monotonic() - sent_at < _NONCE_SECONDS:
            return earlier
        flags = (body.get("flags") or 0) & ~(0 if answering else EPHEMERAL)
        flags |= EPHEMERAL if answering in channel.muted else 0
        reader = answering if flags & EPHEMERAL else channel.recipient
        message = Message(self.new_id(), channel, flags, reader)
        self._show(message, body, files)
        channel.messages[message.id] = self.messages[message.id] = message
        if message.shown.content and screen.buttons(message.shown, "hand"):
            self._send_to_table(message)
        if nonce:
            self._nonces[nonce] = (message, time.monotonic())
        self._tell_of(message, "MESSAGE_CREATE", payloads.message(message) | {"nonce": nonce})
        return message

    def edit(self, message, body, files):
        self._require(message)
        kept = {"content": message.shown.content, "components": message.shown.components}
        self._show(message, kept | body, files if "attachments" in body else message.shown.files)
        message.flags &= ~LOADING
        self._tell_of(message, "MESSAGE_UPDATE", payloads.message(message))
        return message

    def delete(self, message):
        self._require(message)
        del message.channel.messages[message.id]
        message.deleted_at = time.monotonic()
        where = payloads.place(message.channel)
        self._tell_of(message, "MESSAGE_DELETE", {"id": str(message.id), **where})

    def _send_to_table(self, notice):
        mentioned = [self.users[int(each)] for each in _MENTION.findall(notice.shown.content)]
        for user in filter(None, [notice.reader, *mentioned]):
            user.sent_to_table_at = min(user.sent_to_table_at, notice.shown.at)

    def _deliver(self, interaction, payload):
        self.interactions[interaction.token] = interaction
        self.gateway.dispatch(interaction.channel.guild_id, "INTERACTION_CREATE", payload)
        return interaction

    def _require(self, message):
        if message is None or message.id not in message.channel.messages:
            raise RefusedError(Refusal.UNKNOWN_MESSAGE)

    def _show(self, message, body, files):
        flags = message.flags | (body.get("flags") or 0) & COMPONENTS_V2
        content, components = body.get("content") or "", body.get("components") or []
        names = _ATTACHMENT.findall(json.dumps(components))
        lacks_file = not all(name in files and files[name].size for name in names)
        if lacks_file or (content and flags & COMPONENTS_V2):
            raise RefusedError(Refusal.INVALID_FORM_BODY)
        message.flags, where = flags, (message.channel.id, message.id, message.reader)
        message.shown = Version(time.monotonic(), *where, content, components, files)
        self.versions.append(message.shown)

    def _tell_of(self, message, event, data):
        self._announce(message.channel, None if message.flags & EPHEMERAL else event, data)

    def _announce(self, channel, event, data):
        # The bot hears of its own messages too, and pays for reading them.
        if event and not channel.installer:
            self.gateway.dispatch(channel.guild_id, event, data)
        for watcher in channel.watchers:
            watcher.set()
