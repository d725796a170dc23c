"""Posts one card when the bot joins a server. Only the time of joining says that it has."""

from dataclasses import dataclass

import discord
import sqlalchemy as sa

from bot.chat.events import ServerChanged, ServerJoined
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.sight import is_for_all
from bot.chat.keeper import Keeper, Lasting, Stored, Thing
from bot.chat.outgoing.notifier import Notifier
from bot.features.welcome.card import welcome_card
from bot.i18n.languages import Languages
from bot.runtime.tuning import Tuning
from bot.storage.database import Database
from bot.storage.models import Venue
from bot.storage.schema import servers
from bot.storage.statements import upsert
from bot.tables.clock import Clock


@dataclass
class Welcomes(Lasting):
    name = "the welcome of server"
    channels: AllowedChannels
    client: discord.Client
    clock: Clock
    database: Database
    keeper: Keeper
    languages: Languages
    notifier: Notifier
    tuning: Tuning

    async def stored(self) -> list[Stored]:
        """A server may have invited the bot while it was not running."""
        new = (guild for guild in self.client.guilds if self._lately_joined(guild))
        return [Stored(guild.id, Venue(guild.id, 0)) for guild in new]

    def arrived(self, event: ServerJoined | ServerChanged) -> None:
        if (guild := self.client.get_guild(event.guild_id)) and self._lately_joined(guild):
            self.keeper.thing(Welcomes, guild.id, Venue(guild.id, 0)).wake()

    async def step(self, thing: Thing) -> None:
        """Where it may post nowhere yet, the next change in the server brings it back."""
        guild = self.client.get_guild(thing.id)
        if not (guild and (joined_at := self._lately_joined(guild))):
            return
        here = sa.select(servers.c.guild_id).filter_by(guild_id=guild.id)
        if await self.database.rows(here.where(servers.c.welcomed_for >= joined_at)):
            return
        if not (channel_id := self._best_channel(guild)):
            return
        thing.venue = Venue(guild.id, channel_id)
        tr = await self.languages.heard_server(guild.id, guild.preferred_locale.value)
        if await self.notifier.notify_once(("welcome", joined_at), channel_id, welcome_card(tr)):
            row = {"guild_id": guild.id, "welcomed_for": joined_at}
            await self.database.write(upsert(servers, replace=["welcomed_for"]), row)

    def _lately_joined(self, guild: discord.Guild) -> float | None:
        joined_at = guild.me.joined_at.timestamp() if guild.me and guild.me.joined_at else 0
        return joined_at if self.clock.now() - joined_at < self.tuning.welcome_seconds else None

    def _best_channel(self, guild: discord.Guild) -> int | None:
        """Where Discord greets newcomers, or else the first in which members talk."""

        def unfitness(channel: discord.TextChannel) -> tuple[bool, bool]:
            is_open = is_for_all(channel, "view_channel") and is_for_all(channel, "send_messages")
            return not is_open, channel != guild.system_channel

        postable = (c for c in guild.text_channels if self.channels.can_post(guild.id, c.id))
        best = min(postable, key=unfitness, default=None)
        return best.id if best else None
