"""Finds finished matches."""

from itertools import groupby
from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.models import Seat, Status


class PastSeat(NamedTuple):
    seat: Seat
    points: int
    won: bool


class PastMatch(NamedTuple):
    id: int
    finished_at: float
    seats: list[PastSeat]


class HistoryQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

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

    async def last_finished(self, channel_id: int) -> int | None:
        (row,) = await self._database.rows(
            "SELECT max(id) FROM matches WHERE channel_id = ? AND status = ?",
            [channel_id, Status.FINISHED],
        )
        return None if row[0] is None else int(row[0])
