"""Who has blocked whom, and everyone who has played everywhere."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.models import EVERYWHERE
from bot.storage.schema import blocks, exclusions, matches, seats
from bot.storage.statements import upsert


class Stranger(NamedTuple):
    user_id: int
    # Empty for someone who has deleted their data.
    name: str
    blocks: int
    is_excluded: bool


_SEATED = seats.join(matches)
_IS_HERE = matches.c.scope_id == EVERYWHERE.scope_id
_BARRED = sa.select(exclusions.c.user_id).filter_by(guild_id=EVERYWHERE.scope_id)
_KNOWN = sa.union(
    sa.select(seats.c.user_id).select_from(_SEATED).where(_IS_HERE), _BARRED
).subquery()
_NAME = (
    sa.select(seats.c.name)
    .select_from(_SEATED)
    .where(_IS_HERE, seats.c.user_id == _KNOWN.c.user_id)
    .order_by(matches.c.id.desc())
    .limit(1)
)
_BLOCKS = sa.select(sa.func.count()).where(blocks.c.blocked_id == _KNOWN.c.user_id)
_STRANGERS = (
    sa.select(
        _KNOWN.c.user_id,
        sa.func.coalesce(_NAME.scalar_subquery(), "").label("name"),
        _BLOCKS.scalar_subquery().label("blocks"),
        _KNOWN.c.user_id.in_(_BARRED).label("is_excluded"),
    )
    .where(_KNOWN.c.user_id > 0)
    .order_by(sa.desc("is_excluded"), sa.desc("blocks"), "name", _KNOWN.c.user_id)
)


class StrangerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def block(self, user_id: int, blocked_id: int, *, on: bool) -> None:
        who = {"user_id": user_id, "blocked_id": blocked_id}
        await self._database.write(
            upsert(blocks).values(who) if on else blocks.delete().filter_by(**who)
        )

    async def unblock_all(self, user_id: int) -> None:
        await self._database.write(blocks.delete().filter_by(user_id=user_id))

    async def count_blocked(self, user_id: int) -> int:
        return len(await self._database.rows(blocks.select().filter_by(user_id=user_id)))

    async def blocks_among(self, people: list[int]) -> set[frozenset[int]]:
        among = blocks.select().where(blocks.c.user_id.in_(people), blocks.c.blocked_id.in_(people))
        return {frozenset(row) for row in await self._database.rows(among)}

    async def strangers(self, offset: int, limit: int) -> Sequence[Stranger]:
        """The excluded first, then the most blocked, then by name."""
        rows = await self._database.rows(_STRANGERS.offset(offset).limit(limit))
        return [Stranger(*row) for row in rows]
