"""Who may open or join a table, within the limits that keep one person or server from hogging."""

import asyncio
from contextlib import suppress

from bot.engine.rules import Rules
from bot.runtime.tuning import Tuning
from bot.storage.matches import MatchStore
from bot.storage.models import Pace, Seat, TableInfo, Venue
from bot.tables import lobby
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table

TABLES_PER_PERSON = 10


class Admission:
    def __init__(self, registry: Registry, store: MatchStore, tuning: Tuning) -> None:
        self._registry = registry
        self._store = store
        self._server_limit = tuning.tables_per_server
        # Counting and seating must be one step, or taps at the same moment could pass a limit.
        self._counting = asyncio.Lock()

    async def open(
        self, venue: Venue, seats: tuple[Seat, ...], rules: Rules, pace: Pace, *, start: bool
    ) -> Table:
        """Open a lobby for the one person in `seats`, or with `start` deal at once."""
        table = Table(TableInfo(0, venue, rules, pace, seats))
        (host_id,) = (seat.user_id for seat in seats if seat.user_id)
        if start:
            table = lobby.start(table, host_id)
        async with self._counting:
            await self._require_free_channel(venue.channel_id)
            await self.require_room(venue.scope_id, host_id)
            return await self._registry.create(table)

    async def join(self, match_id: int, person: Seat) -> Table:
        async with self._counting:
            # A full or started table is the better explanation, so it comes first.
            lobby.join(await self._registry.get(match_id), person)
            await self._require_free_person(person.user_id or 0)
            return await self._registry.change(match_id, lambda table: lobby.join(table, person))

    async def require_room(self, scope_id: int, user_id: int) -> None:
        await self._require_free_person(user_id)
        if len(await self._store.open_in(scope_id)) >= self._server_limit:
            raise RefusedError(Refusal.SERVER_LIMIT, limit=self._server_limit)

    async def _require_free_person(self, user_id: int) -> None:
        if len(await self._store.open_for(user_id, even_if_away=False)) >= TABLES_PER_PERSON:
            raise RefusedError(Refusal.PERSON_LIMIT, limit=TABLES_PER_PERSON)

    async def _require_free_channel(self, channel_id: int) -> None:
        if (match_id := self._registry.open_at(channel_id)) is None:
            return
        # Reading a match that turns out to be unreadable frees its channel.
        with suppress(RefusedError):
            await self._registry.get(match_id)
        if self._registry.open_at(channel_id) is not None:
            raise RefusedError(Refusal.CHANNEL_BUSY)
