"""Looking back: the leaderboard, statistics, history and records."""

import discord

from bot.engine.record import to_record
from bot.features.standings.board_queries import BoardKey, Order
from bot.storage.results import ALL_SEASONS, PEOPLE_BOARD, WHOLE_SEASON, month_of
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.views import table_view
from bot.ui.cards import history as history_cards
from bot.ui.cards.blocks import Card
from bot.ui.cards.leaderboard import ALL_TIME, THIS_MONTH, Filter, leaderboard_card
from bot.ui.cards.stats import stats_card
from bot.ui.context import Context, DeclinedError
from bot.ui.words import community as words
from bot.ui.words import refusals

Player = discord.User | discord.Member


async def leaderboard(
    ctx: Context, order: Order, period: str | None, board: str | None, season: int | None
) -> None:
    latest = await _season(ctx)
    if season and season > latest:
        raise DeclinedError(refusals.NO_SUCH_SEASON.format(season=season, latest=latest))
    period = str(season) if season else period or (ALL_TIME if latest == 1 else str(latest))
    # In a DM there are only matches against the computer.
    board = board or ("medium" if ctx.venue.in_dm else PEOPLE_BOARD)
    await ctx.reply.send(await _board_card(ctx, Filter(board, period, order), 1))


async def turn_board_page(ctx: Context, board: str, period: str, order: str, page: str) -> None:
    await ctx.reply.update(await _board_card(ctx, Filter(board, period, Order(order)), int(page)))


async def filter_board(
    ctx: Context, board: str, period: str, order: str, field: str, value: str
) -> None:
    chosen = {"board": board, "period": period, "order": order} | {field: value}
    await turn_board_page(ctx, **chosen, page="1")


async def stats(ctx: Context, player: Player | None) -> None:
    player = player or ctx.interaction.user
    scope_id, history = ctx.venue.scope_id, ctx.stores.stats
    figures = await history.stats(scope_id, player.id, await _season(ctx))
    is_own = player.id == ctx.user_id
    rivalry = None if is_own else await history.head_to_head(scope_id, player.id, ctx.user_id)
    await ctx.reply.send(stats_card(player.display_name, figures, rivalry))


async def show_history(ctx: Context, player: Player | None) -> None:
    await turn_history_page(ctx, str(player.id if player else 0), "1")


async def turn_history_page(ctx: Context, user_id: str, page: str) -> None:
    size = history_cards.PAGE_SIZE
    matches = await ctx.stores.history.recent(
        ctx.venue.scope_id, int(user_id) or None, offset=(int(page) - 1) * size, limit=size + 1
    )
    await ctx.reply.update(history_cards.history_card(matches, int(user_id), int(page)))


async def replay(ctx: Context, match_id: str, round_number: str = "1") -> None:
    table = await ctx.any_table(match_id)
    view = table_view(table)
    # A record holds every deal, so only a finished match has one.
    if not (table.match and view.result and table.info.venue.scope_id == ctx.venue.scope_id):
        raise RefusedError(Refusal.NO_SUCH_MATCH)
    record = to_record(table.match)
    await ctx.reply.update(history_cards.replay_card(view, view.result, record, int(round_number)))


async def export(ctx: Context) -> None:
    match_id = await ctx.stores.history.last_finished(ctx.venue.channel_id)
    table = None if match_id is None else await ctx.table(match_id)
    if table is None or table.match is None:
        raise DeclinedError(refusals.NO_FINISHED_MATCH)
    await ctx.reply.send(
        (words.EXPORT, history_cards.record_file(table.info, to_record(table.match)))
    )


async def _season(ctx: Context) -> int:
    return (await ctx.stores.servers.settings(ctx.venue.scope_id)).season


async def _board_card(ctx: Context, chosen: Filter, page_number: int) -> Card:
    if chosen.board != PEOPLE_BOARD and chosen.order is Order.RATING:
        chosen = chosen._replace(order=Order.WINS)
    latest = await _season(ctx)
    season, month = ALL_SEASONS, WHOLE_SEASON
    if chosen.period == THIS_MONTH:
        season, month = latest, month_of(discord.utils.utcnow().timestamp())
    elif chosen.period != ALL_TIME:
        season = int(chosen.period)
    key = BoardKey(ctx.venue.scope_id, chosen.board, season, month)
    page = await ctx.stores.leaderboards.page(key, chosen.order, page_number, ctx.user_id)
    return leaderboard_card(page, chosen, latest)
