"""Queries on tournaments, their entrants and their pairings."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.incoming.sight import Sight
from bot.features.tournaments.models import Entrant, Plan, Stage, Tournament
from bot.features.tournaments.pairing.pairings import Pairing
from bot.storage.database import Database, Row
from bot.storage.from_row import from_row
from bot.storage.schema import matches, ratings, tournaments
from bot.storage.schema import tournament_entries as entries
from bot.storage.schema import tournament_pairings as pairings
from bot.storage.statements import upsert
from bot.storage.totals import ALL_SEASONS

_PAIRING = [name.replace("winner", "won_seed") for name in Pairing._fields]
_PAIR = upsert(pairings, replace=[*_PAIRING[2:], "called"])
_IS_OPEN = tournaments.c.stage.in_([Stage.SIGN_UP, Stage.RUNNING])


class Listed(NamedTuple):
    """A tournament without its field."""

    id: int
    plan: Plan
    since: float


class TournamentStore:
    """Each write is one transaction, and none but `create` and `enter` writes a person's id."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self, tournament_id: int) -> Tournament | None:
        read = self._database.rows
        heads = await read(tournaments.select().filter_by(id=tournament_id))
        # Before the entrants, so that every seed that is paired has one.
        its = {"tournament_id": tournament_id}
        paired = await read(pairings.select().filter_by(**its).order_by("round", "board"))
        entered = await read(entries.select().filter_by(**its).order_by("number"))
        if not heads:
            return None
        return from_row(
            Tournament,
            heads[0],
            plan=from_row(Plan, heads[0]),
            entrants=tuple(from_row(Entrant, row) for row in entered),
            pairings=tuple(from_row(Pairing, row, winner=row.won_seed) for row in paired),
        )

    async def unsettled(self) -> list[Listed]:
        return await self._listed(self._own_unsettled())

    async def with_events(self) -> list[Listed]:
        """Those of this process that have a Discord event, or may be owed one."""
        is_timed = _IS_OPEN & tournaments.c.starts_at.is_not(None)
        own = tournaments.select().where(self._database.owns(tournaments.c.guild_id))
        return await self._listed(own.where(is_timed | (tournaments.c.event_id > 0)))

    async def is_unsettled(self, tournament_id: int) -> bool:
        return bool(await self._listed(self._own_unsettled().filter_by(id=tournament_id)))

    async def open_in(self, guild_id: int) -> list[Listed]:
        return await self._listed(tournaments.select().filter_by(guild_id=guild_id).where(_IS_OPEN))

    async def open_in_sight(self, sight: Sight) -> list[Listed]:
        """The soonest first, and last those that start on a tap."""
        soonest = tournaments.c.starts_at.nulls_last(), tournaments.c.id
        return await _in_sight(sight, tournaments.select().where(_IS_OPEN).order_by(*soonest))

    async def entered_by(self, user_id: int) -> list[Listed]:
        theirs = tournaments.c.id.in_(sa.select(entries.c.tournament_id).filter_by(user_id=user_id))
        return await self._listed(self._own_unsettled().where(theirs))

    async def finished(self, sight: Sight, offset: int, limit: int) -> list[Listed]:
        """The newest first."""
        done = tournaments.select().filter_by(stage=Stage.FINISHED)
        newest = done.order_by(tournaments.c.since.desc(), tournaments.c.id.desc())
        return await _in_sight(sight, newest.offset(offset).limit(limit))

    async def titles(self, sight: Sight, user_id: int) -> list[Listed]:
        """The tournaments that a person is the champion of, the newest first."""
        won = sa.select(entries.c.tournament_id).filter_by(user_id=user_id, has_title=True)
        theirs = tournaments.select().where(tournaments.c.id.in_(won))
        return await _in_sight(sight, theirs.order_by(tournaments.c.since.desc()))

    async def skills(self, tournament: Tournament) -> dict[int | None, float]:
        """Of all time, for the entrants who have one."""
        rows = await self._database.rows(
            sa.select(ratings.c.user_id, ratings.c.mu)
            .filter_by(scope_id=tournament.plan.guild_id, season=ALL_SEASONS)
            .where(ratings.c.user_id.in_([each.user_id or 0 for each in tournament.entrants]))
        )
        return {row.user_id: row.mu for row in rows}

    async def matches_of(
        self, tournament: Tournament, paired: Iterable[Pairing] = ()
    ) -> dict[Pairing, int]:
        """The ids of the matches that have been started for these pairings, or the undecided."""
        by_source = {tournament.source(each): each for each in paired or tournament.undecided}
        rows = await self._database.rows(
            sa.select(matches.c.source, matches.c.id).where(matches.c.source.in_(by_source))
        )
        return dict(sorted((by_source[source], match_id) for source, match_id in rows))

    async def create(self, plan: Plan, now: float) -> int:
        row = plan._asdict() | {"stage": Stage.SIGN_UP, "since": now}
        (created,) = await self._database.write(
            tournaments.insert().returning(tournaments.c.id), row
        )
        return int(created.id)

    async def enter(self, tournament_id: int, entrants: Iterable[Entrant]) -> None:
        rows = [each._asdict() | {"tournament_id": tournament_id} for each in entrants]
        async with self._database.transaction() as connection:
            if rows:
                await connection.execute(entries.insert(), rows)

    async def strike(self, tournament_id: int, entrants: Iterable[Entrant]) -> None:
        """During sign-up: as if they had never entered. Whoever was removed stays so."""
        gone = entries.c.number.in_([each.number for each in entrants if each.is_present])
        await self._database.write(
            entries.delete().filter_by(tournament_id=tournament_id).where(gone)
        )

    async def record(
        self,
        tournament_id: int,
        entrants: Sequence[Entrant] = (),
        paired: Sequence[Pairing] = (),
        **changes: object,
    ) -> None:
        """These entrants and pairings as they are now, and any of the tournament's own columns."""
        async with self._database.transaction() as connection:
            await _record(connection, tournament_id, entrants, paired, changes)

    async def note_told(self, tournament: Tournament, *, reminded: bool) -> None:
        """Unless its start has been moved again since it was read."""
        unmoved = tournaments.update().filter_by(id=tournament.id, moves=tournament.moves)
        await self._database.write(unmoved.values(moves_told=tournament.moves, reminded=reminded))

    async def close(
        self,
        tournament_id: int,
        stage: Stage,
        now: float,
        placed: Sequence[Entrant],
        sequel: Plan | None,
    ) -> None:
        """Next week's is made in the same transaction, so that there is exactly one."""
        async with self._database.transaction() as connection:
            await _record(connection, tournament_id, placed, (), {"stage": stage, "since": now})
            forgotten = entries.delete().where(entries.c.number < 0)
            await connection.execute(forgotten.filter_by(tournament_id=tournament_id))
            if sequel:
                # Copied in the database, as its organiser may have been forgotten since.
                organiser = sa.select(tournaments.c.organiser_id).filter_by(id=tournament_id)
                row = sequel._asdict() | {"organiser_id": organiser.scalar_subquery()}
                await connection.execute(
                    tournaments.insert().values(**row, stage=Stage.SIGN_UP, since=now)
                )

    def _own_unsettled(self) -> sa.Select[*tuple[Any, ...]]:
        is_own = self._database.owns(tournaments.c.guild_id)
        return tournaments.select().where(~tournaments.c.settled, is_own)

    async def _listed(self, query: sa.Executable) -> list[Listed]:
        return list(map(_listed, await self._database.rows(query)))


