"""Why many clocks are stopped at once, and giving them their time back afterwards."""

import logging
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from bot.runtime.background import Background
from bot.runtime.events import Events
from bot.runtime.tuning import Tuning
from bot.storage.errors import StorageError
from bot.storage.matches import MatchStore
from bot.storage.models import Pace, Shard, Venue
from bot.tables.clock import TURN_SECONDS, Clock, noticeable_seconds
from bot.tables.events import Resumed
from bot.tables.registry import Registry

# The reason that holds from when the bot was last alive until it is connected.
STARTING = "starting"

# A routine reconnection is not worth a write to every match, and replays the taps it missed.
_NEGLIGIBLE_SECONDS = 2.0

_log = logging.getLogger(__name__)


class _Pause(NamedTuple):
    since: float
    shard: Shard | None


@dataclass(eq=False)
class Pauses:
    """No clock runs down while a pause covers it. Each reason begins and ends by itself."""

    _background: Background
    _clock: Clock
    _events: Events
    _registry: Registry
    _store: MatchStore
    _tuning: Tuning

    def __post_init__(self) -> None:
        self._lasting: dict[Hashable, _Pause] = {}
        self._uncredited: list[_Pause] = []

    @property
    def earliest(self) -> float | None:
        return min((pause.since for pause in self._all()), default=None)

    def covers(self, venue: Venue) -> bool:
        return any(pause.shard is None or pause.shard.may_carry(venue) for pause in self._all())

    def begin(
        self, reason: Hashable, *, since: float | None = None, shard: Shard | None = None
    ) -> None:
        """Stop the clocks in one shard's servers, or all. A reason that holds keeps its start."""
        self._lasting.setdefault(
            reason, _Pause(self._clock.now() if since is None else since, shard)
        )

    def end(self, reason: Hashable) -> None:
        """Does nothing for a reason that does not hold."""
        if not self._background.is_closing and (pause := self._lasting.pop(reason, None)):
            self._uncredited.append(pause)
            self._background.spawn(partial(self._credit, pause))

    def _all(self) -> list[_Pause]:
        return [*self._lasting.values(), *self._uncredited]

    async def _credit(self, pause: _Pause) -> None:
        now = self._clock.now()
        if (seconds := now - pause.since) > _NEGLIGIBLE_SECONDS:
            reshow: set[Pace] = {p for p in TURN_SECONDS if seconds > noticeable_seconds(p)}
            try:
                await self._store.credit_downtime(pause.since, now, reshow, pause.shard)
            except StorageError as error:
                _log.warning("Clocks stay paused until the database can be written: %s", error)
                retry = partial(self._credit, pause)
                self._background.later(retry, self._tuning.clock_retry_seconds, retry)
                return
            await self._registry.reload()
        self._uncredited.remove(pause)
        self._events.publish(Resumed())
