"""Wakes each table when it is due: for a computer's move, an alert, a timeout or an expiry."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from bot.computer.levels import Level
from bot.computer.thinker import Thinker
from bot.engine.views import seat_view
from bot.runtime.background import Background
from bot.runtime.tuning import Tuning
from bot.storage.errors import StorageError
from bot.storage.matches import MatchStore, OpenMatch
from bot.storage.models import Pace
from bot.tables import turns
from bot.tables.clock import Clock
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table

# Never the hard level: leaving must not be a way to play better.
STAND_IN = Level.MEDIUM

# After a crash, time since the last sign of life counts as downtime: the error favours players.
_HEARTBEAT_SECONDS = 3600.0
# Downtime that moves a shown deadline enough to be worth an edit.
_NOTICEABLE_SECONDS = {Pace.LIVE: 5.0, Pace.SLOW: 1800.0}
# Keeps a crowd of tables that fall due together from queueing ahead of people's moves.
_WAKING_AT_ONCE = 8

_log = logging.getLogger(__name__)


@dataclass
class Timekeeper:
    """Starts with people's clocks paused, as they have been since the bot was last alive."""

    _background: Background
    _clock: Clock
    _registry: Registry
    _store: MatchStore
    _thinker: Thinker
    _tuning: Tuning
    on_error: Callable[[int], None]

    def __post_init__(self) -> None:
        self._paused_at: float | None = None
        self._pauses = 0
        self._resuming = asyncio.Lock()
        self._held: set[int] = set()
        self._unsaveable: set[int] = set()
        self._waking = asyncio.Semaphore(_WAKING_AT_ONCE)
        self._registry.subscribe(self._rearm)

    async def start(self, open_matches: Iterable[OpenMatch]) -> None:
        self._paused_at = await self._store.last_alive()
        for match in open_matches:
            self._arm(match.id, match.wake_at)
        self._background.later("heartbeat", _HEARTBEAT_SECONDS, self._beat)

    def pause(self) -> None:
        """Stop people's clocks: their taps cannot reach the bot."""
        self._pauses += 1
        if self._paused_at is None:
            self._paused_at = self._clock.now()

    async def resume(self) -> bool:
        """Give back the time spent paused. False if that must be tried again."""
        # Several gateway events may announce one reconnection, which must be credited once.
        async with self._resuming:
            return await self._resume()

    async def _resume(self) -> bool:
        start, now, pauses = self._paused_at, self._clock.now(), self._pauses
        if start is None:
            return True
        reshow = {pace for pace, seconds in _NOTICEABLE_SECONDS.items() if now - start > seconds}
        try:
            await self._store.credit_downtime(start, now, reshow)
        except StorageError as error:
            _log.warning("Clocks stay paused until the database can be written: %s", error)
            return False
        await self._registry.reload()
        self._paused_at = None if pauses == self._pauses else now
        held, self._held = self._held, set()
        for match_id in held:
            self._arm(match_id, now)
        return True

    async def save_heartbeat(self) -> None:
        with suppress(StorageError):
            await self._store.heartbeat(self._paused_at or self._clock.now())

    async def _beat(self) -> None:
        self._background.later("heartbeat", _HEARTBEAT_SECONDS, self._beat)
        await self.save_heartbeat()

    def _rearm(self, table: Table) -> None:
        self._arm(table.info.id, self._clock.wake_at(table))

    def _arm(self, match_id: int, at: float | None) -> None:
        key = ("wake", match_id)
        if at is None:
            self._background.cancel(key)
        else:
            self._background.later(key, at - self._clock.now(), lambda: self._wake(match_id))

    async def _wake(self, match_id: int) -> None:
        # Waking early is harmless: nothing is due, and the alarm is set again.
        try:
            async with self._waking:
                table = await self._registry.change(match_id, self._run_down)
            self._unsaveable.discard(match_id)
            if self._clock.is_due(table):
                if table.on_turn and not table.on_turn.is_present:
                    await self._move_for_computer(table)
                elif self._paused_at is not None:
                    self._held.add(match_id)
                    return
            self._rearm(await self._registry.get(match_id))
        except RefusedError:
            return
        except StorageError as error:
            _log.warning("Match %d must wait for the database: %s", match_id, error)
            self._unsaveable.add(match_id)
            self._arm(match_id, self._clock.now() + self._tuning.clock_retry_seconds)
        except Exception:
            _log.exception("Unexpected error in the clock of match %d", match_id)
            self.on_error(match_id)
            self._arm(match_id, self._clock.now() + self._tuning.clock_retry_seconds)

    def _run_down(self, table: Table) -> Table:
        if table.info.id in self._unsaveable and table.info.status.is_open:
            # No move could be saved either, so whoever is on turn gets their time again.
            return table.with_new_turn()
        return table if self._paused_at is not None else self._clock.run_down(table)

    async def _move_for_computer(self, table: Table) -> None:
        match = table.running_match()
        level = Level(table.info.seats[match.round.turn].level or STAND_IN)
        move = await self._thinker.move(level, seat_view(match, match.round.turn))
        await self._registry.change(
            table.info.id, lambda latest: turns.computer_moves(latest, move, table.position)
        )
