"""Reads the past: lists of finished matches, rating changes and one person's statistics."""

from itertools import groupby
from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.models import Seat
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


class RatingChange(NamedTuple):
    after: Rating
    change: int


class PastSeat(NamedTuple):
    seat: Seat
    points: int
    won: bool


class PastMatch(NamedTuple):
    id: int
    finished_at: float
    seats: list[PastSeat]


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def rating_changes(self, match_id: int) -> dict[int, RatingChange]:
        """By seat, in the season in which the match was played. Empty for an unrated match."""
        rows = await self._database.rows(
            """SELECT seat, mu_before, mu_after, matches
               FROM rating_changes JOIN results USING (match_id, seat, season)
               WHERE match_id = ?""",
            [match_id],
        )
        changes = {}
        for seat, before, after, matches in rows:
            rating = Rating.of(after, matches)
            changes[seat] = RatingChange(rating, rating.value - Rating.of(before, matches).value)
        return changes

    async def recent(
        self, scope_id: int, user_id: int | None, offset: int, limit: int
    ) -> list[PastMatch]:
        """A server's finished matches, or one person's there, newest first."""
        whose = "seat = 0" if user_id is None else "user_id = :user_id"
        rows = await self._database.rows(
            f"""SELECT match_id, finished_at, seats.user_id, name, level, points, won
                FROM results JOIN seats USING (match_id, seat)
                WHERE match_id IN (
                    SELECT match_id FROM results WHERE scope_id = :scope_id AND {whose}
                    ORDER BY id DESC LIMIT :limit OFFSET :offset)
                ORDER BY results.id - seat DESC, seat""",
            {"scope_id": scope_id, "user_id": user_id, "limit": limit, "offset": offset},
        )
        return [
            PastMatch(match_id, at, [PastSeat(Seat(*row[2:5]), row[5], row[6]) for row in seats])
            for (match_id, at), seats in groupby(rows, key=lambda row: row[:2])
        ]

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
