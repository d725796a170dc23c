"""Holds the tokens of taps for the next start."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import kept_tokens, matches


class KeptToken(NamedTuple):
    match_id: int
    message_id: int
    secret: str
    issued_at: float


class KeptTokenStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._own_matches = sa.select(matches.c.id).where(database.owns(matches.c.scope_id))
        # From each token to its match, and not through every match ever played.
        is_own = self._own_matches.where(matches.c.id == kept_tokens.c.match_id).exists()
        self._drop_own = kept_tokens.delete().where(is_own)

    async def keep(self, tokens: Sequence[KeptToken]) -> None:
        """In place of those that this process kept before."""
        async with self._database.transaction() as writing:
            await writing.execute(self._drop_own)
            wanted = self._own_matches.where(matches.c.id.in_({each.match_id for each in tokens}))
            existing = set(await writing.scalars(wanted))
            if rows := [each._asdict() for each in tokens if each.match_id in existing]:
                await writing.execute(kept_tokens.insert(), rows)

    async def take(self) -> list[KeptToken]:
        """Those of this process's matches, which are then stored no longer."""
        taken = self._drop_own.returning(*kept_tokens.c[KeptToken._fields])
        rows = await self._database.write(taken)
        return [KeptToken(*row) for row in rows]
