"""Showing is catching up: one job per message, run until it has shown the newest state."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from bot.runtime.background import Background, Job
from bot.runtime.tuning import Tuning
from bot.tables.refusals import RefusedError
from bot.ui.sync import troubles
from bot.ui.sync.error_notifier import ErrorNotifier

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class CoalescingJob:
    """Requests made while the job runs merge into one more run, so none can overtake another."""

    _background: Background
    _errors: ErrorNotifier
    _retry_seconds: tuple[float, ...]
    _match_id: int
    _job: Job
    _on_caught_up: Callable[[], None]
    _wanted: bool = False
    _running: bool = False
    _failures: int = 0

    @property
    def is_caught_up(self) -> bool:
        return not (self._wanted or self._running)

    @property
    def is_busy(self) -> bool:
        return self._running or 0 < self._failures <= len(self._retry_seconds)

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
            self._errors.notify(self._match_id)
        # A request that came in meanwhile is news, and deserves the first, short delay.
        self._failures = 1 if self._wanted else self._failures + 1
        self._wanted = True
        if self._failures <= len(self._retry_seconds):
            self._background.later(self, self._retry_seconds[self._failures - 1], self._retry)

    async def _retry(self) -> None:
        self.request()


@dataclass
class CoalescingJobs:
    background: Background
    errors: ErrorNotifier
    tuning: Tuning

    def new(self, match_id: int, job: Job, on_caught_up: Callable[[], None]) -> CoalescingJob:
        retries = self.tuning.message_retry_seconds
        return CoalescingJob(self.background, self.errors, retries, match_id, job, on_caught_up)
