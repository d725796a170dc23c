"""`/bendomino-admin`: a server's defaults, channels, threads and seasons."""

from bot.storage.models import Pace
from bot.ui import permissions
from bot.ui.cards import settings as cards
from bot.ui.context import Context, DeclinedError
from bot.ui.words import community as words
from bot.ui.words import refusals

_CHANNEL_LIMIT = 50


async def show(ctx: Context) -> None:
    await ctx.reply.send(cards.server_card(await ctx.stores.servers.settings(_managed(ctx))))


async def defaults(ctx: Context, target: int | None, pace: Pace | None) -> None:
    if target is not None:
        await ctx.stores.admin.choose(_managed(ctx), "target", target)
    if pace is not None:
        await ctx.stores.admin.choose(_managed(ctx), "pace", pace)
    await show(ctx)


async def channels(ctx: Context, add: int | None, remove: int | None, everywhere: bool) -> None:
    current = (await ctx.stores.servers.settings(_managed(ctx))).channels
    allowed = [] if everywhere else [each for each in current if each not in (add, remove)]
    allowed += [add] if add else []
    if len(allowed) > _CHANNEL_LIMIT:
        raise DeclinedError(words.TOO_MANY_CHANNELS.format(limit=_CHANNEL_LIMIT))
    await ctx.stores.admin.choose(_managed(ctx), "channels", allowed)
    await show(ctx)


async def threads(ctx: Context, on: bool) -> None:
    guild_id = _managed(ctx)
    complaint = permissions.complaint(ctx.interaction.app_permissions, permissions.FOR_OWN_THREAD)
    if on and complaint:
        raise DeclinedError(complaint)
    await ctx.stores.admin.choose(guild_id, "own_thread", on)
    await show(ctx)


async def ask_for_season(ctx: Context) -> None:
    season = (await ctx.stores.servers.settings(_managed(ctx))).season
    await ctx.reply.send(cards.season_question(season + 1))


async def begin_season(ctx: Context, season: str) -> None:
    if not await ctx.stores.admin.begin_season(_managed(ctx), int(season)):
        raise DeclinedError(refusals.SEASON_ALREADY_BEGUN)
    await ctx.reply.update((words.SEASON_BEGUN.format(season=season, old=int(season) - 1),))


def _managed(ctx: Context) -> int:
    """The server's id. Checked on every use, as a button outlives the right to press it."""
    if ctx.venue.in_dm or not ctx.interaction.permissions.manage_guild:
        raise DeclinedError(refusals.NOT_A_MANAGER)
    return ctx.venue.scope_id
