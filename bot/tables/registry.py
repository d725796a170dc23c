"""The one way to read or change a table: in turn, saved first, and announced afterwards."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from cachetools import LRUCache

from bot.runtime import metrics
from bot.runtime.events import Events
from bot.runtime.locks import Locks
from bot.runtime.tuning import Tuning
from bot.storage.errors import ConflictError, DatabaseAwayError, StorageError, UnreadableMatchError
from bot.storage.matches import Change, MatchStore, OpenMatch
from bot.storage.models import Cause, Status
from bot.tables import scoring, turns
from bot.tables.clock import Clock
from bot.tables.events import TableChanged
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.table import Table

Step = Callable[[Table], Table]

# More than one process can have in play, or each move would replay its match.
_CACHED_TABLES = 3000
# Enough for the last messages of those that have just ended, and for Replay.
_CACHED_CLOSED_TABLES = 64

_log = logging.getLogger(__name__)


class Registry:
    def __init__(self, store: MatchStore, clock: Clock, events: Events, tuning: Tuning) -> None:
        self._events = events
        self._store = store
        self._clock = clock
        self._deals = tuning.deals
        # Tables are replayed when first needed, so stored ones cost almost nothing.
        self._open: LRUCache[int, Table] = LRUCache(maxsize=_CACHED_TABLES)
        self._closed: LRUCache[int, Table] = LRUCache(maxsize=_CACHED_CLOSED_TABLES)
        self._locks = Locks[int]()
        self._by_channel: dict[int, int] = {}
        self._open_ids: set[int] = set()
        # A write that lost its connection may have been kept.
        self._matches_in_doubt: set[int] = set()
        self._channels_in_doubt: set[int] = set()

    @property
    def open_count(self) -> int:
        return len(self._open_ids)

    def note_open(self, match: OpenMatch) -> None:
        self._open_ids.add(match.id)
        if match.has_table:
            self._by_channel[match.channel_id] = match.id

    def announce(self, table: Table) -> None:
        self._events.publish(TableChanged(table))

    def open_at(self, channel_id: int) -> int | None:
        return self._by_channel.get(channel_id)

    async def get(self, match_id: int) -> Table:
        """Another process's match can be read, but is never kept: its owner moves it on."""
        if (table := self._cached(match_id)) is not None:
            return table
        if await self._store.scope_elsewhere(match_id) is not None:
            try:
                return await self._read(match_id)
            except UnreadableMatchError:
                raise RefusedError(Refusal.UNREADABLE) from None
        async with self._locks.of(match_id):
            return await self._load(match_id)

    async def create(self, table: Table) -> Table:
        """Not announced: whoever opens a table posts its first message, then announces it."""
        now = self._clock.now()
        table = turns.dealt(table, self._deals).amended(revision=1, since=now, opened_at=now)
        change = Change(table.info, self._clock.wait(table), True, 0, table.log)
        try:
            info = await self._store.create(change)
        except ConflictError:
            raise RefusedError(Refusal.CHANNEL_BUSY) from None
        except DatabaseAwayError:
            self._channels_in_doubt.add(table.info.venue.channel_id)
            raise
        table = self._keep(Table(info, table.log, table.match))
        self.note_open(OpenMatch(info.id, info.venue.channel_id, info.has_table))
        return table

    async def change(self, match_id: int, step: Step) -> Table:
        """Apply a step and commit it. If either fails, the table is as it was."""
        await self._store.require_own(match_id)
        async with self._locks.of(match_id):
            try:
                return await self._apply(match_id, step)
            except ConflictError:
                # The database has the last word, so judge the step again on what it holds.
                return await self._apply(match_id, step)

    async def reload(self) -> None:
        """Drop the tables in memory, after the database was changed behind them."""
        for match_id in {*self._open, *self._closed, *self._locks}:
            async with self._locks.of(match_id):
                self._drop(match_id)

    async def reload_tables_of(self, user_id: int) -> None:
        """As `reload`, for the tables at which one person sits."""

        def is_theirs(match_id: int) -> bool:
            table = self._cached(match_id)
            return table is not None and table.info.seat_of(user_id) is not None

        # One that is locked may be on its way from the database, as it was before.
        for match_id in {*filter(is_theirs, [*self._open, *self._closed]), *self._locks}:
            async with self._locks.of(match_id):
                if is_theirs(match_id):
                    self._drop(match_id)

    async def settle_doubts(self) -> None:
        """Once the database is back, announce whatever it holds of the writes that were cut off."""
        if channels := set(self._channels_in_doubt):
            for match in await self._store.open_matches():
                if match.channel_id in channels:
                    self.note_open(match)
                    self._matches_in_doubt.add(match.id)
            self._channels_in_doubt -= channels
        for match_id in list(self._matches_in_doubt):
            async with self._locks.of(match_id):
                with suppress(RefusedError):
                    self._committed(await self._load(match_id))
                self._matches_in_doubt.discard(match_id)

    def _cached(self, match_id: int) -> Table | None:
        return self._open.get(match_id) or self._closed.get(match_id)

    def _keep(self, table: Table) -> Table:
        self._drop(table.info.id)
        (self._open if table.info.status.is_open else self._closed)[table.info.id] = table
        return table

    def _drop(self, match_id: int) -> None:
        self._open.pop(match_id, None)
        self._closed.pop(match_id, None)

    async def _apply(self, match_id: int, step: Step) -> Table:
        before = await self._load(match_id)
        after = turns.dealt(step(before), self._deals)
        if after.info == before.info and after.position == before.position:
            return before
        after = self._clock.stamped(after, before)
        try:
            with metrics.SAVE_DELAY.time():
                await self._store.save(_difference(before, after, self._clock.wait(after)))
        except (StorageError, asyncio.CancelledError) as error:
            self._drop(match_id)
            if isinstance(error, DatabaseAwayError):
                self._matches_in_doubt.add(match_id)
            raise
        for _, cause in after.log[before.position :]:
            if cause is not Cause.DEAL:
                metrics.MOVES.labels(cause.value).inc()
        self._committed(self._keep(after))
        return after

    def _committed(self, table: Table) -> None:
        if not table.info.status.is_open:
            self._open_ids.discard(table.info.id)
        if not (table.info.status.is_open and table.info.has_table):
            self._free_channel(table.info.id, [table.info.venue.channel_id])
        self.announce(table)

    async def _load(self, match_id: int) -> Table:
        if (table := self._cached(match_id)) is not None:
            return table
        try:
            table = self._keep(await self._read(match_id))
        except UnreadableMatchError as error:
            _log.error("Setting match %d aside: %s", match_id, error)
            await self._store.set_aside(match_id)
            self._open_ids.discard(match_id)
            self._free_channel(match_id, list(self._by_channel))
            raise RefusedError(Refusal.UNREADABLE) from None
        return table

    async def _read(self, match_id: int) -> Table:
        if (stored := await self._store.load(match_id)) is None:
            raise RefusedError(Refusal.NO_SUCH_MATCH)
        return Table.replayed(*stored)

    def _free_channel(self, match_id: int, candidates: list[int]) -> None:
        for channel_id in candidates:
            if self._by_channel.get(channel_id) == match_id:
                del self._by_channel[channel_id]


def _difference(before: Table, after: Table, wait: float | None) -> Change:
    info = after.info
    just_finished = info.status is Status.FINISHED and before.info.status.is_open
    return Change(
        info=info,
        wait=wait,
        seats_changed=info.seats != before.info.seats,
        first_sequence=before.position,
        entries=after.log[before.position :],
        result=scoring.result_of(info, after.match, after.log)
        if just_finished and after.match
        else None,
    )
