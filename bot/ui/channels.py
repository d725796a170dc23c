"""The channels to which a server's managers keep the game."""

from dataclasses import dataclass

import discord

from bot.storage.servers import ServerStore
from bot.ui.request import Request


@dataclass
class AllowedChannels:
    client: discord.Client
    servers: ServerStore

    async def of(self, guild_id: int) -> list[int]:
        """Those on the list that still exist. An empty list allows them all."""
        listed = (await self.servers.settings(guild_id)).channels
        return [channel_id for channel_id in listed if self.exists(guild_id, channel_id)]

    async def instead_of_here(self, request: Request) -> list[int]:
        """Where to go if the request's channel is not allowed. Empty if it is."""
        allowed = await self.of(request.venue.scope_id)
        return [] if {request.venue.channel_id, request.parent_id} & set(allowed) else allowed

    def exists(self, guild_id: int, channel_id: int) -> bool:
        # Asked each time, as a deletion while the bot was down brings no event.
        guild = self.client.get_guild(guild_id)
        return guild is None or guild.unavailable or guild.get_channel(channel_id) is not None
