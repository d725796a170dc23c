"""Writes a finished match's result, and the running totals that follow from results."""

import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby

import aiosqlite

from bot.storage.database import Database
from bot.storage.models import Result, TableInfo
from bot.storage.rating import Skill, after_match

PEOPLE_BOARD = "people"
ALL_SEASONS = 0
WHOLE_SEASON = ""

_RESULTS_WITH_NAMES = "SELECT results.*, name FROM results JOIN seats USING (match_id, seat)"


def month_of(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).strftime("%Y-%m")


async def record(connection: aiosqlite.Connection, info: TableInfo, result: Result) -> None:
    """Part of the last move's transaction, so that a result counts once or not at all."""
    match = {
        "match_id": info.id,
        "scope_id": info.venue.scope_id,
        "board": result.board,
        "finished_at": info.since,
        "rated": result.rated,
    }
    await connection.executemany(
        """INSERT INTO results (match_id, seat, scope_id, user_id, board, season, finished_at,
               rated, place, won, points, best_round, rings)
           VALUES (:match_id, :seat, :scope_id, :user_id, :board,
               coalesce((SELECT season FROM servers WHERE guild_id = :scope_id), 1), :finished_at,
               :rated, :place, :won, :points, :best_round, :rings)""",
        [
            match | {"seat": at, "user_id": info.seats[at].user_id} | outcome._asdict()
            for at, outcome in enumerate(result.seats)
        ],
    )
    rows = await connection.execute_fetchall(
        f"{_RESULTS_WITH_NAMES} WHERE match_id = ? ORDER BY seat", [info.id]
    )
    await _add_to_totals(connection, list(rows))


async def rebuild(database: Database) -> int:
    """Recompute all standings and ratings from the results. Returns how many matches there are."""
    count = 0
    async with database.transaction() as connection:
        for table in ("standings", "ratings", "rating_changes"):
            await connection.execute(f"DELETE FROM {table}")
        rows = await connection.execute_fetchall(f"{_RESULTS_WITH_NAMES} ORDER BY id")
        for _, match in groupby(rows, key=lambda row: row["match_id"]):
            await _add_to_totals(connection, list(match))
            count += 1
    return count


async def _add_to_totals(connection: aiosqlite.Connection, match: Sequence[sqlite3.Row]) -> None:
    season, month = match[0]["season"], month_of(match[0]["finished_at"])
    periods = [(ALL_SEASONS, WHOLE_SEASON), (season, WHOLE_SEASON), (season, month)]
    await connection.executemany(
        """INSERT INTO standings (scope_id, board, season, month, user_id, name, matches, wins,
               points)
           VALUES (:scope_id, :board, :season, :month, :user_id, :name, 1, :won, :points)
           ON CONFLICT DO UPDATE SET name = :name, matches = matches + 1, wins = wins + :won,
               points = points + :points""",
        [
            {**row, "season": period_season, "month": period_month}
            for row in match
            if row["user_id"] is not None and row["user_id"] > 0
            for period_season, period_month in periods
        ],
    )
    if match[0]["rated"]:
        for rated_season in (ALL_SEASONS, season):
            await _rate(connection, match, rated_season)


async def _rate(
    connection: aiosqlite.Connection, match: Sequence[sqlite3.Row], season: int
) -> None:
    keys = [(row["scope_id"], season, row["user_id"]) for row in match]
    known = await connection.execute_fetchall(
        f"""SELECT user_id, mu, sigma, matches FROM ratings
            WHERE scope_id = ? AND season = ? AND user_id IN ({", ".join("?" * len(match))})""",
        [match[0]["scope_id"], season, *(row["user_id"] for row in match)],
    )
    skills = {user_id: Skill(*skill) for user_id, *skill in known}
    before = [skills.get(row["user_id"], Skill()) for row in match]
    after = after_match(before, [row["place"] for row in match])
    await connection.executemany(
        "REPLACE INTO ratings (scope_id, season, user_id, mu, sigma, matches)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        [(*key, *skill) for key, skill in zip(keys, after, strict=True)],
    )
    await connection.executemany(
        "INSERT INTO rating_changes (match_id, seat, season, mu_before, mu_after, matches)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        [
            (row["match_id"], row["seat"], season, old.mu, new.mu, new.matches)
            for row, old, new in zip(match, before, after, strict=True)
        ],
    )
