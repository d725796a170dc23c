"""Who has solved which puzzle."""

from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import puzzle_days
from bot.storage.statements import upsert

_NOTE = upsert(puzzle_days, replace=["solved"], add=["undos"], where=~puzzle_days.c.solved)


class PuzzleProgress(NamedTuple):
    """`streak` counts the days solved in a row up to this one, or up to the day before."""

    solved: bool
    undos: int
    streak: int


class PuzzleQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def note_puzzle(self, user_id: int, day: int, *, undos: int, solved: bool) -> None:
        """The first solution stands: playing a solved puzzle again changes nothing."""
        await self._database.write(
            _NOTE, {"user_id": user_id, "day": day, "undos": undos, "solved": solved}
        )

    async def puzzle_progress(self, user_id: int, day: int) -> PuzzleProgress:
        rows = await self._database.rows(
            sa.select(puzzle_days).where(puzzle_days.c.user_id == user_id, puzzle_days.c.day <= day)
        )
        solved_days = {row.day for row in rows if row.solved}
        latest = day if day in solved_days else day - 1
        streak = 0
        while latest - streak in solved_days:
            streak += 1
        undos = sum(row.undos for row in rows if row.day == day)
        return PuzzleProgress(day in solved_days, undos, streak)
