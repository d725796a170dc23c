"""The channels that a server's managers have named, which may since have been deleted or shut."""

from dataclasses import dataclass

import discord

from bot.chat.incoming.permissions import IN_CHANNEL
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.i18n.translator import translatable
from bot.storage.models import Venue
from bot.storage.servers import ServerStore
from bot.wording.text import channel_mention

_START_ELSEWHERE = translatable(
    "This server keeps matches to certain channels: start yours in {channels}."
)


@dataclass
class AllowedChannels:
    client: discord.Client
    servers: ServerStore
    sights: Sights

    async def of(self, guild_id: int) -> list[int]:
        """Those on the list that still exist. An empty list allows them all."""
        listed = (await self.servers.settings(guild_id)).channels
        return [channel_id for channel_id in listed if self.exists(guild_id, channel_id)]

    async def require(
        self, request: Request, venue: Venue, refusal: str = _START_ELSEWHERE
    ) -> None:
        """Unless the venue is allowed, says where to go, of the channels that the person can see."""
        allowed, parent_id = await self.of(venue.scope_id), request.parent_id
        if venue != request.venue:
            # A thread that is asleep has no known parent, and passes.
            if (channel := self.client.get_channel(venue.channel_id)) is None:
                return
            parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
        if not allowed or {venue.channel_id, parent_id} & set(allowed):
            return
        sight = self.sights.of(request)
        if sight.scope_id != venue.scope_id:
            # From a DM, nothing says which roles the person has.
            sight = self.sights.of_readers(venue, parent_id)
        if named := [channel_mention(each) for each in allowed if each in sight.seen]:
            raise DeclinedError(refusal, channels=request.tr.listed(named))
        raise DeclinedError("This server keeps Bendomino to certain channels: ask a manager where.")

    def can_hold_threads(self, venue: Venue) -> bool:
        return isinstance(self.client.get_channel(venue.channel_id), discord.TextChannel)

    def exists(self, guild_id: int, channel_id: int) -> bool:
        # Asked each time, as a deletion while the bot was down brings no event.
        guild = self.client.get_guild(guild_id)
        return guild is None or guild.unavailable or guild.get_channel(channel_id) is not None

    def can_post(self, guild_id: int, channel_id: int) -> bool:
        guild = self.client.get_guild(guild_id)
        channel = guild.get_channel(channel_id) if guild else None
        if not isinstance(channel, discord.TextChannel):
            return False
        rights = channel.permissions_for(channel.guild.me)
        return all(getattr(rights, name) for name in IN_CHANNEL)

    def require_postable(self, guild_id: int, channel_id: int) -> None:
        if not self.can_post(guild_id, channel_id):
            raise DeclinedError(
                "I cannot post in {channel}: choose a text channel where I have View Channel, Send Messages, Embed Links and Attach Files.",
                channel=channel_mention(channel_id),
            )
