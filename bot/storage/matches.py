"""Queries on matches, their seats and their logs."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import sqlalchemy as sa
from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.rules import Rules
from bot.storage import results, schema
from bot.storage.database import Database, Row
from bot.storage.errors import ConflictError, ElsewhereError, UnreadableMatchError
from bot.storage.group_commit import GroupCommit
from bot.storage.models import (
    GUEST,
    OWN_DM,
    Cause,
    Entry,
    Finish,
    Pace,
    Result,
    Seat,
    Shard,
    Stakes,
    Status,
    TableInfo,
    Venue,
    shared_entry,
)
from bot.storage.packed_log import pack, unpack
from bot.storage.rating import NOTICEABLE_WEIGHT, Rating, RatingChange
from bot.storage.schema import (
    IS_OPEN,
    OTHER_CLOCKS,
    heartbeat,
    holder,
    log,
    matches,
    packed_logs,
    rating_changes,
    removed_players,
    seats,
)

# The fields that any save may change. Reading one by its type finds a damaged row.
_CHANGING: dict[str, Callable[[Any], Any]] = {
    "status": Status,
    "pace": Pace,
    "stakes": Stakes,
    "finish": Finish,
    **dict.fromkeys(("turn_number", "revision", "joins"), int),
    **dict.fromkeys(("since", "opened_at", "host_idle"), float),
    **dict.fromkeys(("alerted", "reminded", "told", "has_table", "host_is_quiet"), bool),
    "is_last_deal": bool,
}

# What every move or tap runs is built once: building a statement costs more than running it.
_THIS_MATCH = matches.c.id == sa.bindparam("match")
_CREATE = matches.insert().returning(matches.c.id)
_UPDATE = matches.update().where(_THIS_MATCH)
_SAVE = _UPDATE.where(matches.c.revision == sa.bindparam("revision_read"))
_REVISIONS = (
    sa.select(matches.c.id, matches.c.revision)
    .where(matches.c.id.in_(sa.bindparam("matches", expanding=True)))
    .with_for_update()
)
_UNSEAT = seats.delete().where(seats.c.match_id == sa.bindparam("match"))
_SEAT = seats.insert()
_END_REMOVALS = removed_players.delete().where(removed_players.c.match_id == sa.bindparam("match"))
_APPEND = log.insert()
_LOAD = sa.select(matches.outerjoin(seats)).where(_THIS_MATCH).order_by(seats.c.seat)
_LOG = (
    sa.select(log.c.text, log.c.cause)
    .where(log.c.match_id == sa.bindparam("match"))
    .order_by(log.c.sequence)
)
_PACKED = sa.select(packed_logs.c.entries).where(packed_logs.c.match_id == sa.bindparam("match"))
_PACK = packed_logs.insert()
_DROP_ROWS = log.delete().where(log.c.match_id == sa.bindparam("match"))
_SCOPE = sa.select(matches.c.scope_id).where(_THIS_MATCH)
_OPEN_IDS = sa.select(matches.c.id).where(IS_OPEN)
_OPEN_IN = _OPEN_IDS.where(matches.c.scope_id == sa.bindparam("scope"))
_OPEN_FOR = (
    _OPEN_IDS.join(seats).where(seats.c.user_id == sa.bindparam("user")).order_by(matches.c.id)
)
_PRESENT_AT = _OPEN_FOR.where(~seats.c.away)
_RATING_CHANGES = sa.select(
    *rating_changes.c["seat", "mu_before", "mu_after", "matches", "weight"]
).where(
    rating_changes.c.match_id == sa.bindparam("match"),
    *(rating_changes.c[key] == schema.results.c[key] for key in ("match_id", "seat", "season")),
)


class Change(NamedTuple):
    """What one transaction writes. `entries` join the log from number `first_sequence` on."""

    info: TableInfo
    wait: float | None
    seats_changed: bool
    first_sequence: int
    entries: tuple[Entry, ...]
    result: Result | None = None


class OpenMatch(NamedTuple):
    id: int
    channel_id: int
    has_table: bool
    wake_at: float = 0.0


class MatchStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._saves = GroupCommit(self._save_all)
        self._shown: dict[int, int] = {}
        self._is_own = database.owns(matches.c.scope_id)
        self._scopes: LRUCache[int, int] = LRUCache(maxsize=100_000)
        self._beat = heartbeat.update().values(at=sa.bindparam("now"))
        self._last_beat = sa.select(heartbeat.c.at)
        if shards := database.shards:
            own = holder.c.shard.between(shards.first, shards.last)
            self._beat = holder.update().where(own).values(alive_at=sa.bindparam("now"))
            self._last_beat = sa.select(sa.func.min(holder.c.alive_at)).where(own)

    async def scope_elsewhere(self, match_id: int) -> int | None:
        """The match's scope, if that belongs to another process."""
        if (shards := self._database.shards) is None:
            return None
        if match_id not in self._scopes:
            if not (rows := await self._database.rows(_SCOPE, {"match": match_id})):
                return None
            self._scopes[match_id] = rows[0].scope_id
        scope_id = self._scopes[match_id]
        return None if shards.home_of(scope_id) in shards.numbers else scope_id

    async def require_own(self, match_id: int) -> None:
        if (scope_id := await self.scope_elsewhere(match_id)) is not None:
            raise ElsewhereError(scope_id)

    async def create(self, change: Change) -> TableInfo:
        async with self._database.transaction() as connection:
            values = _columns(change) | _fixed_columns(change.info)
            info = replace(change.info, id=(await connection.execute(_CREATE, values)).scalar_one())
            await _write_details(connection, [change._replace(info=info)])
        return info

    async def save(self, change: Change) -> None:
        """Raises ConflictError unless the stored revision is the one before this change's."""
        await self._saves.commit(change)

    async def _save_all(self, changes: Sequence[Change]) -> None:
        read = [(each.info.id, each.info.revision - 1) for each in changes]
        rows = [
            _columns(change) | {"match": match_id, "revision_read": revision}
            for change, (match_id, revision) in zip(changes, read, strict=True)
        ]
        async with self._database.transaction() as connection:
            if len(rows) == 1 or connection.dialect.supports_sane_multi_rowcount:
                is_current = (await connection.execute(_SAVE, rows)).rowcount == len(rows)
            else:
                # asyncpg does not count the rows of several updates.
                stored = await connection.execute(_REVISIONS, {"matches": list(dict(read))})
                is_current = sorted(map(tuple, stored)) == sorted(read)
                await connection.execute(_SAVE, rows)
            if not is_current:
                raise ConflictError(f"match {changes[0].info.id} changed after it was read")
            await _write_details(connection, changes)

    async def load(self, match_id: int) -> tuple[TableInfo, tuple[Entry, ...]] | None:
        rows = await self._database.rows(_LOAD, {"match": match_id})
        if not rows:
            return None
        # In this order, as another process may pack the log between the two.
        entries = await self._database.rows(_LOG, {"match": match_id})
        packed = () if entries else await self._database.rows(_PACKED, {"match": match_id})
        try:
            if packed:
                return _info(rows), unpack(packed[0].entries)
            return _info(rows), tuple(shared_entry(text, Cause(cause)) for text, cause in entries)
        except (TypeError, ValueError):
            raise UnreadableMatchError(f"match {match_id} has a malformed row") from None

    async def set_aside(self, match_id: int) -> None:
        """Free an unreadable match's channel. Its rows stay, for whoever wants to mend them."""
        await self._database.write(
            _UPDATE.where(IS_OPEN), {"match": match_id, "status": Status.UNREADABLE, "wait": None}
        )

    async def open_matches(self) -> list[OpenMatch]:
        wake_at = sa.func.coalesce(matches.c.since + matches.c.wait, 0)
        rows = await self._database.rows(
            _OPEN_IDS.add_columns(*matches.c["channel_id", "has_table"], wake_at).where(
                self._is_own
            )
        )
        return [OpenMatch(*row) for row in rows]

    async def open_in(self, scope_id: int) -> list[int]:
        return await self._ids(_OPEN_IN, scope=scope_id)

    async def open_for(self, user_id: int, *, even_if_away: bool = True) -> list[int]:
        return await self._ids(_OPEN_FOR if even_if_away else _PRESENT_AT, user=user_id)

    async def owned_open_for(self, user_id: int) -> list[int]:
        """Those of the person's matches that this process runs."""
        return await self._ids(_OPEN_FOR.where(self._is_own), user=user_id)

    async def rating_changes(self, match_id: int) -> dict[int, RatingChange]:
        """By seat, in the season in which the match was played. Empty for an unrated match."""
        rows = await self._database.rows(_RATING_CHANGES, {"match": match_id})
        changes = {}
        for seat, before, after, played, weight in rows:
            rating = Rating.of(after, played)
            change = rating.value - Rating.of(before, played).value
            changes[seat] = RatingChange(rating, change, weight < NOTICEABLE_WEIGHT)
        return changes

    def note_shown(self, match_id: int, revision: int) -> None:
        """Kept in memory until the next heartbeat: losing it costs only a needless edit."""
        self._shown[match_id] = revision

    async def unshown(self) -> list[int]:
        """The matches whose messages may lag, the soonest due first.

        Showing one puts its clock back, so a bot that keeps crashing still gets round to all.
        """
        rows = await self._database.rows(
            sa.select(matches.c.id, matches.c.revision)
            .where(matches.c.shown_revision < matches.c.revision)
            .where(matches.c.status != Status.UNREADABLE, self._is_own)
            .order_by(matches.c.since + sa.func.coalesce(matches.c.wait, 0))
        )
        return [match_id for match_id, revision in rows if self._shown.get(match_id) != revision]

    async def last_alive(self) -> float:
        # A damaged SQLite row may hold text here, which is greater than any number.
        last_turn = sa.select(sa.func.max(matches.c.since)).where(IS_OPEN, matches.c.since < 1e18)
        ((beat, turn),) = await self._database.rows(
            self._last_beat.add_columns(last_turn.where(self._is_own).scalar_subquery())
        )
        return float(max(beat, turn or 0))

    async def heartbeat(self, now: float) -> None:
        shown, self._shown = self._shown, {}
        async with self._database.transaction() as connection:
            await connection.execute(self._beat, {"now": now})
            if shown:
                rows = [{"match": match, "shown_revision": at} for match, at in shown.items()]
                await connection.execute(_UPDATE, rows)

    async def credit_downtime(
        self, start: float, now: float, reshow: set[Pace], shard: Shard | None = None
    ) -> None:
        """Give running clocks back the time since `start`, and date the `reshow` messages."""

        def credited(since: sa.ColumnElement[float]) -> sa.ColumnElement[float]:
            later = sa.case(
                (since <= start, since + (now - start)), (since < now, now), else_=since
            )
            return later if now > start else since

        dated = sa.case((matches.c.pace.in_(reshow), 1), else_=0)
        paused = matches.update().where(IS_OPEN, self._is_own)
        others = [
            (table, table.update().where(runs, self._database.owns(guild_id)), guild_id)
            for table, guild_id, runs in OTHER_CLOCKS
        ]
        if shard:
            number = _shard_of(matches.c.scope_id, shard)
            paused = paused.where(~matches.c.in_dm, matches.c.by_token | (number == shard.number))
        async with self._database.transaction() as connection:
            await connection.execute(
                paused.values(since=credited(matches.c.since), revision=matches.c.revision + dated)
            )
            for table, running, guild_id in others:
                on_shard = _shard_of(guild_id, shard) == shard.number if shard else sa.true()
                await connection.execute(
                    running.where(on_shard).values(since=credited(table.c.since))
                )
            await connection.execute(self._beat, {"now": now})

    async def _ids(self, query: sa.Executable, **parameters: object) -> list[int]:
        return [match_id for (match_id,) in await self._database.rows(query, parameters)]


