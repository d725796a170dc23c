"""The managers' command group, to which several features add, and who may use it."""

import discord
from discord import ChannelType, app_commands

from bot.chat.incoming.commands import Group
from bot.chat.incoming.request import DeclinedError, Request
from bot.i18n.translator import Text, Translator, translatable

MANAGERS = Group(
    "bendomino-admin",
    translatable("Set up Bendomino on this server"),
    app_commands.AppCommandContext(guild=True),
    discord.Permissions(manage_guild=True),
)


class AsChannelId(app_commands.Transformer):
    """A channel that matches can be played in or under, as its id."""

    type = discord.AppCommandOptionType.channel
    kinds: tuple[ChannelType, ...] = (
        ChannelType.text,
        ChannelType.news,
        ChannelType.forum,
        ChannelType.voice,
    )

    @property
    def channel_types(self) -> list[ChannelType]:
        return list(self.kinds)

    async def transform(self, _: discord.Interaction, value: discord.Object, /) -> int:
        return value.id


def ping_role_line(tr: Translator, role_id: int | None) -> Text:
    if role_id is None:
        return tr("**Role to ping:** none. Name one in `/bendomino-admin ping`.")
    return tr(
        "**Role to ping:** people who wait for an opponent may ping {role}, once an hour.",
        role=f"<@&{role_id}>",
    )


def is_manager(request: Request) -> bool:
    return request.venue.in_server and request.permissions.manage_guild


def managed(request: Request) -> int:
    """The server's id. Checked on every use, as a button outlives the right to press it."""
    if not is_manager(request):
        raise DeclinedError("That needs the Manage Server permission: ask someone who has it.")
    return request.venue.scope_id
