"""Seats: the lobby's buttons, and leaving, coming back and stopping."""

from functools import partial

from bot.computer.levels import Level
from bot.storage.models import Status
from bot.tables import lobby, presence
from bot.ui.cards.blocks import Notice
from bot.ui.cards.lobby import level_card
from bot.ui.cards.table import come_back_button
from bot.ui.context import Context, DeclinedError
from bot.ui.handlers import playing
from bot.ui.words import match as words
from bot.ui.words import refusals


async def join(ctx: Context, match_id: str) -> None:
    table = await ctx.tapped_table(match_id)
    await ctx.services.admission.join(table.info.id, ctx.person)


async def leave_lobby(ctx: Context, match_id: str) -> None:
    table = await ctx.tapped_table(match_id)
    await ctx.change(table, partial(lobby.leave, user_id=ctx.user_id))


async def start(ctx: Context, match_id: str) -> None:
    await ctx.change(await ctx.tapped_table(match_id), partial(lobby.start, user_id=ctx.user_id))


async def pick_level(ctx: Context, match_id: str) -> None:
    table = await ctx.table(match_id)
    lobby.require_host(table, ctx.user_id)
    lobby.require_free_seat(table)
    await ctx.reply.send(level_card(table.info))


async def add_computer(ctx: Context, match_id: str, level: str, computers_seen: str) -> None:
    await ctx.change(
        await ctx.table(match_id),
        lambda table: lobby.add_computer(table, ctx.user_id, Level(level), int(computers_seen)),
    )
    await ctx.reply.update((words.COMPUTER_ADDED.format(level=level),))


async def remove_computer(ctx: Context, match_id: str, level: str, computers_seen: str) -> None:
    await ctx.change(
        await ctx.tapped_table(match_id),
        lambda table: lobby.remove_computer(table, ctx.user_id, Level(level), int(computers_seen)),
    )


async def choose_house_rules(ctx: Context, match_id: str, *chosen: str) -> None:
    step = partial(lobby.choose_house_rules, user_id=ctx.user_id, chosen=chosen)
    await ctx.change(await ctx.tapped_table(match_id), step)


async def choose_target(ctx: Context, match_id: str, target: str) -> None:
    step = partial(lobby.choose_target, user_id=ctx.user_id, target=int(target))
    await ctx.change(await ctx.tapped_table(match_id), step)


async def leave(ctx: Context) -> None:
    table = await ctx.change(await ctx.table_here(), partial(presence.leave, user_id=ctx.user_id))
    if table.match is None:
        await ctx.reply.tell(words.LEFT_LOBBY)
    elif table.info.status.is_open:
        await ctx.reply.tell(Notice(words.LEFT_MATCH, (come_back_button(table.info.id),)))
    else:
        await ctx.reply.tell(words.LEFT_AND_ENDED)


async def come_back(ctx: Context, match_id: str) -> None:
    step = partial(presence.come_back, user_id=ctx.user_id)
    table = await ctx.change(await ctx.tapped_table(match_id), step)
    if not ctx.venue.in_dm:
        await playing.open_hand(ctx, table)


async def stop(ctx: Context) -> None:
    table = await ctx.table_here()
    if not ctx.venue.in_dm and ctx.interaction.permissions.manage_messages:
        table = await ctx.change(table, partial(presence.end, status=Status.STOPPED))
    elif table.info.seat_of(ctx.user_id) is None:
        raise DeclinedError(refusals.NOT_YOURS_TO_STOP)
    else:
        step = partial(presence.vote_to_stop, user_id=ctx.user_id, agree=True)
        table = await ctx.change(table, step)
    await ctx.reply.tell(words.STOP_ASKED if table.info.status.is_open else words.STOPPED)


async def vote_to_stop(ctx: Context, match_id: str, answer: str) -> None:
    step = partial(presence.vote_to_stop, user_id=ctx.user_id, agree=answer == "yes")
    await ctx.change(await ctx.tapped_table(match_id), step)