def _fixed_columns(info: TableInfo) -> dict[str, object]:
    return {
        "scope_id": info.venue.scope_id,
        "channel_id": info.venue.channel_id,
        "in_dm": info.venue.delivery == OWN_DM,
        "by_token": info.venue.delivery == GUEST,
        "source": info.source,
        "in_contest": info.in_contest,
    }


def _shard_of(guild_id: sa.ColumnElement[int], shard: Shard) -> sa.ColumnElement[int]:
    return guild_id.bitwise_rshift(sa.literal_column("22")) % shard.total


def _columns(change: Change) -> dict[str, object]:
    info = change.info
    kept = {name: getattr(info, name) for name in _CHANGING}
    return kept | {"rules": json.dumps(info.rules.to_json()), "wait": change.wait}


async def _write_details(connection: AsyncConnection, changes: Sequence[Change]) -> None:
    entries = [
        {"match_id": change.info.id, "sequence": at, **entry._asdict()}
        for change in changes
        for at, entry in enumerate(change.entries, change.first_sequence)
    ]
    if entries:
        await connection.execute(_APPEND, entries)
    for change in changes:
        info = change.info
        if change.seats_changed:
            await connection.execute(_UNSEAT, {"match": info.id})
            if seated := list(enumerate(info.seats)):
                rows = [{"match_id": info.id, "seat": at, **asdict(seat)} for at, seat in seated]
                await connection.execute(_SEAT, rows)
        if change.first_sequence == 0 and info.status is not Status.LOBBY:
            await connection.execute(_END_REMOVALS, {"match": info.id})
        if change.result:
            await results.record(connection, info, change.result)
        if not info.status.is_open:
            await _pack_log(connection, info.id)


