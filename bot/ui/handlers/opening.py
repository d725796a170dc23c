"""Opening a table: `start`, `solo` and Rematch."""

from contextlib import suppress

import discord

from bot.computer.levels import Level
from bot.engine.rules import Rules
from bot.storage.models import Pace, Seat, Status
from bot.storage.servers import ServerSettings
from bot.tables import lobby
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.table import Table
from bot.ui import permissions
from bot.ui.context import Context, DeclinedError
from bot.ui.delivery import troubles
from bot.ui.handlers import playing
from bot.ui.text import channel_mention, listed, plain
from bot.ui.words import labels, refusals
from bot.ui.words import match as words


async def start(ctx: Context, target: int | None, pace: Pace | None) -> None:
    if ctx.venue.in_dm:
        raise DeclinedError(refusals.START_IN_DM)
    server = await ctx.stores.servers.settings(ctx.venue.scope_id)
    await _open(ctx, server, (), Rules(target or server.target), pace or server.pace, deal=False)


async def solo(ctx: Context, level: Level, target: int | None, pace: Pace | None) -> None:
    server = await ctx.stores.servers.settings(ctx.venue.scope_id)
    rules, computers = Rules(target or server.target), (lobby.computer(level),)
    await _open(ctx, server, computers, rules, pace or server.pace, deal=True)


async def rematch(ctx: Context, match_id: str) -> None:
    """The same terms and computers. Other people join for themselves, by Join or Rematch."""
    old = await ctx.table(match_id)
    old.require_seat(ctx.user_id)
    if (open_id := ctx.services.registry.open_at(ctx.venue.channel_id)) is not None:
        if (await ctx.tapped_table(open_id)).info.status is not Status.LOBBY:
            raise RefusedError(Refusal.CHANNEL_BUSY)
        await ctx.services.admission.join(open_id, ctx.person)
        return
    server, info = await ctx.stores.servers.settings(ctx.venue.scope_id), old.info
    await _open(ctx, server, info.computers, info.rules, info.pace, deal=info.is_solo)


async def _open(
    ctx: Context,
    server: ServerSettings,
    computers: tuple[Seat, ...],
    rules: Rules,
    pace: Pace,
    *,
    deal: bool,
) -> None:
    channel = ctx.interaction.channel
    parent = channel if server.own_thread and isinstance(channel, discord.TextChannel) else None
    _require_welcome(ctx, server, opens_thread=parent is not None)
    venue, seats = ctx.venue, (ctx.person, *computers)
    if parent:
        await ctx.services.admission.require_room(venue.scope_id, ctx.user_id)
        thread = await parent.create_thread(
            name=labels.THREAD_NAME, type=discord.ChannelType.public_thread
        )
        venue = venue._replace(channel_id=thread.id)
    table = await ctx.services.admission.open(venue, seats, rules, pace, start=deal)
    try:
        await _present(ctx, table)
    finally:
        # Whatever became of the answer, the table is saved and its messages must follow.
        ctx.services.registry.announce(await ctx.any_table(table.info.id))


async def _present(ctx: Context, table: Table) -> None:
    info = table.info
    (await ctx.services.presenter.stage(info.id)).whispers[ctx.user_id] = ctx.reply.whisper
    with suppress(*troubles.DISCORD_ERRORS):
        if info.venue != ctx.venue:
            thread = channel_mention(info.venue.channel_id)
            text = words.LOBBY_IN_THREAD.format(name=plain(ctx.person.name), thread=thread)
            await ctx.reply.send((text,), public=True)
            return
        await playing.post_table(ctx, table)
        if table.match and not info.venue.in_dm:
            await playing.open_hand(ctx, table)


def _require_welcome(ctx: Context, server: ServerSettings, *, opens_thread: bool) -> None:
    if ctx.venue.in_dm:
        return
    channel = ctx.interaction.channel
    parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
    if server.channels and not {ctx.venue.channel_id, parent_id} & set(server.channels):
        channels = listed(map(channel_mention, server.channels))
        raise DeclinedError(refusals.CHANNEL_NOT_ALLOWED.format(channels=channels))
    needed = permissions.IN_THREAD if parent_id else permissions.IN_CHANNEL
    if complaint := permissions.complaint(
        ctx.interaction.app_permissions, permissions.FOR_OWN_THREAD if opens_thread else needed
    ):
        raise DeclinedError(complaint)
