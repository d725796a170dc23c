"""The name under which a person appears in a server's finished matches and boards."""

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.results import WITH_SEATS
from bot.storage.schema import results, seats, standings

_THEIRS = results.c.user_id == sa.bindparam("user"), results.c.scope_id == sa.bindparam("scope")
_LATEST = (
    sa.select(seats.c.name)
    .select_from(WITH_SEATS)
    .where(*_THEIRS)
    .order_by(results.c.id.desc())
    .limit(1)
)
_ANY_OTHER = _LATEST.where(seats.c.name != sa.bindparam("name"))


class NameStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def latest(self, scope_id: int, user_id: int) -> str | None:
        """None for someone who has finished no match there."""
        rows = await self._database.rows(_LATEST, {"scope": scope_id, "user": user_id})
        return str(rows[0].name) if rows else None

    async def rename(self, scope_id: int, user_id: int, name: str) -> None:
        """Writes nothing unless there is another name to replace."""
        if not await self._database.rows(
            _ANY_OTHER, {"scope": scope_id, "user": user_id, "name": name}
        ):
            return
        played = sa.select(results.c.match_id).filter_by(scope_id=scope_id, user_id=user_id)
        async with self._database.transaction() as connection:
            # The seats too, as history reads them and the standings are rebuilt from them.
            for table, here in (
                (seats, seats.c.match_id.in_(played)),
                (standings, standings.c.scope_id == scope_id),
            ):
                theirs = table.update().where(here, table.c.user_id == user_id)
                await connection.execute(theirs.values(name=name))
