"""Showing is catching up: one job per message, run until it has shown the newest state."""

import logging
from collections.abc import Callable

from bot.runtime.background import Job
from bot.tables.refusals import RefusedError
from bot.ui.delivery import troubles
from bot.ui.delivery.crew import Crew

# After the last of these the next move, tap or restart tries again.
_RETRY_SECONDS = (2, 10, 30, 120, 600)

_log = logging.getLogger(__name__)


class Chaser:
    """Requests made while the job runs merge into one more run, so none can overtake another."""

    def __init__(
        self, match_id: int, job: Job, crew: Crew, on_caught_up: Callable[[], None]
    ) -> None:
        self._match_id = match_id
        self._job = job
        self._background = crew.background
        self._apologies = crew.apologies
        self._on_caught_up = on_caught_up
        self._wanted = False
        self._running = False
        self._failures = 0

    @property
    def is_caught_up(self) -> bool:
        return not (self._wanted or self._running)

    @property
    def is_busy(self) -> bool:
        return self._running or 0 < self._failures <= len(_RETRY_SECONDS)

    def request(self) -> None:
        self._wanted = True
        if not self._running:
            self._running = True
            self._background.cancel(self)
            self._background.spawn(self._run)

    async def _run(self) -> None:
        try:
            while self._wanted:
                self._wanted = False
                await self._job()
        except RefusedError:
            # The match itself is gone, so there is nothing left to show.
            self._wanted, self._failures = False, 0
        except Exception as error:
            self._failed(error)
        else:
            self._failures = 0
            self._running = False
            self._on_caught_up()
        finally:
            self._running = False

    def _failed(self, error: Exception) -> None:
        if troubles.is_passing(error):
            _log.warning("A message of match %d is delayed: %r", self._match_id, error)
        else:
            _log.error("Unexpected error showing match %d", self._match_id, exc_info=error)
            self._apologies.make(self._match_id)
        # A request that came in meanwhile is news, and deserves the first, short delay.
        self._failures = 1 if self._wanted else self._failures + 1
        self._wanted = True
        if self._failures <= len(_RETRY_SECONDS):
            self._background.later(self, _RETRY_SECONDS[self._failures - 1], self._retry)

    async def _retry(self) -> None:
        self.request()
