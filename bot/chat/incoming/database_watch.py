"""Stops the clocks while the database is away, and lets play resume when it is back."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from bot.chat.events import EventsMissed
from bot.runtime.background import Background
from bot.runtime.events import Events
from bot.runtime.tuning import Tuning
from bot.storage.database import Database
from bot.storage.errors import DatabaseTakenError, StorageError
from bot.tables.pauses import Pauses
from bot.tables.registry import Registry

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class DatabaseWatch:
    _background: Background
    _database: Database
    _events: Events
    _pauses: Pauses
    _registry: Registry
    _tuning: Tuning
    on_taken: Callable[[], None]

    def __post_init__(self) -> None:
        self._is_away = False
        self._losses = 0
        self._database.on_lost = self._lost

    def _lost(self) -> None:
        self._losses += 1
        if not (self._is_away or self._background.is_closing):
            _log.warning("The database is out of reach: clocks are stopped until it is back")
            self._is_away = True
            self._pauses.begin(self)
            self._background.spawn(self._look)

    async def _look(self) -> None:
        losses = self._losses
        try:
            await self._database.check()
            await self._registry.settle_doubts()
        except DatabaseTakenError:
            self.on_taken()
            return
        except StorageError:
            losses = -1
        if losses != self._losses:
            self._background.later(self, self._tuning.database_retry_seconds, self._look)
            return
        _log.info("The database is back")
        self._is_away = False
        # Deletions that were announced meanwhile could not be acted on.
        self._events.publish(EventsMissed())
        self._pauses.end(self)
