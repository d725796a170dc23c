"""Thinking outside the bot's process, so that no computer can hold up a table."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from bot.computer.levels import Level, choose_move, plain_move
from bot.engine.moves import Move
from bot.engine.views import SeatView
from bot.runtime.workers import Lane, WorkerPool, usable_cores

# One core is left to the bot: a worker that shares it would only add 45 MB.
THINKING = Lane("thinking", processes=max(1, min(2, usable_cores() - 1)), niceness=10)

_log = logging.getLogger(__name__)


@dataclass
class Thinker:
    """Gets moves from worker processes, and plays a plain move whenever they fail it.

    A move is waited for `time_cap` seconds. Its worker is given longer before being killed,
    or else a machine that starts workers slowly would never get to use one.
    """

    pool: WorkerPool
    seeds: Random
    lane: Lane = THINKING
    time_cap: float = 3.0
    queue_size: int = 64
    think: Callable[[Level, SeatView, int], Move] = choose_move
    _jobs: set[asyncio.Task[Move]] = field(default_factory=set)

    async def move(self, level: Level, view: SeatView) -> Move:
        """A legal move for the seat on turn, within the time cap, whatever goes wrong."""
        if len(view.legal) == 1:
            return plain_move(view)
        if len(self._jobs) >= self.queue_size:
            _log.warning("Too many computers are waiting to think: playing a plain move")
            return plain_move(view)
        job = asyncio.create_task(self._ask_worker(level, view))
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        await asyncio.wait([job], timeout=self.time_cap)
        if not job.done():
            _log.warning("A computer thought for over %g s: playing a plain move", self.time_cap)
            return plain_move(view)
        return job.result()

    async def _ask_worker(self, level: Level, view: SeatView) -> Move:
        try:
            return await self.pool.run(
                self.lane, self.think, level, view, self.seeds.getrandbits(64)
            )
        except Exception as error:
            if not self.pool.is_closed:
                # Only the type: the message of an error could quote a hand.
                _log.warning("A computer's worker failed with %s", type(error).__name__)
            return plain_move(view)
