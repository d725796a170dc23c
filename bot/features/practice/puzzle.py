"""The daily puzzle. Its buttons name the day, and the moves that lead to where they go."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import reduce

import discord
from discord import ButtonStyle

from bot.chat.incoming.buttons import button
from bot.chat.incoming.commands import Command
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Button, Card, rows
from bot.chat.outgoing.sharing import Sharing
from bot.engine.moves import Lay, parse_lay
from bot.features.practice.board import board_card, gap_text
from bot.i18n.translator import Translator
from bot.puzzles.daily import puzzle_for
from bot.puzzles.position import Position
from bot.storage.people import PeopleStore
from bot.storage.puzzles import PuzzleProgress, PuzzleStore
from bot.wording.describe import move_label
from bot.wording.puzzle_text import puzzle_stars, puzzle_title
from bot.wording.shared_buttons import SIDE_STYLES, TODAYS_PUZZLE
from bot.wording.text import lines, plain

# Someone who is in the middle of a puzzle at midnight may finish it.
_GRACE = timedelta(hours=1)
_SUBJECT = "puzzle"


@dataclass
class Puzzle:
    people: PeopleStore
    puzzles: PuzzleStore
    sharing: Sharing

    @Command("puzzle", "Today's puzzle: close the ring")
    async def command(self, request: Request) -> None:
        await self._resume(request)

    @TODAYS_PUZZLE.handler
    async def today(self, request: Request) -> None:
        await self._resume(request)

    @button("puzzle")
    async def play(self, request: Request, day: date, line: str) -> None:
        await self._go_to(request, day, line)

    @button("undo")
    async def undo(self, request: Request, day: date, line: str) -> None:
        await self._go_to(request, day, line)

    @button("share")
    async def share(self, request: Request, day: date) -> None:
        _require_current(day)
        progress = await self.puzzles.progress(request.user_id, day.toordinal())
        if not progress.solved:
            raise DeclinedError("There is nothing to share yet: close the ring first.")
        tr = request.shared_tr
        text = f"**{plain(tr, request.name)}**: {_share_line(tr, day, progress)}"
        post: Card = (text, *rows([TODAYS_PUZZLE.button(tr("Play today's puzzle"))]))
        rest = _solved_card(request.tr, day, progress, (), [])
        await self.sharing.post(request, _SUBJECT, post, rest, day)

    async def _resume(self, request: Request) -> None:
        day = discord.utils.utcnow().date()
        progress = await self.puzzles.progress(request.user_id, day.toordinal())
        await self._show(request, day, progress.line, progress)

    async def _go_to(self, request: Request, day: date, written: str) -> None:
        _require_current(day)
        line = [move for move in written.split(",") if move]
        solved = (await _position(day, line)).chain.is_ring
        await self.puzzles.note_line(request.user_id, day.toordinal(), line, solved=solved)
        progress = await self.puzzles.progress(request.user_id, day.toordinal())
        await self._show(request, day, line, progress)

    async def _show(
        self, request: Request, day: date, line: Sequence[str], progress: PuzzleProgress
    ) -> None:
        tr, venue, position = request.tr, request.venue, await _position(day, line)
        if progress.solved and venue.in_server:
            await self.puzzles.note_solver(
                venue.scope_id, day.toordinal(), request.user_id, request.name
            )
        offered = progress.solved and await self.sharing.is_offered(request, _SUBJECT, day)
        share = [self.share.button(tr("Share here"), day)] if offered else []
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        board = board_card(tr, position, text_mode=text_mode)
        if position.chain.is_ring:
            await request.reply.update(_solved_card(tr, day, progress, board, share))
            return
        if text_mode:
            board += (gap_text(tr, position),)
        await request.reply.update(_card(tr, day, line, position, progress, board, share))


def _require_current(day: date) -> None:
    now = discord.utils.utcnow()
    if day not in (now.date(), (now - _GRACE).date()):
        raise DeclinedError("That puzzle's day is over: use `/bendomino puzzle` for today's.")


async def _position(day: date, line: Sequence[str]) -> Position:
    return reduce(Position.after, map(parse_lay, line), await asyncio.to_thread(puzzle_for, day))


def _card(
    tr: Translator,
    day: date,
    line: Sequence[str],
    position: Position,
    progress: PuzzleProgress,
    board: Card,
    share: list[Button],
) -> Card:
    moves = [
        Puzzle.play.button(
            move_label(tr, lay), day, ",".join([*line, _written(lay)]), style=SIDE_STYLES[lay.side]
        )
        for lay in position.lays()
    ]
    undo = [Puzzle.undo.button(tr("Undo"), day, ",".join(line[:-1]))] if line else []
    streak = tr.plural("🔥 Streak: {count} day", "🔥 Streak: {count} days", progress.streak)
    text = lines(
        puzzle_title(tr, day),
        tr(
            "**Close the ring:** lay tiles until ends A and B meet. There is one way to do it, and you will not need every tile."
        )
        if moves
        else tr("**None of your tiles can be laid now.** Tap Undo and try another way."),
        streak if progress.streak else None,
        tr("-# You have solved this one. Playing it again changes nothing.")
        if progress.solved
        else None,
    )
    return (text, *board, *rows(moves), *rows(undo + share))


def _solved_card(
    tr: Translator, day: date, progress: PuzzleProgress, board: Card, share: list[Button]
) -> Card:
    if day < discord.utils.utcnow().date():
        solved = tr("**💍 You closed the ring!** The next puzzle is here already.")
        onward = [TODAYS_PUZZLE.button(tr("Play today's puzzle"), style=ButtonStyle.primary)]
    else:
        # A time of day, as "in 2 hours" would turn into "2 hours ago" on a card left open.
        midnight = datetime.combine(day + timedelta(days=1), time(), UTC).timestamp()
        solved = tr(
            "**💍 You closed the ring!** A new puzzle comes every day at {time}.",
            time=f"<t:{int(midnight)}:t>",
        )
        onward = []
    line = f"```\n{_share_line(tr, day, progress)}\n```"
    return (lines(puzzle_title(tr, day), solved), *board, line, *rows(onward + share))


def _share_line(tr: Translator, day: date, progress: PuzzleProgress) -> str:
    solved = tr.plural(
        "Bendomino puzzle {day} {stars} 💍 solved with {count} undo",
        "Bendomino puzzle {day} {stars} 💍 solved with {count} undos",
        progress.undos,
        day=day,
        stars=puzzle_stars(day),
    )
    return f"{solved} · 🔥 " + tr.plural("{count} day", "{count} days", progress.streak)


def _written(move: Lay) -> str:
    # Without the space before the end, so that the longest line fits in a custom id.
    return str(move).replace(" ", "", 1)
