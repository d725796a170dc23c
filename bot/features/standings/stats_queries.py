"""Reads one person's statistics."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from bot.engine.rules import Rules
from bot.storage.database import Database, Row
from bot.storage.rating import Rating
from bot.storage.schema import matches, rating_changes, results
from bot.storage.totals import ALL_SEASONS


class Tally(NamedTuple):
    matches: int = 0
    wins: int = 0
    streak: int = 0
    best_streak: int = 0

    def after(self, *, won: bool) -> "Tally":
        streak = self.streak + 1 if won else 0
        return Tally(self.matches + 1, self.wins + won, streak, max(self.best_streak, streak))


class HeadToHead(NamedTuple):
    """Matches in which the two were opponents, and how often each was placed above the other."""

    matches: int
    ahead: int
    behind: int


class Stats(NamedTuple):
    """Of one season, or of all. `ratings` has the time of each, and the oldest is first."""

    by_board: dict[str, Tally]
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
            .where(results.c.user_id == user_id, results.c.scope_id == scope_id, ~results.c.voided)
            .where(sa.true() if season == ALL_SEASONS else results.c.season == season)
            .order_by(results.c.id)
        )
        return _stats(rows)

    async def head_to_head(self, scope_id: int, user_id: int, other_id: int) -> HeadToHead:
        one, other = results.alias("one"), results.alias("other")
        rows = await self._database.rows(
            sa.select(other.c.place - one.c.place, one.c.seat, other.c.seat, matches.c.rules)
            .join_from(one, other, other.c.match_id == one.c.match_id)
            .join(matches, matches.c.id == one.c.match_id)
            .where(one.c.scope_id == scope_id, one.c.user_id == user_id, ~one.c.voided)
            .where(other.c.user_id == other_id)
        )
        leads = [
            lead
            for lead, seat, other_seat, rules in rows
            if other_seat not in Rules.from_json(json.loads(rules)).team_of(seat)
        ]
        return HeadToHead(len(leads), sum(n > 0 for n in leads), sum(n < 0 for n in leads))


def _stats(rows: Sequence[Row]) -> Stats:
    by_board: dict[str, Tally] = defaultdict(Tally)
    for row in rows:
        by_board[row.board] = by_board[row.board].after(won=row.won)
    return Stats(
        dict(by_board),
        best_round=max((row.best_round for row in rows), default=0),
        rings=sum(row.rings for row in rows),
        ratings=[
            (row.finished_at, Rating.of(row.mu_after, row.matches))
            for row in rows
            if row.mu_after is not None
        ],
    )
