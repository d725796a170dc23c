"""Writes a finished match's result, and the running totals that follow from results."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from itertools import groupby
from typing import cast
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database, Row
from bot.storage.models import Result, TableInfo
from bot.storage.rating import Skill, after_match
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
from bot.storage.statements import upsert

PEOPLE_BOARD = "people"
# For a match with a hint, which no leaderboard shows.
NO_BOARD = "none"
ALL_SEASONS = 0
WHOLE_SEASON = ""

WITH_SEATS = results.join(
    seats, (seats.c.match_id == results.c.match_id) & (seats.c.seat == results.c.seat)
)
WITH_NAMES = sa.select(results, seats.c.name).select_from(WITH_SEATS)
IS_EXCLUDED = sa.exists().where(
    exclusions.c.guild_id == results.c.scope_id, exclusions.c.user_id == results.c.user_id
)

# For so long, whoever one meets for the first time may be a forgotten rival who has come back.
_FORMER_SECONDS = 30 * 86_400

_REBUILT_AT_ONCE = 1000
_WRITTEN_AT_ONCE = 5000


def counts() -> sa.ColumnElement[bool]:
    """Whether a seat's result goes into the totals."""
    return ~results.c.voided & ~IS_EXCLUDED


def _of_server(setting: str, default: object) -> sa.ColumnElement[object]:
    chosen = sa.select(servers.c[setting]).where(servers.c.guild_id == sa.bindparam("guild"))
    return sa.func.coalesce(chosen.scalar_subquery(), default)


_RECORD = results.insert().values(
    season=_of_server("season", 1), time_zone=_of_server("time_zone", "UTC")
)
_OF_MATCH = WITH_NAMES.where(results.c.match_id == sa.bindparam("match"), counts()).order_by(
    results.c.seat
)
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


def month_of(timestamp: float, zone: str = "UTC") -> str:
    return datetime.fromtimestamp(timestamp, ZoneInfo(zone)).strftime("%Y-%m")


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
    rows = (await connection.execute(_OF_MATCH, {"match": info.id})).all()
    totals = Totals()
    if result.rated and rows:
        known = players | {"seasons": [ALL_SEASONS, rows[0].season]}
        for row in await connection.execute(_SKILLS, known):
            totals.skills[row[:3]] = Skill(*row[3:])
        for row in await connection.execute(_LEADS, known):
            totals.leads[row[:4]] = row.points
    totals.count(rows)
    totals.rate(rows)
    await totals.write(connection)


async def rebuild(database: Database) -> int:
    """Recompute all standings and ratings from the results. Returns how many matches count."""
    count, totals = 0, Totals()
    first_id = sa.func.min(results.c.id).over(partition_by=results.c.match_id)
    async with database.transaction(is_long=True) as connection:
        for table in (standings, ratings, leads, rating_changes):
            await connection.execute(table.delete())
        rows = await connection.execute(
            WITH_NAMES.where(counts()).order_by(first_id, results.c.seat)
        )
        for count, (_, match) in enumerate(groupby(rows, key=lambda row: row.match_id), 1):
            totals.count(seated := list(match))
            totals.rate(seated)
            if count % _REBUILT_AT_ONCE == 0:
                await totals.write(connection)
        await totals.write(connection)
    return count


class Totals:
    """What matches add to the standings and ratings, gathered to be written in few round trips."""

    def __init__(self) -> None:
        # By scope, season and person. Whoever is missing has never been rated.
        self.skills: dict[tuple[int, ...], Skill] = {}
        self._rerated: set[tuple[int, ...]] = set()
        # By scope, season, person and rival.
        self.leads: dict[tuple[int, ...], float] = {}
        self._met: dict[tuple[int, ...], float] = {}
        self._gains: list[tuple[object, ...]] = []
        self._changes: list[tuple[object, ...]] = []

    def count(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if row.user_id is not None and row.user_id > 0:
                gain = row.user_id, row.name, 1, int(row.won), row.points
                for period in (
                    (ALL_SEASONS, WHOLE_SEASON),
                    (row.season, WHOLE_SEASON),
                    (ALL_SEASONS, month_of(row.finished_at, row.time_zone)),
                ):
                    self._gains.append((row.scope_id, row.board, *period, *gain))

    def rate(self, match: Sequence[Row]) -> None:
        """`match` has the seats that count. An exclusion can leave fewer than two."""
        if len(match) < 2 or not match[0].rated:
            return
        for season in (ALL_SEASONS, match[0].season):
            keys = [(row.scope_id, season, row.user_id) for row in match]
            before = [self.skills.get(key, Skill()) for key in keys]
            lead = partial(self._lead, season, match)
            after = after_match(before, [row.place for row in match], match[0].length, lead)
            for at, (key, row, old, new) in enumerate(zip(keys, match, before, after, strict=True)):
                self.skills[key] = skill = new.skill
                for rival, gain in new.gains.items():
                    pair = (*key, match[rival].user_id)
                    self.leads[pair], self._met[pair] = lead(at, rival) + gain, row.finished_at
                change = old.mu, skill.mu, skill.matches, new.weight
                self._changes.append((row.match_id, row.seat, season, *change))
            self._rerated.update(keys)

    def _lead(self, season: int, match: Sequence[Row], at: int, rival: int) -> float:
        row = match[at]
        pair = row.scope_id, season, row.user_id, match[rival].user_id
        return self.leads.get(pair, row.former_lead)

    def take(self) -> dict[sa.Table, list[tuple[object, ...]]]:
        """What was gathered since the last call. Each row is in the order of its columns."""
        made: dict[sa.Table, list[tuple[object, ...]]] = {
            standings: self._gains,
            ratings: [(*key, *self.skills[key]) for key in self._rerated],
            leads: [(*pair, self.leads[pair], at) for pair, at in self._met.items()],
            rating_changes: self._changes,
        }
        self._rerated, self._met, self._gains, self._changes = set(), {}, [], []
        return made

    async def write(self, connection: AsyncConnection) -> None:
        made = self.take()
        for statement in (_ADD_STANDING, _SET_SKILL, _SET_LEAD, _NOTE_CHANGE):
            names, rows = statement.table.c.keys(), made[cast(sa.Table, statement.table)]
            for at in range(0, len(rows), _WRITTEN_AT_ONCE):
                batch = rows[at : at + _WRITTEN_AT_ONCE]
                await connection.execute(
                    statement, [dict(zip(names, row, strict=True)) for row in batch]
                )
