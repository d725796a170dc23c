"""Thinking outside the bot's process, so that no computer can hold up another table."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from bot.computer.levels import Level, choose_move
from bot.engine.moves import Move
from bot.engine.views import SeatView
from bot.runtime.fair_queue import FairQueue
from bot.runtime.workers import Lane, WorkerError, WorkerPool, usable_cores

T = TypeVar("T")

# One core is left to the bot: a worker that shares it would only add 45 MB. The time
# includes a worker's start, which on a crowded machine is slow.
THINKING = Lane("thinking", max(1, min(2, usable_cores() - 1)), niceness=10, hang_seconds=30)

_log = logging.getLogger(__name__)


@dataclass
class Thinker:
    """A computer is late rather than weak: no other move ever stands in for its own."""

    pool: WorkerPool
    seeds: Random
    lane: Lane = THINKING

    def __post_init__(self) -> None:
        self._queue = FairQueue(self.lane.processes)

    async def move(self, level: Level, view: SeatView, people: Iterable[int]) -> Move:
        """The level's move for the seat on turn, which these people are waiting for."""
        if len(view.legal) == 1:
            return view.legal[0]
        return await self.run(people, choose_move, level, view, self.seeds.getrandbits(64))

    async def run(self, people: Iterable[int], job: Callable[..., T], *arguments: object) -> T:
        """Do a job when these people's turn comes. Raises WorkerError if it fails twice."""
        asker = frozenset(people)
        try:
            return await self._attempt(asker, job, arguments)
        except WorkerError as error:
            # The worker may have died while idle, or of someone else's job.
            _log.warning("A computer's worker failed with %s: asking again", error)
        return await self._attempt(asker, job, arguments)

    async def _attempt(
        self, asker: frozenset[int], job: Callable[..., T], arguments: tuple[object, ...]
    ) -> T:
        async with self._queue.turn(asker):
            try:
                return await self.pool.run(self.lane, job, *arguments)
            except Exception as error:
                # Only the type: the message of an error could quote a hand.
                raise WorkerError(type(error).__name__) from None