async def _in_sight(sight: Sight, query: sa.Select[*tuple[Any, ...]]) -> list[Listed]:
    entered = sa.select(entries.c.tournament_id).filter_by(user_id=sight.user_id)
    is_own = tournaments.c.id.in_(entered) | (tournaments.c.organiser_id == sight.user_id)
    here = query.where(tournaments.c.guild_id == sight.scope_id)
    return list(map(_listed, await sight.sift(here, tournaments.c.channel_id, is_own)))


def _listed(row: Row) -> Listed:
    return Listed(row.id, from_row(Plan, row), row.since)


async def _record(
    connection: AsyncConnection,
    tournament_id: int,
    entrants: Sequence[Entrant],
    paired: Sequence[Pairing],
    changes: dict[str, object],
) -> None:
    if changes:
        await connection.execute(tournaments.update().filter_by(id=tournament_id), changes)
    if entrants:
        which = {"tournament_id": tournament_id, "number": sa.bindparam("entrant")}
        changing = ("seed", "attendance", "place", "has_title")
        await connection.execute(
            entries.update().filter_by(**which),
            [{"entrant": e.number} | {key: getattr(e, key) for key in changing} for e in entrants],
        )
    if paired:
        fixed = {"tournament_id": tournament_id, "called": False}
        await connection.execute(
            _PAIR, [fixed | dict(zip(_PAIRING, each, strict=True)) for each in paired]
        )
