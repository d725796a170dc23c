"""Playing alone: the rules, the lesson and the daily puzzle. Their state is in their buttons."""

import asyncio
from datetime import date, timedelta
from functools import reduce

import discord

from bot.engine.errors import IllegalMoveError
from bot.engine.moves import parse_lay
from bot.puzzles import lesson
from bot.puzzles.daily import puzzle_for
from bot.puzzles.lesson import Topic
from bot.puzzles.position import Position
from bot.ui.cards import practice as cards
from bot.ui.context import Context, DeclinedError
from bot.ui.text import plain
from bot.ui.words import practice as words
from bot.ui.words import refusals

# Someone who is in the middle of a puzzle at midnight may finish it.
_GRACE = timedelta(hours=1)


async def rules(ctx: Context) -> None:
    await ctx.reply.send(cards.rules_card())


async def learn(ctx: Context, step: str = "1", move: str = "") -> None:
    topic, text_mode = Topic(int(step)), await ctx.text_mode()
    mistake = None
    if move:
        try:
            after = lesson.POSITIONS[topic].after(parse_lay(move))
        except IllegalMoveError as error:
            mistake = refusals.MOVE[error.fault]
        else:
            if lesson.is_passed(topic, after):
                await ctx.reply.update(cards.lesson_praise_card(topic, after, text_mode=text_mode))
                return
            mistake = words.NOT_A_RING
    await ctx.reply.update(cards.lesson_task_card(topic, mistake, text_mode=text_mode))


async def show_puzzle(ctx: Context) -> None:
    await play_puzzle(ctx, discord.utils.utcnow().date().isoformat(), "")


async def undo(ctx: Context, day: str, line: str) -> None:
    await play_puzzle(ctx, day, line, undos=1)


async def play_puzzle(ctx: Context, written_day: str, written_line: str, *, undos: int = 0) -> None:
    day, now = date.fromisoformat(written_day), discord.utils.utcnow()
    if day not in (now.date(), (now - _GRACE).date()):
        raise DeclinedError(refusals.PUZZLE_EXPIRED)
    line = [parse_lay(move) for move in written_line.split(",") if move]
    position = reduce(Position.after, line, await asyncio.to_thread(puzzle_for, day))
    people, solved = ctx.stores.puzzles, position.chain.is_ring
    if undos or solved:
        await people.note_puzzle(ctx.user_id, day.toordinal(), undos=undos, solved=solved)
    progress = await people.puzzle_progress(ctx.user_id, day.toordinal())
    card = cards.puzzle_card(day, line, position, progress, text_mode=await ctx.text_mode())
    await ctx.reply.update(card)


async def share_puzzle(ctx: Context, written_day: str) -> None:
    day = date.fromisoformat(written_day)
    progress = await ctx.stores.puzzles.puzzle_progress(ctx.user_id, day.toordinal())
    if not progress.solved:
        raise DeclinedError(refusals.PUZZLE_UNSOLVED)
    text = words.SHARED.format(name=plain(ctx.person.name), line=cards.share_line(day, progress))
    await ctx.reply.send((text,), public=True)
