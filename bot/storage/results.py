"""Writes a finished match's result, and the running totals that follow from results."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database, Row
from bot.storage.models import Result, TableInfo
from bot.storage.rating import Skill
from bot.storage.schema import (
    exclusions,
    leads,
    rating_changes,
    ratings,
    results,
    seats,
    servers,
    standings,
)
from bot.storage.statements import for_each, upsert
from bot.storage.totals import ALL_SEASONS, TABLES, Played, Totals

PEOPLE_BOARD = "people"
# For a match with a hint, which no leaderboard shows.
NO_BOARD = "none"

WITH_SEATS = results.join(
    seats, (seats.c.match_id == results.c.match_id) & (seats.c.seat == results.c.seat)
)
IS_EXCLUDED = sa.exists().where(
    exclusions.c.guild_id == results.c.scope_id, exclusions.c.user_id == results.c.user_id
)

# For so long, whoever one meets for the first time may be a forgotten rival who has come back.
_FORMER_SECONDS = 30 * 86_400

# The seats whose results go into the totals.
COUNTED = (
    sa.select(*(seats.c.name if key == "name" else results.c[key] for key in Played._fields))
    .select_from(WITH_SEATS)
    .where(~results.c.voided, ~IS_EXCLUDED)
)


def _of_server(setting: str, default: object) -> sa.ColumnElement[object]:
    chosen = sa.select(servers.c[setting]).where(servers.c.guild_id == sa.bindparam("guild"))
    return sa.func.coalesce(chosen.scalar_subquery(), default)


_RECORD = results.insert().values(
    season=_of_server("season", 1), time_zone=_of_server("time_zone", "UTC")
)
_OF_MATCH = COUNTED.where(results.c.match_id == sa.bindparam("match")).order_by(results.c.seat)
_ADD_STANDING = upsert(standings, replace=["name"], add=["matches", "wins", "points"])
_SKILLS = sa.select(*ratings.c["scope_id", "season", "user_id", *Skill._fields]).where(
    ratings.c.scope_id == sa.bindparam("scope"),
    ratings.c.season.in_(sa.bindparam("seasons")),
    ratings.c.user_id.in_(sa.bindparam("users")),
)
_LEADS = sa.select(leads).where(
    leads.c.scope_id == sa.bindparam("scope"),
    leads.c.season.in_(sa.bindparam("seasons")),
    leads.c.user_id.in_(sa.bindparam("users")),
    leads.c.rival_id.in_(sa.bindparam("users")),
)
_FORMER_LEADS = (
    sa.select(leads.c.user_id, sa.func.max(leads.c.points))
    .where(leads.c.scope_id == sa.bindparam("scope"), leads.c.season == ALL_SEASONS)
    .where(leads.c.user_id.in_(sa.bindparam("users")), leads.c.rival_id < 0)
    .where(leads.c.met_at > sa.bindparam("since"), leads.c.points > 0)
    .group_by(leads.c.user_id)
)
_SET_LEAD = upsert(leads, replace=["points", "met_at"])
_SET_SKILL = upsert(ratings, replace=Skill._fields)
_NOTE_CHANGE = rating_changes.insert()


async def record(connection: AsyncConnection, info: TableInfo, result: Result) -> None:
    """Part of the last move's transaction, so that a result counts once or not at all."""
    match = {
        "match_id": info.id,
        "scope_id": info.venue.scope_id,
        "guild": info.venue.scope_id,
        "board": result.board,
        "finished_at": info.since,
        "rated": result.rated,
        "length": result.length,
    }
    players = {"scope": info.venue.scope_id, "users": [seat.user_id for seat in info.people]}
    former: dict[int | None, float] = {}
    if result.rated:
        # Stored, as a recount could not tell who had been forgotten by then.
        asked = players | {"since": info.since - _FORMER_SECONDS}
        former = {row[0]: row[1] for row in await connection.execute(_FORMER_LEADS, asked)}
    await connection.execute(
        _RECORD,
        [
            match
            | {"seat": at, "user_id": seat.user_id, "former_lead": former.get(seat.user_id, 0.0)}
            | outcome._asdict()
            for at, (seat, outcome) in enumerate(zip(info.seats, result.seats, strict=True))
        ],
    )
    counted = await connection.execute(_OF_MATCH, {"match": info.id})
    seated, totals = list(map(Played._make, counted)), Totals()
    if result.rated and seated:
        known = players | {"seasons": [ALL_SEASONS, seated[0].season]}
        for row in await connection.execute(_SKILLS, known):
            totals.ladders[row[:2]].skills[row.user_id] = Skill(*row[3:])
        for row in await connection.execute(_LEADS, known):
            ladder = totals.ladders[row[:2]]
            ladder.leads[row.user_id][row.rival_id] = row.points
            ladder.met_at[row.user_id][row.rival_id] = row.met_at
    totals.count(seated)
    totals.rate(seated)
    await _add(connection, totals)


async def rebuild(database: Database) -> int:
    """Recompute all standings and ratings from the results. Returns how many matches count."""
    count, totals = 0, Totals()
    first_id = sa.func.min(results.c.id).over(partition_by=results.c.match_id)
    async with database.transaction(is_long=True) as connection:
        for table in (*TABLES, rating_changes):
            await connection.execute(table.delete())
        rows = await connection.execute(COUNTED.order_by(first_id, results.c.seat))
        for _, match in by_match(rows):
            totals.count(match)
            totals.rate(match)
            count += 1
        await _add(connection, totals)
    return count


def by_match(rows: Iterable[Row]) -> Iterator[tuple[int, list[Played]]]:
    for match_id, seated in groupby(map(Played._make, rows), attrgetter("match_id")):
        yield match_id, list(seated)


async def _add(connection: AsyncConnection, totals: Totals) -> None:
    await for_each(connection, _ADD_STANDING, totals.rows(standings))
    await for_each(connection, _SET_SKILL, totals.rows(ratings))
    await for_each(connection, _SET_LEAD, totals.rows(leads))
    await for_each(connection, _NOTE_CHANGE, totals.take_changes())
