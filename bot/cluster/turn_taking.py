"""What must be done one at a time: counting a person's tables or offers, and logging in."""

import asyncio
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from bot.runtime.locks import Locks
from bot.storage.database import Database
from bot.storage.errors import PeerAwayError, StorageError
from bot.storage.schema import logins

_LOOK_SECONDS = 0.05
_LOGIN_LOOK_SECONDS = 0.25
_PATIENCE_SECONDS = 5.0
_PEOPLE = int.from_bytes(b"Bent")
_KEY = sa.bindparam("key", type_=sa.Integer)
_TRY_LOCK = sa.select(sa.func.pg_try_advisory_lock(_PEOPLE, _KEY))
_UNLOCK = sa.select(sa.func.pg_advisory_unlock(_PEOPLE, _KEY))


class TurnTaking:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks = Locks[int]()

    @asynccontextmanager
    async def counting(self, user_id: int) -> AsyncIterator[None]:
        """Held from counting what a person has until one more is stored."""
        elsewhere = self._advisory_lock(user_id) if self._database.shards else nullcontext()
        async with self._locks.of(user_id), elsewhere:
            yield

    @asynccontextmanager
    async def _advisory_lock(self, user_id: int) -> AsyncIterator[None]:
        key = {"key": zlib.crc32(str(user_id).encode()) >> 1}
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while not (await self._database.rows(_TRY_LOCK, key))[0][0]:
            if time.monotonic() > give_up_at:
                raise PeerAwayError("another process is still busy with this person")
            await asyncio.sleep(_LOOK_SECONDS)
        try:
            yield
        finally:
            # A lost connection has let go already.
            with suppress(StorageError):
                await self._database.rows(_UNLOCK, key)

    async def await_login(self, bucket: int, gap_seconds: float) -> None:
        """Returns once no process has logged in a shard of this bucket for so long."""
        now = sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)
        take = (
            insert(logins)
            .values(bucket=bucket, at=now)
            .on_conflict_do_update(
                index_elements=["bucket"], set_={"at": now}, where=logins.c.at < now - gap_seconds
            )
        )
        while True:
            # Outside any transaction, so that a process that freezes here holds up nobody.
            with suppress(StorageError):
                if await self._database.rows(take.returning(logins.c.bucket)):
                    return
            await asyncio.sleep(_LOGIN_LOOK_SECONDS)
