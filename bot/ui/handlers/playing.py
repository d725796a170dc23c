"""Playing a match: the table, the hand, moves and hints."""

from contextlib import suppress
from functools import partial

from bot.computer.levels import Level
from bot.engine.errors import InvalidError
from bot.engine.moves import Lay, Move, parse_move
from bot.engine.tiles import Tile
from bot.engine.views import finished_rounds, seat_view
from bot.tables import turns
from bot.tables.refusals import RefusedError
from bot.tables.table import Table
from bot.ui.cards import endings
from bot.ui.cards.blocks import button, rows
from bot.ui.cards.hand import move_label
from bot.ui.context import Context, DeclinedError
from bot.ui.ids import Verb
from bot.ui.text import channel_mention, lines
from bot.ui.words import labels, refusals
from bot.ui.words import match as words


async def show_table(ctx: Context) -> None:
    table = await ctx.table_here()
    await post_table(ctx, table)
    await ctx.services.presenter.refresh_match(table.info.id)


async def post_table(ctx: Context, table: Table) -> None:
    """Answer with the table, which takes the place of its earlier message."""
    match_id, presenter = table.info.id, ctx.services.presenter
    posted = await ctx.reply.send(await ctx.services.crew.table_card(match_id), public=True)
    (await presenter.stage(match_id)).table.take(posted)
    presenter.moved_down(posted.channel_id)


async def show_hand(ctx: Context) -> None:
    tables = await _own_tables(ctx)
    if len(tables) == 1:
        await open_hand(ctx, tables[0])
        return
    numbered = list(enumerate(tables, 1))
    listing = [
        (words.YOUR_TABLE_ON_TURN if _is_own_turn(ctx, table) else words.YOUR_TABLE).format(
            number=number, channel=channel_mention(table.info.venue.channel_id)
        )
        for number, table in numbered
    ]
    buttons = [
        button(labels.NUMBERED_TABLE.format(number=number), Verb.HAND, table.info.id)
        for number, table in numbered
    ]
    await ctx.reply.send((lines(words.YOUR_TABLES, *listing), *rows(buttons)))


async def tap_my_hand(ctx: Context, match_id: str) -> None:
    await open_hand(ctx, await ctx.table(match_id))


async def open_hand(ctx: Context, table: Table) -> None:
    match_id, seat = table.info.id, table.require_seat(ctx.user_id)
    posted = await ctx.reply.send(await ctx.services.crew.hand_card(match_id, seat))
    stage = await ctx.services.presenter.stage(match_id)
    stage.panels(seat).take_ephemeral(posted)
    stage.whispers[ctx.user_id] = ctx.reply.whisper
    if table.info.status.is_open:
        await ctx.services.presenter.refresh_match(match_id)


async def refresh_hand(ctx: Context, match_id: str) -> None:
    await _redraw(ctx, await ctx.tapped_table(match_id, is_hand=True))


async def tap_move(ctx: Context, match_id: str, position: str, move: str) -> None:
    table = await ctx.tapped_table(match_id, is_hand=True)
    try:
        await _move(ctx, table, parse_move(move), int(position))
    except RefusedError:
        await _redraw(ctx, table)
        raise


async def type_move(ctx: Context, text: str) -> None:
    table = await _table_to_move_at(ctx)
    try:
        move = parse_move(text)
    except InvalidError:
        move = _only_move_with(ctx, table, text)
    await open_hand(ctx, await _move(ctx, table, move, None))


async def suggest_moves(ctx: Context, typed: str) -> list[Move]:
    """The legal moves that hold every word typed so far, with a tile either way round."""
    try:
        legal = _legal_moves(ctx, await _table_to_move_at(ctx))
    except (DeclinedError, RefusedError):
        return []

    def spelling(move: Move) -> str:
        turned = f" {move.tile.high}-{move.tile.low}" if isinstance(move, Lay) else ""
        return f" {move}{turned}".lower().replace("-", "- ")

    wanted = typed.lower().replace("-", "- ").split()
    return [move for move in legal if all(f" {word}" in spelling(move) for word in wanted)]


async def hint(ctx: Context, match_id: str, position: str) -> None:
    table = await ctx.table(match_id)
    seat = turns.require_turn(table, ctx.user_id, int(position))
    if not table.info.is_solo:
        raise DeclinedError(refusals.NO_HINTS)
    move = await ctx.services.thinker.move(Level.HARD, seat_view(table.running_match(), seat))
    await ctx.reply.tell(words.HINT.format(move=move_label(move)))


async def last_round(ctx: Context, match_id: str) -> None:
    table = await ctx.table(match_id)
    finished = finished_rounds(table.match) if table.match else ()
    if not finished:
        raise DeclinedError(refusals.NO_FINISHED_ROUND)
    card = endings.round_card(table.info, finished[-1], text_mode=await ctx.text_mode())
    await ctx.reply.send(card)


async def _move(ctx: Context, table: Table, move: Move, position: int | None) -> Table:
    step = partial(turns.person_moves, user_id=ctx.user_id, move=move, position=position)
    return await ctx.change(table, step)


async def _redraw(ctx: Context, table: Table) -> None:
    stage = await ctx.services.presenter.stage(table.info.id)
    stage.refresh_hand(await ctx.table(table.info.id), table.require_seat(ctx.user_id))


async def _own_tables(ctx: Context) -> list[Table]:
    """The match in this server channel, or else all that the person is playing."""
    if not ctx.venue.in_dm and ctx.services.registry.open_at(ctx.venue.channel_id) is not None:
        return [await ctx.table_here()]
    tables = []
    for match_id in await ctx.stores.matches.open_for(ctx.user_id, even_if_away=False):
        with suppress(RefusedError):
            tables.append(await ctx.table(match_id))
    if not tables:
        raise DeclinedError(refusals.NO_MATCH_HERE)
    return [table for table in tables if table.match] or tables[:1]


async def _table_to_move_at(ctx: Context) -> Table:
    tables = await _own_tables(ctx)
    on_turn = [table for table in tables if _is_own_turn(ctx, table)]
    here = [table for table in on_turn if table.info.venue == ctx.venue]
    if len(here or on_turn) > 1:
        raise DeclinedError(refusals.WHICH_TABLE)
    return (here or on_turn or tables)[0]


def _is_own_turn(ctx: Context, table: Table) -> bool:
    return table.on_turn is not None and table.on_turn.user_id == ctx.user_id


def _legal_moves(ctx: Context, table: Table) -> tuple[Move, ...]:
    turns.require_turn(table, ctx.user_id, None)
    return table.running_match().round.legal_moves()


def _only_move_with(ctx: Context, table: Table, text: str) -> Move:
    """A bare tile is enough where it has only one place to go."""
    try:
        tile = Tile.parse(text)
    except InvalidError:
        raise DeclinedError(refusals.NOT_A_MOVE) from None
    moves = [m for m in _legal_moves(ctx, table) if isinstance(m, Lay) and m.tile == tile]
    if len(moves) != 1:
        raise DeclinedError(refusals.WHICH_PLACE if moves else refusals.NO_PLACE)
    return moves[0]
