"""Writes a finished match's result, and the running totals that follow from results."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database, Row
from bot.storage.models import Result, TableInfo
from bot.storage.rating import Skill, after_match
from bot.storage.schema import rating_changes, ratings, results, seats, servers, standings
from bot.storage.statements import upsert

PEOPLE_BOARD = "people"
ALL_SEASONS = 0
WHOLE_SEASON = ""

WITH_SEATS = results.join(
    seats, (seats.c.match_id == results.c.match_id) & (seats.c.seat == results.c.seat)
)

_SEASON = sa.select(servers.c.season).where(servers.c.guild_id == sa.bindparam("guild"))
_RECORD = results.insert().values(season=sa.func.coalesce(_SEASON.scalar_subquery(), 1))
_WITH_NAMES = sa.select(results, seats.c.name).select_from(WITH_SEATS)
_OF_MATCH = _WITH_NAMES.where(results.c.match_id == sa.bindparam("match")).order_by(results.c.seat)
_ADD_STANDING = upsert(standings, replace=["name"], add=["matches", "wins", "points"])
_SKILLS = sa.select(*ratings.c["season", "user_id", *Skill._fields]).where(
    ratings.c.scope_id == sa.bindparam("scope"),
    ratings.c.season.in_(sa.bindparam("seasons")),
    ratings.c.user_id.in_(sa.bindparam("users")),
)
_SET_SKILL = upsert(ratings, replace=Skill._fields)
_NOTE_CHANGE = rating_changes.insert()


def month_of(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).strftime("%Y-%m")


async def record(connection: AsyncConnection, info: TableInfo, result: Result) -> None:
    """Part of the last move's transaction, so that a result counts once or not at all."""
    match = {
        "match_id": info.id,
        "scope_id": info.venue.scope_id,
        "guild": info.venue.scope_id,
        "board": result.board,
        "finished_at": info.since,
        "rated": result.rated,
    }
    await connection.execute(
        _RECORD,
        [
            match | {"seat": at, "user_id": info.seats[at].user_id} | outcome._asdict()
            for at, outcome in enumerate(result.seats)
        ],
    )
    rows = await connection.execute(_OF_MATCH, {"match": info.id})
    await _add_to_totals(connection, rows.all())


async def rebuild(database: Database) -> int:
    """Recompute all standings and ratings from the results. Returns how many matches there are."""
    count = 0
    first_id = sa.func.min(results.c.id).over(partition_by=results.c.match_id)
    async with database.transaction(is_long=True) as connection:
        for table in (standings, ratings, rating_changes):
            await connection.execute(table.delete())
        rows = await connection.execute(_WITH_NAMES.order_by(first_id, results.c.seat))
        for _, match in groupby(rows, key=lambda row: row.match_id):
            await _add_to_totals(connection, list(match))
            count += 1
    return count


async def _add_to_totals(connection: AsyncConnection, match: Sequence[Row]) -> None:
    season, month = match[0].season, month_of(match[0].finished_at)
    periods = [(ALL_SEASONS, WHOLE_SEASON), (season, WHOLE_SEASON), (ALL_SEASONS, month)]
    totals = [
        {name: getattr(row, name) for name in ("scope_id", "board", "user_id", "name", "points")}
        | {"season": period_season, "month": period_month, "matches": 1, "wins": int(row.won)}
        for row in match
        if row.user_id is not None and row.user_id > 0
        for period_season, period_month in periods
    ]
    if totals:
        await connection.execute(_ADD_STANDING, totals)
    if match[0].rated:
        await _rate(connection, match, [ALL_SEASONS, season])


async def _rate(connection: AsyncConnection, match: Sequence[Row], seasons: list[int]) -> None:
    scope_id, users = match[0].scope_id, [row.user_id for row in match]
    known = await connection.execute(
        _SKILLS, {"scope": scope_id, "seasons": seasons, "users": users}
    )
    skills = {(season, user_id): Skill(*skill) for season, user_id, *skill in known}
    new_skills, changes = [], []
    for season in seasons:
        before = [skills.get((season, user_id), Skill()) for user_id in users]
        after = after_match(before, [row.place for row in match])
        for row, old, new in zip(match, before, after, strict=True):
            key = {"scope_id": scope_id, "season": season, "user_id": row.user_id}
            new_skills.append(key | new._asdict())
            changes.append(
                {"match_id": row.match_id, "seat": row.seat, "season": season}
                | {"mu_before": old.mu, "mu_after": new.mu, "matches": new.matches}
            )
    await connection.execute(_SET_SKILL, new_skills)
    await connection.execute(_NOTE_CHANGE, changes)
