"""The managers' command group, to which several features add, and who may use it."""

import discord
from discord import AppCommandOptionType, ChannelType, app_commands

from bot.chat.incoming.commands import Group
from bot.chat.incoming.request import DeclinedError, Request
from bot.i18n.translator import translatable

MANAGERS = Group(
    "bendomino-admin",
    translatable("Set up Bendomino on this server"),
    app_commands.AppCommandContext(guild=True),
    discord.Permissions(manage_guild=True),
)


TEXT_CHANNELS = (ChannelType.text, ChannelType.news)
# Those that matches can be played in or under.
MATCH_CHANNELS = (*TEXT_CHANNELS, ChannelType.forum, ChannelType.voice)


class _AsId(app_commands.Transformer):
    """A channel of one of these kinds, or with none a role, as its id."""

    def __init__(self, *kinds: ChannelType) -> None:
        self._kinds = kinds

    @property
    def type(self) -> AppCommandOptionType:
        return AppCommandOptionType.channel if self._kinds else AppCommandOptionType.role

    @property
    def channel_types(self) -> list[ChannelType]:
        return list(self._kinds)

    async def transform(self, _: discord.Interaction, value: discord.Object, /) -> int:
        return value.id


_MATCH_CHANNEL, _TEXT_CHANNEL, _ROLE = _AsId(*MATCH_CHANNELS), _AsId(*TEXT_CHANNELS), _AsId()
ChannelOption = app_commands.Transform[int | None, _MATCH_CHANNEL]
TextChannelOption = app_commands.Transform[int | None, _TEXT_CHANNEL]
RoleOption = app_commands.Transform[int | None, _ROLE]


def is_manager(request: Request) -> bool:
    return request.venue.in_server and request.permissions.manage_guild


def managed(request: Request) -> int:
    """The server's id. Checked on every use, as a button outlives the right to press it."""
    if not is_manager(request):
        raise DeclinedError("That needs the Manage Server permission: ask someone who has it.")
    return request.venue.scope_id
