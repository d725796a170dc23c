"""The daily puzzle. The day and the moves so far are in its buttons."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import reduce

import discord

from bot.engine.moves import Lay, parse_lay
from bot.features.practice.board import board_card
from bot.features.practice.queries import PuzzleProgress, PuzzleQueries
from bot.i18n.translator import Translator
from bot.puzzles.daily import WEEK, puzzle_for
from bot.puzzles.position import Position
from bot.storage.people import PeopleStore
from bot.ui.buttons import button
from bot.ui.cards import Card, rows
from bot.ui.commands import Command
from bot.ui.describe import move_label
from bot.ui.request import DeclinedError, Request
from bot.ui.shared_buttons import SIDE_STYLES
from bot.ui.text import lines, plain, time_until

# Someone who is in the middle of a puzzle at midnight may finish it.
_GRACE = timedelta(hours=1)


@dataclass
class Puzzle:
    people: PeopleStore
    queries: PuzzleQueries

    @Command("puzzle", "Today's puzzle: close the ring")
    async def today(self, request: Request) -> None:
        await self._show(request, discord.utils.utcnow().date(), "")

    @button("puzzle")
    async def play(self, request: Request, day: date, line: str) -> None:
        await self._show(request, day, line)

    @button("undo")
    async def undo(self, request: Request, day: date, line: str) -> None:
        await self._show(request, day, line, undos=1)

    @button("share")
    async def share(self, request: Request, day: date) -> None:
        tr = request.shared_tr
        progress = await self.queries.puzzle_progress(request.user_id, day.toordinal())
        if not progress.solved:
            raise DeclinedError("There is nothing to share yet: close the ring first.")
        text = f"**{plain(tr, request.name)}**: {_share_line(tr, day, progress)}"
        await request.reply.send((text,), public=True)

    async def _show(self, request: Request, day: date, written: str, *, undos: int = 0) -> None:
        now, user_id = discord.utils.utcnow(), request.user_id
        if day not in (now.date(), (now - _GRACE).date()):
            raise DeclinedError("That puzzle's day is over: use `/bendomino puzzle` for today's.")
        line = [parse_lay(move) for move in written.split(",") if move]
        position = reduce(Position.after, line, await asyncio.to_thread(puzzle_for, day))
        if (solved := position.chain.is_ring) or undos:
            await self.queries.note_puzzle(user_id, day.toordinal(), undos=undos, solved=solved)
        progress = await self.queries.puzzle_progress(user_id, day.toordinal())
        text_mode = (await self.people.preferences(user_id)).text_mode
        board = board_card(request.tr, position, text_mode=text_mode)
        await request.reply.update(_card(request.tr, day, line, position, progress, board))


def _card(
    tr: Translator,
    day: date,
    line: Sequence[Lay],
    position: Position,
    progress: PuzzleProgress,
    board: Card,
) -> Card:
    title = tr(
        "## Puzzle of {day}\n-# {stars} · it gets harder from Monday to Sunday",
        day=day,
        stars=_stars(day),
    )
    share = [Puzzle.share.button(tr("Share here"), day)] if progress.solved else []
    if position.chain.is_ring:
        when = time_until(datetime.combine(day + timedelta(days=1), time(), UTC).timestamp())
        solved = tr("**💍 You closed the ring!** The next puzzle comes {when}.", when=when)
        return (
            lines(title, solved),
            *board,
            f"```\n{_share_line(tr, day, progress)}\n```",
            *rows(share),
        )
    moves = [
        Puzzle.play.button(
            move_label(tr, lay), day, _written([*line, lay]), style=SIDE_STYLES[lay.side]
        )
        for lay in position.lays()
    ]
    undo = [Puzzle.undo.button(tr("Undo"), day, _written(line[:-1]))] if line else []
    streak = tr.plural("🔥 Streak: {count} day", "🔥 Streak: {count} days", progress.streak)
    text = lines(
        title,
        tr(
            "**Close the ring:** lay tiles until ends A and B meet. There is one way to do it, and you will not need every tile."
        )
        if moves
        else tr("**None of your tiles can be laid now.** Tap Undo and try another way."),
        streak if progress.streak else None,
        tr("-# You have solved this one. Playing it again changes nothing.") if share else None,
    )
    return (text, *board, *rows(moves), *rows(undo + share))


def _share_line(tr: Translator, day: date, progress: PuzzleProgress) -> str:
    solved = tr.plural(
        "Bendomino puzzle {day} {stars} 💍 solved with {count} undo",
        "Bendomino puzzle {day} {stars} 💍 solved with {count} undos",
        progress.undos,
        day=day,
        stars=_stars(day),
    )
    return f"{solved} · 🔥 " + tr.plural("{count} day", "{count} days", progress.streak)


def _stars(day: date) -> str:
    return ("★" * (day.weekday() + 1)).ljust(len(WEEK), "☆")


def _written(line: Sequence[Lay]) -> str:
    # Without the space before the end, so that the longest line fits in a custom id.
    return ",".join(str(move).replace(" ", "", 1) for move in line)
