"""Remembers for a few days what each person has shared, so that it is posted once."""

from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.schema import shares
from bot.storage.statements import upsert

# Yesterday is still needed, in a zone that may be two dates behind the one that clears up.
DAYS_KEPT = 3

_CLAIM = upsert(shares).returning(shares.c.day)


class Share(NamedTuple):
    scope_id: int
    user_id: int
    day: int
    digest: str


class ShareStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_claimed(self, share: Share) -> bool:
        return bool(await self._database.rows(shares.select().filter_by(**share._asdict())))

    async def claim(self, share: Share) -> bool:
        """True for only one of any number of taps."""
        async with self._database.transaction() as connection:
            await connection.execute(shares.delete().where(shares.c.day < share.day - DAYS_KEPT))
            return bool((await connection.execute(_CLAIM, share._asdict())).all())

    async def release(self, share: Share) -> None:
        await self._database.write(shares.delete().filter_by(**share._asdict()))
