"""Reads one page of a leaderboard."""

import sqlite3
from enum import StrEnum
from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.rating import Rating
from bot.storage.results import PEOPLE_BOARD

PAGE_SIZE = 10


class Order(StrEnum):
    RATING = "rating"
    WINS = "wins"
    POINTS = "points"


class BoardKey(NamedTuple):
    scope_id: int
    board: str
    season: int
    month: str


class Standing(NamedTuple):
    rank: int
    user_id: int
    name: str
    matches: int
    wins: int
    points: int
    rating: Rating | None


class Page(NamedTuple):
    """`number` counts from 1. `own` is the asker's row, wherever it falls."""

    number: int
    pages: int
    rows: list[Standing]
    own: Standing | None


_WHERE = "s.scope_id = :scope_id AND s.board = :board AND s.season = :season AND s.month = :month"
_BOARD = f"FROM standings AS s WHERE {_WHERE}"
_RATED_BOARD = f"""
    FROM standings AS s LEFT JOIN ratings AS r ON s.board = '{PEOPLE_BOARD}'
        AND r.scope_id = s.scope_id AND r.season = s.season AND r.user_id = s.user_id
    WHERE {_WHERE}"""
# The score, and the least that must be read to know it. The unrated rank below all the rated.
_SCORES = {
    Order.RATING: ("coalesce(mu, -1e9)", _RATED_BOARD),
    Order.WINS: ("wins", _BOARD),
    Order.POINTS: ("points", _BOARD),
}
_SORTED = "ORDER BY score DESC, wins DESC, s.matches, s.user_id"


class BoardQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, key: BoardKey, order: Order, number: int, asker_id: int) -> Page:
        """Equal scores share a rank. A page past either end gives the nearest one."""
        where, (score, board) = key._asdict(), _SCORES[order]
        select = f"""SELECT s.user_id, name, s.matches, wins, points, mu,
                         r.matches AS rated_matches, {score} AS score {_RATED_BOARD}"""
        (total,) = await self._database.rows(f"SELECT count(s.user_id) {_BOARD}", where)
        pages = max(1, -(-total[0] // PAGE_SIZE))
        number = min(max(1, number), pages)
        offset = (number - 1) * PAGE_SIZE
        # The whole board is sorted in narrow rows, and only the page is then read in full.
        on_page = f"""SELECT s.user_id, {score} AS score {board} {_SORTED}
                      LIMIT {PAGE_SIZE} OFFSET :offset"""
        found = await self._database.rows(
            f"{select} AND s.user_id IN (SELECT user_id FROM ({on_page})) {_SORTED}",
            where | {"offset": offset},
        )
        own = await self._database.rows(f"{select} AND s.user_id = :id", where | {"id": asker_id})
        ranks = await self._ranks(key, order, [row["score"] for row in (*found[:1], *own)])
        rows = [
            _standing(ranks.setdefault(row["score"], position), row)
            for position, row in enumerate(found, offset + 1)
        ]
        own_row = _standing(ranks[own[0]["score"]], own[0]) if own else None
        return Page(number, pages, rows, own_row)

    async def _ranks(self, key: BoardKey, order: Order, scores: list[float]) -> dict[float, int]:
        """One pass for all the scores: reading a large board costs far more than comparing."""
        if not scores:
            return {}
        score, board = _SCORES[order]
        named = {f"score{number}": value for number, value in enumerate(scores)}
        counts = ", ".join(f"total({score} > :{name})" for name in named)
        (ahead,) = await self._database.rows(f"SELECT {counts} {board}", key._asdict() | named)
        return {value: int(count) + 1 for value, count in zip(scores, ahead, strict=True)}


def _standing(rank: int, row: sqlite3.Row) -> Standing:
    rating = None if row["mu"] is None else Rating.of(row["mu"], row["rated_matches"])
    return Standing(
        rank, row["user_id"], row["name"], row["matches"], row["wins"], row["points"], rating
    )
