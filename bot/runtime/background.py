"""Owns the bot's tasks and timers, so that none is lost, silent, or left running."""

import asyncio
import logging
import math
from collections.abc import Callable, Coroutine, Hashable

Job = Callable[[], Coroutine[object, object, object]]

_log = logging.getLogger(__name__)


class Background:
    """A task that ends in one of the `expected` errors is worth a warning, and no traceback."""

    def __init__(
        self, expected: tuple[type[Exception], ...] = (), longest_seconds: float = math.inf
    ) -> None:
        self._expected, self._longest_seconds = expected, longest_seconds
        self._tasks: set[asyncio.Task[object]] = set()
        self._timers: dict[Hashable, asyncio.TimerHandle] = {}
        self.is_closing = self.is_closed = False

    @property
    def task_count(self) -> int:
        return len(self._tasks)

    def spawn(self, job: Job) -> None:
        self.track(asyncio.create_task(job()))

    def track(self, task: asyncio.Task[object]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def later(self, key: Hashable, seconds: float, job: Job) -> None:
        """Run a job after a delay, in place of any that waits under the same key."""
        self.cancel(key)
        if not self.is_closing and seconds <= self._longest_seconds:
            loop = asyncio.get_running_loop()
            self._timers[key] = loop.call_later(max(0.0, seconds), self._fire, key, job)

    def cancel(self, key: Hashable) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()

    async def close(self, grace_seconds: float) -> None:
        """Drop the timers, give running work a while to finish, and cancel the rest."""
        self.is_closing = True
        for key in list(self._timers):
            self.cancel(key)
        loop = asyncio.get_running_loop()
        give_up_at = loop.time() + grace_seconds
        while self._tasks and loop.time() < give_up_at:
            await asyncio.wait(self._tasks, timeout=give_up_at - loop.time())
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        self.is_closed = True

    def _fire(self, key: Hashable, job: Job) -> None:
        del self._timers[key]
        self.spawn(job)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, self._expected):
            _log.warning("A background task was given up: %r", error)
        elif error:
            _log.error("Unexpected error in a background task", exc_info=error)
