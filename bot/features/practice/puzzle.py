"""The daily puzzle. Its buttons name the day, and the moves that lead to where they go."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import reduce

from discord import ButtonStyle

from bot.chat.incoming.buttons import button
from bot.chat.incoming.commands import Command
from bot.chat.incoming.days import Days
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
from bot.wording.shared_buttons import PUZZLE_OF, SIDE_STYLES, TODAYS_PUZZLE, deal_button
from bot.wording.text import dotted, lines, plain, streak_text

# Someone who is in the middle of a puzzle at midnight may finish it.
_GRACE = timedelta(hours=1)
_SUBJECT = "puzzle"


@dataclass
class Puzzle:
    days: Days
    people: PeopleStore
    puzzles: PuzzleStore
    sharing: Sharing

    @TODAYS_PUZZLE.handler
    @PUZZLE_OF.handler
    @Command("puzzle", "Today's puzzle: close the ring")
    async def resume(self, request: Request, day: date | None = None) -> None:
        now = await self.days.now(request)
        await self._show(request, day or now.date(), now)

    @button("share")
    async def share(self, request: Request, day: date) -> None:
        now = await self.days.now(request)
        if _is_over(day, now):
            raise DeclinedError("That puzzle's day is over: use `/bendomino puzzle` for today's.")
        progress = await self.puzzles.progress(request.user_id, day.toordinal(), now)
        if not progress.solved:
            raise DeclinedError("There is nothing to share yet: close the ring first.")
        tr = request.shared_tr
        text = f"**{plain(tr, request.name)}**: {_share_line(tr, day, progress)}"
        post: Card = (
            text,
            *rows([TODAYS_PUZZLE.button(tr("Play today's puzzle")), deal_button(tr)]),
        )
        rest = _solved_card(request.tr, day, now, progress, (), [])
        await self.sharing.post(request, _SUBJECT, post, rest, day)

    async def _go_to(self, request: Request, day: date, written: str) -> None:
        now, line = await self.days.now(request), [move for move in written.split(",") if move]
        if not _is_over(day, now):
            solved = (await _position(day, line)).chain.is_ring
            await self.puzzles.note_line(request.user_id, day.toordinal(), line, now, solved=solved)
        await self._show(request, day, now, line)

    play, undo = button("puzzle")(_go_to), button("undo")(_go_to)

    async def _show(
        self, request: Request, day: date, now: datetime, line: Sequence[str] | None = None
    ) -> None:
        """With no `line`, where it was left."""
        progress = await self.puzzles.progress(request.user_id, day.toordinal(), now)
        line = progress.line if line is None else line
        tr, venue, position = request.tr, request.venue, await _position(day, line)
        counts = progress.solved and not _is_over(day, now)
        if counts and venue.in_server:
            await self.puzzles.note_solver(
                venue.scope_id, day.toordinal(), request.user_id, request.name
            )
        offered = counts and await self.sharing.is_offered(request, _SUBJECT, day)
        more = [self.share.button(tr("Share here"), day)] if offered else []
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        board = board_card(tr, position, text_mode=text_mode)
        if position.chain.is_ring:
            await request.reply.update(_solved_card(tr, day, now, progress, board, more))
            return
        if text_mode:
            board += (gap_text(tr, position),)
        if day < now.date():
            more.append(TODAYS_PUZZLE.button(tr("Play today's puzzle")))
        note = _progress_text(tr, day, now, progress)
        await request.reply.update(_card(tr, day, line, position, note, board, more))


def _is_over(day: date, now: datetime) -> bool:
    """It can still be played, but nothing of that is kept."""
    return day < (now - _GRACE).date()


async def _position(day: date, line: Sequence[str]) -> Position:
    return reduce(Position.after, map(parse_lay, line), await asyncio.to_thread(puzzle_for, day))


def _card(
    tr: Translator,
    day: date,
    line: Sequence[str],
    position: Position,
    note: str,
    board: Card,
    more: list[Button],
) -> Card:
    moves = [
        Puzzle.play.button(
            move_label(tr, lay), day, ",".join([*line, _written(lay)]), style=SIDE_STYLES[lay.side]
        )
        for lay in position.lays()
    ]
    undo = [Puzzle.undo.button(tr("Undo"), day, ",".join(line[:-1]))] if line else []
    text = lines(
        puzzle_title(tr, day),
        tr(
            "**Close the ring:** lay tiles until ends A and B meet. There is one way to do it, and you will not need every tile."
        )
        if moves
        else tr("**None of your tiles can be laid now.** Tap Undo and try another way."),
        note,
    )
    return (text, *board, *rows(moves), *rows(undo + more))


def _progress_text(tr: Translator, day: date, now: datetime, progress: PuzzleProgress) -> str:
    if _is_over(day, now):
        return tr("-# This puzzle's day is over, so playing it does not count for a streak.")
    streak = tr.plural("🔥 Streak: {count} day", "🔥 Streak: {count} days", progress.streak)
    return lines(
        streak if progress.streak else None,
        tr("-# You have solved this one. Playing it again changes nothing.")
        if progress.solved
        else None,
    )


def _solved_card(
    tr: Translator,
    day: date,
    now: datetime,
    progress: PuzzleProgress,
    board: Card,
    share: list[Button],
) -> Card:
    if day < now.date():
        solved = tr("**💍 You closed the ring!** The next puzzle is here already.")
        onward = [TODAYS_PUZZLE.button(tr("Play today's puzzle"), style=ButtonStyle.primary)]
    else:
        # A time of day, as "in 2 hours" would turn into "2 hours ago" on a card left open.
        midnight = datetime.combine(day + timedelta(days=1), time(), now.tzinfo).timestamp()
        solved = tr(
            "**💍 You closed the ring!** A new puzzle comes every day at {time}.",
            time=f"<t:{int(midnight)}:t>",
        )
        onward = []
    line = f"```\n{_share_line(tr, day, progress)}\n```"
    below = _progress_text(tr, day, now, progress) if _is_over(day, now) else line
    return (
        lines(puzzle_title(tr, day), solved),
        *board,
        below,
        *rows([*onward, *share, deal_button(tr)]),
    )


def _share_line(tr: Translator, day: date, progress: PuzzleProgress) -> str:
    solved = tr.plural(
        "Bendomino puzzle {day} {stars} 💍 solved with {count} undo",
        "Bendomino puzzle {day} {stars} 💍 solved with {count} undos",
        progress.undos,
        day=tr.day(day),
        stars=puzzle_stars(day),
    )
    return dotted(solved, streak_text(tr, progress.streak))


def _written(move: Lay) -> str:
    # Without the space before the end, so that the longest line fits in a custom id.
    return str(move).replace(" ", "", 1)
