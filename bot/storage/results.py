"""Writes a finished match's result, and the running totals that follow from results."""

from collections import defaultdict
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

_REBUILT_AT_ONCE = 1000

_SEASON = sa.select(servers.c.season).where(servers.c.guild_id == sa.bindparam("guild"))
_RECORD = results.insert().values(season=sa.func.coalesce(_SEASON.scalar_subquery(), 1))
_WITH_NAMES = sa.select(results, seats.c.name).select_from(WITH_SEATS)
_OF_MATCH = _WITH_NAMES.where(results.c.match_id == sa.bindparam("match")).order_by(results.c.seat)
_ADD_STANDING = upsert(standings, replace=["name"], add=["matches", "wins", "points"])
_SKILLS = sa.select(*ratings.c["scope_id", "season", "user_id", *Skill._fields]).where(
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
    rows = (await connection.execute(_OF_MATCH, {"match": info.id})).all()
    totals = _Totals()
    if result.rated:
        seasons, users = [ALL_SEASONS, rows[0].season], [row.user_id for row in rows]
        known = {"scope": info.venue.scope_id, "seasons": seasons, "users": users}
        for row in await connection.execute(_SKILLS, known):
            totals.skills[row[:3]] = Skill(*row[3:])
    totals.add(rows)
    await totals.write(connection)


async def rebuild(database: Database) -> int:
    """Recompute all standings and ratings from the results. Returns how many matches there are."""
    count, totals = 0, _Totals()
    first_id = sa.func.min(results.c.id).over(partition_by=results.c.match_id)
    async with database.transaction(is_long=True) as connection:
        for table in (standings, ratings, rating_changes):
            await connection.execute(table.delete())
        rows = await connection.execute(_WITH_NAMES.order_by(first_id, results.c.seat))
        for count, (_, match) in enumerate(groupby(rows, key=lambda row: row.match_id), 1):
            totals.add(list(match))
            if count % _REBUILT_AT_ONCE == 0:
                await totals.write(connection)
        await totals.write(connection)
    return count


class _Totals:
    """What matches add to the standings and ratings, gathered to be written in few round trips."""

    def __init__(self) -> None:
        # By scope, season and person. Whoever is missing has never been rated.
        self.skills: dict[tuple[int, ...], Skill] = {}
        self._unwritten: dict[sa.Executable, list[dict[str, object]]] = defaultdict(list)

    def add(self, match: Sequence[Row]) -> None:
        season, month = match[0].season, month_of(match[0].finished_at)
        periods = [(ALL_SEASONS, WHOLE_SEASON), (season, WHOLE_SEASON), (ALL_SEASONS, month)]
        for row in match:
            if row.user_id is not None and row.user_id > 0:
                who = {"scope_id": row.scope_id, "board": row.board, "user_id": row.user_id}
                gain = {"name": row.name, "matches": 1, "wins": int(row.won), "points": row.points}
                self._unwritten[_ADD_STANDING] += [
                    who | gain | {"season": period[0], "month": period[1]} for period in periods
                ]
        if match[0].rated:
            self._rate(match, ALL_SEASONS)
            self._rate(match, season)

    async def write(self, connection: AsyncConnection) -> None:
        for statement, rows in self._unwritten.items():
            await connection.execute(statement, rows)
        self._unwritten.clear()

    def _rate(self, match: Sequence[Row], season: int) -> None:
        before = [self.skills.get((row.scope_id, season, row.user_id), Skill()) for row in match]
        after = after_match(before, [row.place for row in match])
        for row, old, new in zip(match, before, after, strict=True):
            self.skills[row.scope_id, season, row.user_id] = new
            self._unwritten[_SET_SKILL].append(
                {"scope_id": row.scope_id, "season": season, "user_id": row.user_id} | new._asdict()
            )
            self._unwritten[_NOTE_CHANGE].append(
                {"match_id": row.match_id, "seat": row.seat, "season": season}
                | {"mu_before": old.mu, "mu_after": new.mu, "matches": new.matches}
            )
