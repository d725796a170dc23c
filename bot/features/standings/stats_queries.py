"""Reads one person's statistics."""

from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.rating import Rating
from bot.storage.results import PEOPLE_BOARD


class Tally(NamedTuple):
    matches: int
    wins: int


class HeadToHead(NamedTuple):
    """Matches in which both sat, and how often each was placed above the other."""

    matches: int
    ahead: int
    behind: int


class Stats(NamedTuple):
    """Streaks count matches among people. `ratings` is this season's, oldest first."""

    by_board: dict[str, Tally]
    streak: int
    best_streak: int
    best_round: int
    rings: int
    ratings: list[tuple[float, Rating]]


class StatsQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def stats(self, scope_id: int, user_id: int, season: int) -> Stats:
        rows = await self._database.rows(
            """SELECT board, won, best_round, rings, finished_at, mu_after, matches
               FROM results AS r LEFT JOIN rating_changes AS c
                   ON c.match_id = r.match_id AND c.seat = r.seat AND c.season = :season
               WHERE user_id = :user_id AND scope_id = :scope_id ORDER BY id""",
            {"scope_id": scope_id, "user_id": user_id, "season": season},
        )
        by_board: dict[str, Tally] = {}
        streak = best_streak = 0
        for row in rows:
            matches, wins = by_board.get(row["board"], (0, 0))
            by_board[row["board"]] = Tally(matches + 1, wins + row["won"])
            if row["board"] == PEOPLE_BOARD:
                streak = streak + 1 if row["won"] else 0
                best_streak = max(best_streak, streak)
        return Stats(
            by_board,
            streak,
            best_streak,
            best_round=max((row["best_round"] for row in rows), default=0),
            rings=sum(row["rings"] for row in rows),
            ratings=[
                (row["finished_at"], Rating.of(row["mu_after"], row["matches"]))
                for row in rows
                if row["mu_after"] is not None
            ],
        )

    async def head_to_head(self, scope_id: int, user_id: int, other_id: int) -> HeadToHead:
        (row,) = await self._database.rows(
            """SELECT count(*), total(one.place < other.place), total(one.place > other.place)
               FROM results AS one JOIN results AS other USING (match_id)
               WHERE one.scope_id = ? AND one.user_id = ? AND other.user_id = ?""",
            [scope_id, user_id, other_id],
        )
        return HeadToHead(*map(int, row))
