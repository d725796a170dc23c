"""What belongs to one person on every server: preferences, and being forgotten."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import sqlalchemy as sa
from cachetools import LRUCache

from bot.storage.database import Database
from bot.storage.forgetting import forget_person
from bot.storage.schema import preferences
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
        changed = await forget_person(self._database, user_id)
        self.read_again(user_id)
        self.on_changed(user_id)
        if changed:
            await self._database.flush_deleted(changed)
