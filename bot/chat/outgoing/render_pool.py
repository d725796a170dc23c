"""Where pictures are drawn: on a thread while the bot is quiet, in a process once it is busy.

Drawing is many small steps that each need the GIL, so on a thread it competes with the event
loop. A process frees the loop and uses a second core, for memory that a quiet bot need not spend.
"""

import asyncio
import logging
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from bot.chat.outgoing.cards import Picture
from bot.runtime.fair_queue import FairQueue
from bot.runtime.tuning import Tuning
from bot.runtime.workers import Lane, WorkerError, WorkerPool
from renderer.pictures import free_memory

DRAWING = Lane("drawing", processes=1, niceness=0, by_socket=True)

_log = logging.getLogger(__name__)


class RenderPool:
    def __init__(self, workers: WorkerPool, tuning: Tuning, lane: Lane = DRAWING) -> None:
        self._workers = workers
        self._lane = lane
        # A second thread would spend more on handing over the GIL than it would draw.
        self._thread = ThreadPoolExecutor(1, "boards")
        self._slow_thread = ThreadPoolExecutor(1, "slow-pictures")
        self._slow_queue = FairQueue()
        self._moving: asyncio.Task[None] | None = None
        self._asked_at: deque[float] = deque(maxlen=tuning.busy_pictures)
        self._busy_seconds = tuning.busy_seconds

    async def draw(self, picture: Picture) -> bytes:
        loop = asyncio.get_running_loop()
        if picture.is_slow:
            async with self._slow_queue.turn(picture.asker):
                return await loop.run_in_executor(self._slow_thread, picture.draw, picture.scene)
        if self._moving is None and self._is_busy():
            self._moving = asyncio.create_task(self._move_out())
        elif self._moving and self._moving.done():
            try:
                return await self._workers.run(self._lane, picture.draw, picture.scene)
            except WorkerError:
                self._move_back()
        return await loop.run_in_executor(self._thread, picture.draw, picture.scene)

    def close(self) -> None:
        if self._moving:
            self._moving.cancel()
        self._moving = None
        for thread in (self._thread, self._slow_thread):
            thread.shutdown(wait=False, cancel_futures=True)

    def _is_busy(self) -> bool:
        asked_at = self._asked_at
        asked_at.append(time.monotonic())
        if len(asked_at) != asked_at.maxlen or asked_at[-1] - asked_at[0] > self._busy_seconds:
            return False
        asked_at.clear()
        return True

    async def _move_out(self) -> None:
        """The thread carries on until the process has loaded the renderer."""
        try:
            await self._workers.run(self._lane, free_memory)
            free_memory()
        except WorkerError:
            self._move_back()

    def _move_back(self) -> None:
        if self._moving:
            _log.warning("The process that draws has failed: drawing on a thread for now")
        self._moving = None
