"""Who has solved which puzzle, and where. A day is its date's ordinal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.storage.database import Database, Row
from bot.storage.messages.shares import DAYS_KEPT
from bot.storage.schema import (
    deal_attempts,
    deal_days,
    deal_scores,
    exclusions,
    preferences,
    puzzle_days,
    puzzle_solvers,
)
from bot.storage.statements import upsert

_NOTE = upsert(
    puzzle_days,
    replace=["solved", "line", "time_zone", "played_at"],
    add=["undos"],
    where=~puzzle_days.c.solved,
)
_NOTE_SOLVER = upsert(puzzle_solvers, replace=["name"])

_PUZZLES, _SCORES, _ATTEMPTS = (
    sa.select(*table.c["time_zone", "played_at"]).filter_by(user_id=sa.bindparam("user"))
    for table in (puzzle_days, deal_scores, deal_attempts)
)
# Naming the days lets it use the key, which begins with one.
_RECENT = _ATTEMPTS.where(deal_attempts.c.day.in_(sa.select(deal_days.c.day)))
_LAST_ZONE = sa.union_all(_PUZZLES, _SCORES, _RECENT).order_by(sa.desc("played_at")).limit(1)


class PuzzleProgress(NamedTuple):
    """`streak` counts the days solved in a row up to this one, or up to the day before.

    `line` is the moves on the board while the puzzle is unsolved.
    """

    solved: bool
    undos: int
    streak: int
    line: list[str]


class Solver(NamedTuple):
    """Whoever keeps their name out of the daily post has none."""

    name: str | None
    streak: int


class PuzzleStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def note_line(
        self, user_id: int, day: int, line: Sequence[str], now: datetime, *, solved: bool
    ) -> None:
        """Each move that has left the board is one undo, by whichever button it went.

        The first solution stands: playing a solved puzzle again changes nothing.
        """
        key = {"user_id": user_id, "day": day}
        async with self._database.transaction() as connection:
            before = _moves(await connection.scalar(sa.select(puzzle_days.c.line).filter_by(**key)))
            undos = sum(before[:at] != list(line[:at]) for at in range(1, len(before) + 1))
            state = {"undos": undos, "solved": solved, "line": "" if solved else ",".join(line)}
            when = {"time_zone": str(now.tzinfo), "played_at": now.timestamp()}
            await connection.execute(_NOTE, key | state | when)

    async def last_zone(self, user_id: int) -> ZoneInfo:
        """That of their last puzzle or daily deal."""
        rows = await self._database.rows(_LAST_ZONE, {"user": user_id})
        return ZoneInfo(rows[0].time_zone if rows else "UTC")

    async def progress(self, user_id: int, day: int, now: datetime) -> PuzzleProgress:
        rows = await self._database.rows(
            sa.select(puzzle_days).where(puzzle_days.c.user_id == user_id, puzzle_days.c.day <= day)
        )
        solved = {row.day: row for row in rows if row.solved}
        streak = streak_of(solved.values(), day, now.timestamp())
        undos, line = next(((row.undos, row.line) for row in rows if row.day == day), (0, ""))
        return PuzzleProgress(day in solved, undos, streak, _moves(line))

    async def note_solver(self, guild_id: int, day: int, user_id: int, name: str) -> None:
        solver = {"guild_id": guild_id, "day": day, "user_id": user_id, "name": name}
        async with self._database.transaction() as connection:
            await connection.execute(
                puzzle_solvers.delete().where(puzzle_solvers.c.day < day - DAYS_KEPT)
            )
            await connection.execute(_NOTE_SOLVER, solver)

    async def solvers(self, guild_id: int, day: int) -> list[Solver]:
        """Those who had that day's puzzle solved in this server, the longest streak first."""
        who = puzzle_solvers.c.user_id
        excluded = sa.select(exclusions.c.user_id).where(exclusions.c.guild_id == guild_id)
        here = [puzzle_solvers.c.guild_id == guild_id, puzzle_solvers.c.day == day]
        is_named = sa.func.coalesce(preferences.c.in_daily_post, sa.true())
        people = await self._database.rows(
            sa.select(who, sa.case((is_named, puzzle_solvers.c.name)))
            .outerjoin_from(puzzle_solvers, preferences, preferences.c.user_id == who)
            .where(*here, who.not_in(excluded))
            .order_by(who)
        )
        solved = defaultdict(list)
        for row in await self._database.rows(
            sa.select(puzzle_days)
            .join_from(puzzle_solvers, puzzle_days, puzzle_days.c.user_id == who)
            .where(*here, puzzle_days.c.solved, puzzle_days.c.day <= day)
        ):
            solved[row.user_id].append(row)
        found = [Solver(name, streak_of(solved[user_id], day)) for user_id, name in people]
        return sorted(found, key=lambda solver: -solver.streak)


def streak_of(solved: Iterable[Row], day: int, at: float = 0) -> int:
    """Of the days solved up to `day`, which is played at the time `at`.

    A change of zone can skip a date. No day was missed if none was by the earlier zone's clocks.
    """
    streak = 0
    for row in sorted(solved, key=lambda row: -row.day):
        if day > row.day + 1 and not (
            at and datetime.fromtimestamp(at, ZoneInfo(row.time_zone)).toordinal() <= row.day + 1
        ):
            break
        streak, day, at = streak + 1, row.day, row.played_at
    return streak


def _moves(line: str | None) -> list[str]:
    return line.split(",") if line else []