async def _pack_log(connection: AsyncConnection, match_id: int) -> None:
    rows = (await connection.execute(_LOG, {"match": match_id})).all()
    if rows and (packed := pack([(text, cause) for text, cause in rows])):
        await connection.execute(_PACK, {"match_id": match_id, "entries": packed})
        await connection.execute(_DROP_ROWS, {"match": match_id})


def _info(rows: Sequence[Row]) -> TableInfo:
    head = rows[0]
    return TableInfo(
        id=head.id,
        venue=Venue.stored(
            head.scope_id, head.channel_id, by_token=head.by_token, in_dm=head.in_dm
        ),
        rules=Rules.from_json(json.loads(head.rules)),
        seats=tuple(_seat(row) for row in rows if row.seat is not None),
        source=head.source,
        in_contest=head.in_contest,
        is_rated_unplayed=head.is_rated_unplayed,
        **{name: kind(getattr(head, name)) for name, kind in _CHANGING.items()},
    )


def _seat(row: Row) -> Seat:
    return Seat(
        user_id=row.user_id,
        name=str(row.name),
        level=row.level,
        away=row.away,
        missed_turns=int(row.missed_turns),
        wants_stop=row.wants_stop,
        left_as=int(row.left_as),
        resigned=row.resigned,
        auto_draw=row.auto_draw,
    )
