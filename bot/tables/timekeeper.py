"""Wakes each table when it is due: to start, move a computer, alert, time out or expire."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass

from bot.computer.levels import Level
from bot.computer.thinker import Thinker
from bot.engine.views import seat_view
from bot.runtime.background import Background
from bot.runtime.events import Events
from bot.runtime.strain import Strain
from bot.runtime.tuning import Tuning
from bot.storage.errors import StorageError
from bot.storage.matches import MatchStore
from bot.storage.models import TableInfo
from bot.tables import turns
from bot.tables.admission import Admission
from bot.tables.clock import Clock, self_start
from bot.tables.events import ClockFailed, Resumed, TableChanged, TimeIsUp
from bot.tables.pauses import STARTING, Pauses
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table

# Never the hard level: leaving must not be a way to play better.
STAND_IN = Level.MEDIUM

# After a crash, time since the last sign of life counts as downtime: the error favours players.
_HEARTBEAT_SECONDS = 3600.0
# Keeps a crowd of tables that fall due together from queueing ahead of people's moves.
_WAKING_AT_ONCE = 8

_log = logging.getLogger(__name__)


@dataclass
class Timekeeper:
    """Time runs out on nobody until it is confirmed that they could see their turn and answer."""

    _admission: Admission
    _background: Background
    _clock: Clock
    _events: Events
    _pauses: Pauses
    _registry: Registry
    _store: MatchStore
    _strain: Strain
    _thinker: Thinker
    _tuning: Tuning

    def __post_init__(self) -> None:
        self._held: set[int] = set()
        # By match, the number of the turn that is to have its full time again.
        self._to_restart: dict[int, int] = {}
        self._unsaveable: set[int] = set()
        self._thinking: set[int] = set()
        # By match, the start of the clock that may run out.
        self._confirmed: dict[int, float] = {}
        self._waking = asyncio.Semaphore(_WAKING_AT_ONCE)
        self._events.on(TableChanged, lambda changed: self._rearm(changed.table))
        self._events.on(Resumed, self._wake_held)

    async def start(self) -> None:
        self._pauses.begin(STARTING, since=await self._store.last_alive())
        for match in await self._store.open_matches():
            self._registry.note_open(match)
            self._arm(match.id, match.wake_at)
        self._background.later("heartbeat", _HEARTBEAT_SECONDS, self._beat)

    def let_time_run_out(self, info: TableInfo) -> None:
        self._confirmed[info.id] = info.since
        self._wake_now(info.id)

    def restart_clock(self, info: TableInfo) -> None:
        """Give this turn its full time from now, unless play has moved on."""
        self._to_restart[info.id] = info.turn_number
        self._wake_now(info.id)

    async def save_heartbeat(self) -> None:
        with suppress(StorageError):
            await self._store.heartbeat(self._pauses.earliest or self._clock.now())

    async def _beat(self) -> None:
        self._background.later("heartbeat", _HEARTBEAT_SECONDS, self._beat)
        await self.save_heartbeat()

    def _wake_held(self, _: Resumed) -> None:
        held, self._held = self._held, set()
        for match_id in held:
            self._wake_now(match_id)

    def _wake_now(self, match_id: int) -> None:
        self._background.spawn(lambda: self._wake(match_id))

    def _rearm(self, table: Table) -> None:
        self._arm(table.info.id, self._clock.wake_at(table))

    def _arm(self, match_id: int, at: float | None) -> None:
        key = ("wake", match_id)
        if at is None:
            self._background.cancel(key)
        else:
            seconds = self._strain.to_next_beat(at - self._clock.now())
            self._background.later(key, seconds, lambda: self._wake(match_id))

    async def _wake(self, match_id: int) -> None:
        # Waking early is harmless: nothing is due, and the alarm is set again.
        try:
            async with self._waking:
                table = await self._registry.change(match_id, self._run_down)
            self._unsaveable.discard(match_id)
            if self._clock.is_due(table):
                if table.on_turn and not table.on_turn.is_present:
                    if match_id in self._thinking:
                        # Whoever is waiting for the answer sets the alarm again.
                        return
                    await self._move_for_computer(table)
                elif self._pauses.covers(table.info.venue):
                    self._held.add(match_id)
                    return
                elif self_start(table.info):
                    await self._admission.start_if_due(match_id)
                elif self._clock.is_time_up(table):
                    self._arm(match_id, self._clock.now() + self._tuning.clock_retry_seconds)
                    self._events.publish(TimeIsUp(table))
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
            self._events.publish(ClockFailed(match_id))
            self._arm(match_id, self._clock.now() + self._tuning.clock_retry_seconds)

    def _run_down(self, table: Table) -> Table:
        info = table.info
        turn_to_restart = self._to_restart.pop(info.id, None)
        is_confirmed = self._confirmed.pop(info.id, None) == info.since
        if info.status.is_open and info.id in self._unsaveable:
            # No move could be saved either, so whoever is on turn gets their time again.
            return table.with_new_turn()
        if info.status.is_open and turn_to_restart == info.turn_number:
            return table.amended(since=self._clock.now())
        if self._pauses.covers(info.venue) or (self._clock.is_time_up(table) and not is_confirmed):
            return table
        return self._clock.run_down(table)

    async def _move_for_computer(self, table: Table) -> None:
        match = table.running_match()
        level = Level(table.info.seats[match.round.turn].level or STAND_IN)
        people = [seat.user_id for seat in table.info.seats if seat.user_id]
        self._thinking.add(table.info.id)
        try:
            move = await self._thinker.move(level, seat_view(match, match.round.turn), people)
        finally:
            self._thinking.discard(table.info.id)
        await self._registry.change(
            table.info.id, lambda latest: turns.computer_moves(latest, move, table.position)
        )
