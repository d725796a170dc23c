"""What is asked before people are seated or a match begins."""

from collections.abc import Collection

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.models import Stakes, Status
from bot.storage.schema import matches, removed_players, results, seats

_WAS_REMOVED = sa.select(removed_players.c.user_id).where(
    removed_players.c.match_id == sa.bindparam("match"),
    removed_players.c.user_id == sa.bindparam("user"),
)
_WITH_SOURCE = sa.select(matches.c.id).where(matches.c.source == sa.bindparam("source"))
_own = seats.alias()
_RATED_WITH = (
    sa.select(seats.c.match_id, seats.c.user_id)
    .select_from(_own.join(matches).join(seats))
    .where(
        _own.c.user_id == sa.bindparam("user"),
        matches.c.scope_id == sa.bindparam("scope"),
        matches.c.opened_at > sa.bindparam("since"),
        matches.c.stakes == Stakes.RATED,
        (matches.c.status == Status.PLAYING)
        | sa.exists().where(results.c.match_id == matches.c.id, results.c.rated),
    )
)


class LobbyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def note_removed(self, match_id: int, user_id: int) -> None:
        if not await self.was_removed(match_id, user_id):
            await self._database.write(
                removed_players.insert(), {"match_id": match_id, "user_id": user_id}
            )

    async def was_removed(self, match_id: int, user_id: int) -> bool:
        return bool(await self._database.rows(_WAS_REMOVED, {"match": match_id, "user": user_id}))

    async def match_from(self, source: str) -> int | None:
        rows = await self._database.rows(_WITH_SOURCE, {"source": source})
        return rows[0].id if rows else None

    async def rated_among(self, scope_id: int, people: Collection[int], since: float) -> int:
        """The rated matches begun after `since` by exactly these people, running ones included."""
        asked = {"user": min(people), "scope": scope_id, "since": since}
        seated: dict[int, set[int]] = {}
        for match_id, user_id in await self._database.rows(_RATED_WITH, asked):
            seated.setdefault(match_id, set()).add(user_id)
        return sum(each == set(people) for each in seated.values())
