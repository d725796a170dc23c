"""A process's claim on a PostgreSQL database: on all of it, or on some shards.

The claim is advisory locks held by the very connection that writes, so a process that has lost them
cannot write either. Its name in `bendomino_holder` tells it, after an outage, whether another
process has been there meanwhile.
"""

import secrets

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.cluster.shards import ShardRange
from bot.storage.errors import DatabaseRefusedError, DatabaseTakenError
from bot.storage.schema import heartbeat, holder

# A process that has asked nothing for this long is taken for frozen, and a spare cuts it off.
SILENT_SECONDS = 7.0

# Held alone by a process that has all the shards or is upgrading the schema, and otherwise shared.
_DATABASE = int.from_bytes(b"Bend")
# These take a second key: none, a shard's number, and the count of shards.
_DOOR, _SHARD, _COUNT = range(_DATABASE + 1, _DATABASE + 4)

_LOCKS = """pg_locks JOIN pg_database ON pg_database.oid = pg_locks.database
            AND datname = current_database() AND locktype = 'advisory' AND objsubid = 2"""
_OTHER_COUNT = sa.text(
    f"SELECT objid::int FROM {_LOCKS} WHERE classid = {_COUNT} AND objid::int != :total LIMIT 1"
)
# The first two words of a session's name are its process's.
_CUT_OFF_FROZEN = sa.text(
    f"""WITH sessions AS (
            SELECT pid, query_start, wait_event_type, split_part(application_name, ' ', 2) AS owner
            FROM pg_stat_activity WHERE application_name LIKE 'bendomino %'
        ), frozen AS (
            SELECT owner FROM sessions GROUP BY owner
            HAVING bool_or(pid IN (
                SELECT pid FROM {_LOCKS} WHERE classid = {_DOOR}
                OR classid = {_SHARD} AND objid::int BETWEEN :first AND :last))
            AND bool_and(coalesce(wait_event_type = 'Client'
                AND query_start < clock_timestamp() - interval '{SILENT_SECONDS} s', false))
        )
        SELECT pg_terminate_backend(pid) FROM sessions JOIN frozen USING (owner)"""
)
_END_SESSIONS = sa.text(
    """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
       WHERE application_name = :name AND pid != pg_backend_pid()"""
)


class Claim:
    def __init__(self, shards: ShardRange | None) -> None:
        self.shards = shards
        self.name = f"bendomino {secrets.token_hex(8)}"
        # A session bears this name only while it holds the locks.
        self.writer_name = f"{self.name} writer"
        # A count of 0 stands for one process with everything.
        self._rows = shards or ShardRange(0, 0, 0)
        self._is_own_row = holder.c.shard.between(self._rows.first, self._rows.last)

    async def try_lock(self, connection: AsyncConnection, *, alone: bool) -> bool:
        """All the locks or none. Until the transaction ends, no other process can try."""
        if self.shards is None:
            return await _took(connection, sa.func.pg_try_advisory_lock(_DATABASE))
        if not await _took(connection, sa.func.pg_try_advisory_xact_lock(_DOOR, 0)):
            return False
        if other := await connection.scalar(_OTHER_COUNT, {"total": self.shards.total}):
            raise DatabaseRefusedError(
                f"BENDOMINO_SHARDS is {self.shards} here, but a running process has a count of "
                f"{other}. All must have the same: to change it, stop them all first."
            )
        locks = [
            sa.func.pg_try_advisory_lock_shared(_DATABASE),
            sa.func.pg_try_advisory_lock_shared(_COUNT, self.shards.total),
            *(sa.func.pg_try_advisory_lock(_SHARD, number) for number in self.shards.numbers),
            *([sa.func.pg_try_advisory_xact_lock(_DATABASE)] if alone else []),
        ]
        if await _took(connection, *locks):
            return True
        await connection.execute(sa.select(sa.func.pg_advisory_unlock_all()))
        return False

    async def cut_off_frozen(self, connection: AsyncConnection) -> bool:
        """End the sessions of a frozen process that is in the way, which frees its locks."""
        if self.shards is None:
            return False
        return bool((await connection.execute(_CUT_OFF_FROZEN, self.shards._asdict())).all())

    async def sign(self, connection: AsyncConnection) -> None:
        """With the locks held. Under a new count, each shard was last alive when all were."""
        total = self._rows.total
        if await connection.scalar(sa.select(holder.c.total).limit(1)) != total:
            oldest = sa.select(sa.func.min(holder.c.alive_at)).scalar_subquery()
            settle = heartbeat.update().values(at=sa.func.greatest(heartbeat.c.at, oldest))
            alive_at = await connection.scalar(settle.returning(heartbeat.c.at))
            await connection.execute(holder.delete())
            row = {"total": total, "name": "", "alive_at": alive_at}
            await connection.execute(
                holder.insert(), [row | {"shard": number} for number in range(total or 1)]
            )
        await connection.execute(holder.update().where(self._is_own_row).values(name=self.name))

    async def try_again(self, connection: AsyncConnection) -> bool:
        """The locks, for a connection in place of a lost one. Raises DatabaseTakenError."""
        await self._require_signed(connection)
        # The server may not have noticed yet that the last connection is dead.
        await connection.execute(_END_SESSIONS, {"name": self.writer_name})
        has_locks = await self.try_lock(connection, alone=False)
        await self._require_signed(connection)
        return has_locks

    async def _require_signed(self, connection: AsyncConnection) -> None:
        names = await connection.scalars(sa.select(holder.c.name).where(self._is_own_row))
        if set(names) != {self.name}:
            raise DatabaseTakenError("another Bendomino process has taken it over")


async def _took(connection: AsyncConnection, *locks: sa.ColumnElement[bool]) -> bool:
    return all((await connection.execute(sa.select(*locks))).one())
