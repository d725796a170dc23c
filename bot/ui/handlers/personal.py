"""What a person decides about themselves: preferences, and being forgotten."""

from contextlib import suppress
from functools import partial

from bot.tables import presence
from bot.tables.refusals import RefusedError
from bot.ui.cards import settings as cards
from bot.ui.context import Context, DeclinedError
from bot.ui.words import community as words
from bot.ui.words import refusals


async def settings(ctx: Context, alerts: bool | None = None, text_mode: bool | None = None) -> None:
    people, presenter = ctx.stores.people, ctx.services.presenter
    if alerts is not None:
        await people.prefer(ctx.user_id, "alerts", alerts)
    if text_mode is not None:
        await people.prefer(ctx.user_id, "text_mode", text_mode)
    await ctx.reply.update(cards.preferences_card(await people.preferences(ctx.user_id)))
    if alerts is None and text_mode is None:
        return
    for match_id in await ctx.stores.matches.open_for(ctx.user_id):
        with suppress(RefusedError):
            table = await ctx.table(match_id)
            (await presenter.stage(match_id)).refresh_hand(table, table.require_seat(ctx.user_id))


async def prefer(ctx: Context, setting: str, on: str) -> None:
    await settings(ctx, **{setting: on == "1"})


async def ask_to_forget(ctx: Context) -> None:
    await ctx.reply.send(cards.forget_question(ctx.user_id))


async def forget(ctx: Context, user_id: str) -> None:
    if int(user_id) != ctx.user_id:
        raise DeclinedError(refusals.UNKNOWN_BUTTON)
    registry = ctx.services.registry
    tables = await ctx.stores.matches.open_for(ctx.user_id)
    for match_id in tables:
        with suppress(RefusedError):
            await registry.change(match_id, partial(presence.leave, user_id=ctx.user_id))
    await ctx.stores.people.forget(ctx.user_id)
    await registry.reload()
    for match_id in tables:
        with suppress(RefusedError):
            registry.announce(await registry.get(match_id))
    await ctx.reply.update((words.FORGOTTEN,))


async def cancel(ctx: Context) -> None:
    await ctx.reply.update((words.CANCELLED,))
