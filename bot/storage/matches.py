"""Queries on matches, their seats and their logs."""

import json
import sqlite3
from dataclasses import astuple, replace
from typing import NamedTuple

import aiosqlite

from bot.engine.rules import Rules
from bot.storage import results
from bot.storage.database import Database
from bot.storage.errors import ConflictError, UnreadableMatchError
from bot.storage.models import Cause, Entry, Pace, Result, Seat, Status, TableInfo, Venue
from bot.storage.rating import Rating, RatingChange

_OPEN = "status IN ('lobby', 'playing')"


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
    wake_at: float


class MatchStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._shown: dict[int, int] = {}

    async def create(self, change: Change) -> TableInfo:
        async with self._database.transaction() as connection:
            (row,) = await connection.execute_fetchall(
                """INSERT INTO matches (scope_id, in_dm, channel_id, status, rules, pace,
                       turn_number, since, wait, alerted, revision)
                   VALUES (:scope_id, :in_dm, :channel_id, :status, :rules, :pace,
                       :turn_number, :since, :wait, :alerted, :revision) RETURNING id""",
                _columns(change),
            )
            info = replace(change.info, id=row["id"])
            await _write_details(connection, change._replace(info=info))
        return info

    async def save(self, change: Change) -> None:
        """Raises ConflictError unless the stored revision is the one before this change's."""
        async with self._database.transaction() as connection:
            updated = await connection.execute(
                """UPDATE matches SET status = :status, rules = :rules, pace = :pace,
                       turn_number = :turn_number, since = :since, wait = :wait,
                       alerted = :alerted, revision = :revision
                   WHERE id = :id AND revision = :revision - 1""",
                _columns(change),
            )
            if updated.rowcount != 1:
                raise ConflictError(f"match {change.info.id} changed after it was read")
            await _write_details(connection, change)

    async def load(self, match_id: int) -> tuple[TableInfo, tuple[Entry, ...]] | None:
        rows = await self._database.rows(
            """SELECT * FROM matches LEFT JOIN seats ON match_id = id
               WHERE id = ? ORDER BY seat""",
            [match_id],
        )
        if not rows:
            return None
        log = await self._database.rows(
            "SELECT text, cause FROM log WHERE match_id = ? ORDER BY sequence", [match_id]
        )
        try:
            return _info(rows), tuple(Entry(text, Cause(cause)) for text, cause in log)
        except (TypeError, ValueError):
            raise UnreadableMatchError(f"match {match_id} has a malformed row") from None

    async def set_aside(self, match_id: int) -> None:
        """Free an unreadable match's channel. Its rows stay, for whoever wants to mend them."""
        await self._database.write(
            f"UPDATE matches SET status = ?, wait = NULL WHERE id = ? AND {_OPEN}",
            [Status.UNREADABLE, match_id],
        )

    async def open_matches(self) -> list[OpenMatch]:
        rows = await self._database.rows(
            f"SELECT id, channel_id, coalesce(since + wait, 0) FROM matches WHERE {_OPEN}"
        )
        return [OpenMatch(*row) for row in rows]

    async def open_in(self, scope_id: int) -> list[int]:
        return await self._ids(f"SELECT id FROM matches WHERE scope_id = ? AND {_OPEN}", scope_id)

    async def open_for(self, user_id: int, *, even_if_away: bool = True) -> list[int]:
        return await self._ids(
            f"""SELECT id FROM seats JOIN matches ON id = match_id
                WHERE user_id = ? AND {_OPEN} AND (? OR NOT away) ORDER BY id""",
            user_id,
            even_if_away,
        )

    async def rating_changes(self, match_id: int) -> dict[int, RatingChange]:
        """By seat, in the season in which the match was played. Empty for an unrated match."""
        rows = await self._database.rows(
            """SELECT seat, mu_before, mu_after, matches
               FROM rating_changes JOIN results USING (match_id, seat, season)
               WHERE match_id = ?""",
            [match_id],
        )
        changes = {}
        for seat, before, after, matches in rows:
            rating = Rating.of(after, matches)
            changes[seat] = RatingChange(rating, rating.value - Rating.of(before, matches).value)
        return changes

    def note_shown(self, match_id: int, revision: int) -> None:
        """Kept in memory until the next heartbeat: losing it costs only a needless edit."""
        self._shown[match_id] = revision

    async def unshown(self) -> list[int]:
        """The matches whose messages may lag, the most recently played first."""
        rows = await self._database.rows(
            """SELECT id, revision FROM matches WHERE shown_revision < revision AND status != ?
               ORDER BY since DESC""",
            [Status.UNREADABLE],
        )
        return [match_id for match_id, revision in rows if self._shown.get(match_id) != revision]

    async def last_alive(self) -> float:
        (row,) = await self._database.rows(
            f"""SELECT max(at, (SELECT coalesce(max(since), 0) FROM matches
                                WHERE {_OPEN} AND typeof(since) = 'real')) FROM heartbeat"""
        )
        return float(row[0])

    async def heartbeat(self, now: float) -> None:
        shown, self._shown = self._shown, {}
        async with self._database.transaction() as connection:
            await connection.execute("UPDATE heartbeat SET at = ?", [now])
            await connection.executemany(
                "UPDATE matches SET shown_revision = ?2 WHERE id = ?1", shown.items()
            )

    async def credit_downtime(self, start: float, now: float, reshow: set[Pace]) -> None:
        """Give every running clock back the time since `start`, and date the `reshow` messages."""
        async with self._database.transaction() as connection:
            await connection.execute(
                f"""UPDATE matches SET since = since + max(0, :now - max(since, :start)),
                        revision = revision + (pace IN (SELECT value FROM json_each(:reshow)))
                    WHERE {_OPEN}""",
                {"start": start, "now": now, "reshow": json.dumps(list(reshow))},
            )
            await connection.execute("UPDATE heartbeat SET at = ?", [now])

    async def _ids(self, query: str, *parameters: object) -> list[int]:
        return [row[0] for row in await self._database.rows(query, parameters)]


