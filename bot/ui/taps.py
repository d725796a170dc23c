"""Routes each tap, by its custom id, to a handler. A menu's choices follow the id's arguments."""

from collections.abc import Awaitable, Callable

import discord

from bot.ui import ids
from bot.ui.context import Context
from bot.ui.handlers import admin, opening, personal, playing, practice, records, seating
from bot.ui.ids import Verb
from bot.ui.words import refusals

HANDLERS: dict[str, Callable[..., Awaitable[None]]] = {
    Verb.JOIN: seating.join,
    Verb.LEAVE: seating.leave_lobby,
    Verb.START: seating.start,
    Verb.PICK_LEVEL: seating.pick_level,
    Verb.ADD_COMPUTER: seating.add_computer,
    Verb.REMOVE_COMPUTER: seating.remove_computer,
    Verb.HOUSE_RULES: seating.choose_house_rules,
    Verb.TARGET: seating.choose_target,
    Verb.COME_BACK: seating.come_back,
    Verb.STOP_VOTE: seating.vote_to_stop,
    Verb.REMATCH: opening.rematch,
    Verb.MOVE: playing.tap_move,
    Verb.HAND: playing.tap_my_hand,
    Verb.REFRESH: playing.refresh_hand,
    Verb.HINT: playing.hint,
    Verb.LAST_ROUND: playing.last_round,
    Verb.BOARD_PAGE: records.turn_board_page,
    Verb.BOARD_FILTER: records.filter_board,
    Verb.HISTORY_PAGE: records.turn_history_page,
    Verb.HISTORY_PICK: records.replay,
    Verb.REPLAY: records.replay,
    Verb.ROUND_PICK: records.replay,
    Verb.PREFER: personal.prefer,
    Verb.FORGET: personal.forget,
    Verb.CANCEL: personal.cancel,
    Verb.NEW_SEASON: admin.begin_season,
    Verb.RULES: practice.rules,
    Verb.PUZZLE: practice.play_puzzle,
    Verb.PUZZLE_UNDO: practice.undo,
    Verb.PUZZLE_SHARE: practice.share_puzzle,
    Verb.LESSON: practice.learn,
}


async def route(interaction: discord.Interaction) -> None:
    data = dict(interaction.data or {})
    parsed = ids.parse(str(data.get("custom_id")))
    if parsed is None:
        return
    verb, arguments = parsed
    values = data.get("values")
    arguments += values if isinstance(values, list) else []
    handler = HANDLERS.get(verb, _unknown)
    await Context(interaction).run(lambda ctx: handler(ctx, *arguments))


async def _unknown(ctx: Context, *_arguments: str) -> None:
    await ctx.reply.tell(refusals.UNKNOWN_BUTTON)
