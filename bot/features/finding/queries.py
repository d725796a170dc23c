"""Who is waiting for an opponent, which lobbies have room, and when a role was last pinged."""

from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from bot.storage.database import Database, Row
from bot.storage.models import Pace, Seat, Status, Venue
from bot.storage.rating import Skill
from bot.storage.schema import IS_OPEN, matches, ratings, removed_players, seats, servers, waits
from bot.storage.statements import upsert

_SOURCE = "find:"


class Wait(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    user_id: int
    name: str
    # None for any.
    pace: Pace | None
    until: float

    @property
    def person(self) -> Seat:
        return Seat(self.user_id, self.name)

    @property
    def venue(self) -> Venue:
        return Venue(self.guild_id, self.channel_id)

    @property
    def source(self) -> str:
        return f"{_SOURCE}{self.id}"


def _plays_live(user_id: sa.ColumnElement[int]) -> sa.Exists:
    """At a match with a short clock. Practice has none, and a guest's may stop for two weeks."""
    own, other = seats.alias(), seats.alias()
    has_company = sa.exists().where(
        other.c.match_id == matches.c.id, other.c.user_id != own.c.user_id
    )
    return sa.exists().where(
        own.c.user_id == user_id,
        own.c.match_id == matches.c.id,
        ~own.c.away,
        matches.c.status == Status.PLAYING,
        matches.c.pace != Pace.SLOW,
        ~(matches.c.by_token & matches.c.alerted & ~matches.c.told),
        matches.c.source.is_not(None) | has_company,
    )


_ALL = sa.select(*waits.c[Wait._fields]).order_by(waits.c.id)
# Derived, so that a crash just after a match's start cannot leave its players waiting.
_IS_SPENT = (
    (waits.c.until <= sa.bindparam("now"))
    | _plays_live(waits.c.user_id)
    | sa.exists().where(matches.c.source == _SOURCE + sa.cast(waits.c.id, sa.Text))
)
_WAITING = _ALL.where(waits.c.guild_id == sa.bindparam("guild"), ~_IS_SPENT)
_ONE = _ALL.add_columns(_IS_SPENT).where(waits.c.id == sa.bindparam("wait"))
_PLAYS_LIVE = sa.select(_plays_live(sa.bindparam("user", type_=seats.c.user_id.type)))
_LOBBIES = (
    sa.select(matches.c.id)
    .where(IS_OPEN, matches.c.scope_id == sa.bindparam("guild"), matches.c.status == Status.LOBBY)
    .where(
        *(
            ~sa.exists().where(
                each.c.match_id == matches.c.id, each.c.user_id == sa.bindparam("user")
            )
            for each in (seats, removed_players)
        )
    )
    .order_by(matches.c.since.desc())
)


class FindQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def waiting(self, guild_id: int, now: float) -> list[Wait]:
        """The longest waiting first."""
        return await self._waits(_WAITING, guild=guild_id, now=now)

    async def owned(self) -> list[Wait]:
        return await self._waits(_ALL.where(self._database.owns(waits.c.guild_id)))

    async def get(self, wait_id: int, now: float) -> tuple[Wait | None, bool]:
        """And whether it is spent."""
        rows = await self._database.rows(_ONE, {"wait": wait_id, "now": now})
        return (_wait(rows[0]), bool(rows[0][-1])) if rows else (None, True)

    async def add(self, wait: Wait, now: float) -> Wait:
        """One that the person still has in this server is renewed, and so keeps its messages."""
        row = {name: value for name, value in wait._asdict().items() if name != "id"}
        spent = waits.delete().filter_by(guild_id=wait.guild_id, user_id=wait.user_id)
        renewing = insert(waits).on_conflict_do_update(
            index_elements=["guild_id", "user_id"], set_=row
        )
        async with self._database.transaction() as connection:
            await connection.execute(spent.where(_IS_SPENT), {"now": now})
            added = await connection.execute(renewing.values(row).returning(waits.c.id))
            return wait._replace(id=added.scalar_one())

    async def remove(self, wait: Wait) -> None:
        await self._database.write(waits.delete().filter_by(id=wait.id))

    async def remove_of(self, user_id: int, guild_id: int | None) -> None:
        """With no server, in all that this process runs."""
        here = waits.c.guild_id == guild_id if guild_id else self._database.owns(waits.c.guild_id)
        await self._database.write(waits.delete().filter_by(user_id=user_id).where(here))

    async def plays_live(self, user_id: int) -> bool:
        return bool((await self._database.rows(_PLAYS_LIVE, {"user": user_id}))[0][0])

    async def strengths(self, guild_id: int, season: int, user_ids: list[int]) -> dict[int, float]:
        rated = sa.select(ratings.c.user_id, ratings.c.mu).where(ratings.c.user_id.in_(user_ids))
        rows = await self._database.rows(rated.filter_by(scope_id=guild_id, season=season))
        return dict.fromkeys(user_ids, Skill().mu) | {row.user_id: row.mu for row in rows}

    async def lobbies(self, guild_id: int, user_id: int) -> list[int]:
        """Those that the person is not in and was not removed from, the liveliest first."""
        rows = await self._database.rows(_LOBBIES, {"guild": guild_id, "user": user_id})
        return [match_id for (match_id,) in rows]

    async def choose_role(self, guild_id: int, role_id: int | None) -> None:
        chosen = {"guild_id": guild_id, "ping_role_id": role_id}
        await self._database.write(upsert(servers, replace=["ping_role_id"]), chosen)

    async def claim_ping(self, guild_id: int, now: float, rest_seconds: float) -> bool:
        """True for only one of any number of taps."""
        rested = servers.update().where(servers.c.pinged_at <= now - rest_seconds)
        claim = rested.filter_by(guild_id=guild_id).values(pinged_at=now)
        return bool(await self._database.write(claim.returning(servers.c.guild_id)))

    async def _waits(self, query: sa.Executable, **parameters: float) -> list[Wait]:
        return [_wait(row) for row in await self._database.rows(query, parameters)]


def _wait(row: Row) -> Wait:
    return Wait(*row[: len(Wait._fields)])._replace(pace=row.pace and Pace(row.pace))
