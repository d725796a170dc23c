"""Who has solved which puzzle."""

from typing import NamedTuple

from bot.storage.database import Database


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
            """INSERT INTO puzzle_days (user_id, day, undos, solved) VALUES (?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET undos = undos + excluded.undos, solved = excluded.solved
               WHERE NOT solved""",
            [user_id, day, undos, solved],
        )

    async def puzzle_progress(self, user_id: int, day: int) -> PuzzleProgress:
        rows = await self._database.rows(
            "SELECT day, undos, solved FROM puzzle_days WHERE user_id = ? AND day <= ?",
            [user_id, day],
        )
        solved_days = {row["day"] for row in rows if row["solved"]}
        latest = day if day in solved_days else day - 1
        streak = 0
        while latest - streak in solved_days:
            streak += 1
        undos = sum(row["undos"] for row in rows if row["day"] == day)
        return PuzzleProgress(day in solved_days, undos, streak)
