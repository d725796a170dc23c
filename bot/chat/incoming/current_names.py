"""Keeps the names on boards current, from those that come with commands and taps."""

from functools import partial

from cachetools import LRUCache

from bot.runtime.background import Background
from bot.runtime.events import Events
from bot.storage.errors import StorageError
from bot.storage.models import Status
from bot.storage.names import NameStore
from bot.tables.events import TableChanged
from bot.tables.table import Table


class CurrentNames:
    def __init__(self, store: NameStore, events: Events, background: Background) -> None:
        self._store = store
        self._background = background
        # By scope and person. It spares nearly every tap a query.
        self._heard: LRUCache[tuple[int, int], str] = LRUCache(maxsize=10_000)
        events.on(TableChanged, lambda changed: self._table_changed(changed.table))

    async def heard(self, scope_id: int, user_id: int, name: str) -> None:
        if self._heard.get((scope_id, user_id)) != name:
            self._heard[scope_id, user_id] = name
            await self._store_name(scope_id, user_id, name)

    async def _store_name(self, scope_id: int, user_id: int, name: str) -> None:
        try:
            await self._store.rename(scope_id, user_id, name)
        except StorageError:
            # No reason to refuse a move: the next tap tries again.
            self._heard.pop((scope_id, user_id), None)

    def _table_changed(self, table: Table) -> None:
        """A result is stored under the name that its player sat down with."""
        if table.info.status is Status.FINISHED:
            for seat in table.info.people:
                who = table.info.venue.scope_id, seat.user_id or 0
                if (name := self._heard.get(who, seat.name)) != seat.name:
                    self._background.spawn(partial(self._store_name, *who, name))
