"""Thinking outside the bot's process, so that no computer can hold up a table."""

import asyncio
import logging
import secrets
from collections.abc import Callable

from bot.computer.levels import Level, choose_move, plain_move
from bot.engine.moves import Move
from bot.engine.views import SeatView
from bot.runtime.workers import Workers, usable_cores

log = logging.getLogger(__name__)

_MAX_WORKERS = 2


def _worker_count() -> int:
    """One core is left to the bot: a worker that shares it would only add 45 MB."""
    return max(1, min(_MAX_WORKERS, usable_cores() - 1))


class Thinker:
    """Gets moves from worker processes, and plays a plain move whenever they fail it.

    A move is waited for `time_cap` seconds. Its worker is given until `hang_limit` before being
    killed, or else a machine that starts workers slowly would never get to use one.
    """

    def __init__(
        self,
        *,
        time_cap: float = 3.0,
        hang_limit: float = 10.0,
        queue_size: int = 64,
        think: Callable[[Level, SeatView, int], Move] = choose_move,
    ) -> None:
        self._time_cap = time_cap
        self._hang_limit = hang_limit
        self._queue_size = queue_size
        self._think = think
        self._workers: Workers | None = None
        self._jobs: set[asyncio.Task[Move]] = set()
        self._closed = False

    async def move(self, level: Level, view: SeatView) -> Move:
        """A legal move for the seat on turn, within the time cap, whatever goes wrong."""
        if len(view.legal) == 1 or self._closed:
            return plain_move(view)
        if len(self._jobs) >= self._queue_size:
            log.warning("Too many computers are waiting to think: playing a plain move")
            return plain_move(view)
        job = asyncio.create_task(self._ask_worker(level, view))
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        await asyncio.wait([job], timeout=self._time_cap)
        if not job.done():
            log.warning("A computer thought for over %g s: playing a plain move", self._time_cap)
            return plain_move(view)
        return job.result()

    async def close(self) -> None:
        """Stop the workers. Moves under way, and any asked for later, are plain ones."""
        self._closed = True
        await self._retire(self._workers)
        if self._jobs:
            await asyncio.wait(self._jobs)

    async def _ask_worker(self, level: Level, view: SeatView) -> Move:
        if self._closed:
            return plain_move(view)
        workers = None
        try:
            workers = self._workers = self._workers or Workers(_worker_count())
            loop = asyncio.get_running_loop()
            thought = loop.run_in_executor(workers, self._think, level, view, secrets.randbits(64))
            watchdog = loop.call_later(self._hang_limit, workers.kill)
            thought.add_done_callback(lambda _: watchdog.cancel())
            return await thought
        except Exception as error:
            if not self._closed:
                # Only the type: the message of an error could quote a hand.
                log.warning("A computer's worker failed with %s", type(error).__name__)
            await self._retire(workers)
            return plain_move(view)

    async def _retire(self, workers: Workers | None) -> None:
        """Kill these workers, unless another job has seen to it. The next move starts new ones."""
        if workers and workers is self._workers:
            self._workers = None
            await asyncio.to_thread(workers.close)
