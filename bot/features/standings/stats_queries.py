"""Reads one person's statistics."""

from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.rating import Rating
from bot.storage.results import PEOPLE_BOARD
from bot.storage.schema import rating_changes, results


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
        change = sa.and_(
            rating_changes.c.match_id == results.c.match_id,
            rating_changes.c.seat == results.c.seat,
            rating_changes.c.season == season,
        )
        rows = await self._database.rows(
            sa.select(*results.c["board", "won", "best_round", "rings", "finished_at"])
            .add_columns(*rating_changes.c["mu_after", "matches"])
            .select_from(results.outerjoin(rating_changes, change))
            .where(results.c.user_id == user_id, results.c.scope_id == scope_id)
            .order_by(results.c.id)
        )
        by_board: dict[str, Tally] = {}
        streak = best_streak = 0
        for row in rows:
            matches, wins = by_board.get(row.board, (0, 0))
            by_board[row.board] = Tally(matches + 1, wins + row.won)
            if row.board == PEOPLE_BOARD:
                streak = streak + 1 if row.won else 0
                best_streak = max(best_streak, streak)
        return Stats(
            by_board,
            streak,
            best_streak,
            best_round=max((row.best_round for row in rows), default=0),
            rings=sum(row.rings for row in rows),
            ratings=[
                (row.finished_at, Rating.of(row.mu_after, row.matches))
                for row in rows
                if row.mu_after is not None
            ],
        )

    async def head_to_head(self, scope_id: int, user_id: int, other_id: int) -> HeadToHead:
        one, other = results.alias("one"), results.alias("other")
        count = sa.func.count()
        (row,) = await self._database.rows(
            sa.select(
                count,
                count.filter(one.c.place < other.c.place),
                count.filter(one.c.place > other.c.place),
            )
            .select_from(one.join(other, other.c.match_id == one.c.match_id))
            .where(one.c.scope_id == scope_id, one.c.user_id == user_id)
            .where(other.c.user_id == other_id)
        )
        return HeadToHead(*row)
