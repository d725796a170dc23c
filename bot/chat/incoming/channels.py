"""The channels that a server's managers have named, which may since have been deleted or shut."""

from dataclasses import dataclass

import discord

from bot.chat.incoming.permissions import IN_CHANNEL
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.i18n.translator import Text, Translator, translatable
from bot.storage.daily_posts import DailyPost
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


def daily_post_line(tr: Translator, post: DailyPost | None, channels: AllowedChannels) -> Text:
    if post is None:
        return tr("**Daily post:** off. Name a channel in `/bendomino-admin daily` to turn it on.")
    if not channels.can_post(post.guild_id, post.channel_id):
        return tr(
            "**Daily post:** paused, as its channel is deleted or closed to me. Name another in `/bendomino-admin daily`."
        )
    return tr(
        "**Daily post:** in {channel} at {time} ({zone}).",
        channel=channel_mention(post.channel_id),
        time=tr.time(discord.utils.utcnow().replace(hour=post.hour, minute=0)),
        zone=post.time_zone.key.replace("_", " "),
    )