def _columns(change: Change) -> dict[str, object]:
    info = change.info
    return {
        **info.venue._asdict(),
        "id": info.id,
        "status": info.status,
        "rules": json.dumps(info.rules.to_json()),
        "pace": info.pace,
        "turn_number": info.turn_number,
        "since": info.since,
        "wait": change.wait,
        "alerted": info.alerted,
        "revision": info.revision,
    }


async def _write_details(connection: aiosqlite.Connection, change: Change) -> None:
    info = change.info
    if change.seats_changed:
        await connection.execute("DELETE FROM seats WHERE match_id = ?", [info.id])
        await connection.executemany(
            """INSERT INTO seats (match_id, seat, user_id, name, level, away, missed_turns,
                   wants_stop) VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            [(info.id, at, *astuple(seat)) for at, seat in enumerate(info.seats)],
        )
    if change.entries:
        numbered = enumerate(change.entries, change.first_sequence)
        await connection.executemany(
            "INSERT INTO log (match_id, sequence, text, cause) VALUES (?, ?, ?, ?)",
            [(info.id, sequence, *entry) for sequence, entry in numbered],
        )
    if change.result:
        await results.record(connection, info, change.result)


def _info(rows: list[sqlite3.Row]) -> TableInfo:
    head = rows[0]
    return TableInfo(
        id=head["id"],
        venue=Venue(head["scope_id"], head["channel_id"], bool(head["in_dm"])),
        rules=Rules.from_json(json.loads(head["rules"])),
        pace=Pace(head["pace"]),
        seats=tuple(_seat(row) for row in rows if row["seat"] is not None),
        status=Status(head["status"]),
        turn_number=int(head["turn_number"]),
        since=float(head["since"]),
        alerted=bool(head["alerted"]),
        revision=int(head["revision"]),
    )


def _seat(row: sqlite3.Row) -> Seat:
    return Seat(
        user_id=row["user_id"],
        name=str(row["name"]),
        level=row["level"],
        away=bool(row["away"]),
        missed_turns=int(row["missed_turns"]),
        wants_stop=bool(row["wants_stop"]),
    )
