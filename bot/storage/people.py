"""What belongs to one person on every server: preferences, and being forgotten."""

import secrets
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import sqlalchemy as sa
from cachetools import LRUCache

from bot.storage.columns import Forget
from bot.storage.database import Database
from bot.storage.schema import IS_OPEN, matches, metadata, posts, preferences, seats
from bot.storage.statements import upsert


class Preferences(NamedTuple):
    alerts: bool = True
    text_mode: bool = False
    in_daily_post: bool = True
    # Their choice, and the language that their Discord was last in. Either may be empty.
    language: str = ""
    locale: str = ""
    auto_draw: bool = True
    challenges: bool = True


_CHOICES = [preferences.c[name] for name in Preferences._fields]
_PREFERENCES = sa.select(*_CHOICES).where(preferences.c.user_id == sa.bindparam("user"))


class PeopleStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Read for every panel after every move.
        self._preferences: LRUCache[int, Preferences] = LRUCache(maxsize=10_000)
        self._rereadings = 0
        self.on_changed: Callable[[int], None] = lambda _user_id: None

    async def preferences(self, user_id: int) -> Preferences:
        if user_id in self._preferences:
            return self._preferences[user_id]
        rereadings = self._rereadings
        rows = await self._database.rows(_PREFERENCES, {"user": user_id})
        stored = Preferences(*rows[0]) if rows else Preferences()
        # What was read may be older than news that came meanwhile.
        if rereadings != self._rereadings:
            return stored
        return self._preferences.setdefault(user_id, stored)

    def read_again(self, user_id: int | None) -> None:
        """Another process has changed this person's preferences, or with None, anyone's."""
        self._rereadings += 1
        if user_id is None:
            self._preferences.clear()
        else:
            self._preferences.pop(user_id, None)

    async def prefer(
        self,
        user_id: int,
        setting: Literal[
            "alerts", "auto_draw", "challenges", "text_mode", "in_daily_post", "language", "locale"
        ],
        value: bool | str,
    ) -> None:
        (row,) = await self._database.write(
            upsert(preferences, replace=[setting]).returning(*_CHOICES),
            {"user_id": user_id, setting: value},
        )
        self._preferences[user_id] = Preferences(*row)
        self.on_changed(user_id)

    async def forget(self, user_id: int) -> None:
        async with self._database.transaction() as connection:
            changed = [(await connection.execute(step)).rowcount for step in _forgetting(user_id)]
        self.read_again(user_id)
        self.on_changed(user_id)
        if any(changed):
            personal = dict.fromkeys(column.table for column in _person_columns())
            await self._database.flush_deleted([*personal, posts])


def _person_columns() -> list[sa.Column[int]]:
    columns = (column for table in metadata.sorted_tables for column in table.columns)
    return [column for column in columns if column.info.get("forget")]


def _forgetting(user_id: int) -> Iterator[sa.Executable]:
    """First what points to the person by way of their seats, then every column that names them."""
    own_seats = sa.select(seats.c.match_id, seats.c.seat).where(seats.c.user_id == user_id)
    is_own_match = matches.c.id.in_(own_seats.with_only_columns(seats.c.match_id))
    yield matches.delete().where(matches.c.in_dm, is_own_match)
    yield posts.delete().where(sa.tuple_(posts.c.match_id, posts.c.seat).in_(own_seats))
    yield matches.update().where(IS_OPEN, is_own_match).values(revision=matches.c.revision + 1)
    nobody = -1 - secrets.randbits(62)
    for column in _person_columns():
        if column.info["forget"] is Forget.ROW:
            yield column.table.delete().where(column == user_id)
        else:
            blanked = {column.name: nobody, **dict.fromkeys(column.info["blank"], "")}
            yield column.table.update().where(column == user_id).values(blanked)
