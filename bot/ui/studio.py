"""Where pictures are drawn: on a thread while the bot is quiet, in a process once it is busy.

Drawing is many small steps that each need the GIL, so on a thread it competes with the event
loop. A process frees the loop and uses a second core, for memory that a quiet bot need not spend.
"""

import asyncio
import logging
import time
from collections import deque
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor

from bot.runtime.workers import Workers
from bot.ui.cards.blocks import Picture
from renderer.pictures import draw_rules, free_memory

# About what 80 live tables ask for.
_BUSY_PICTURES, _BUSY_SECONDS = 300, 10.0
_HANG_SECONDS = 10.0

_log = logging.getLogger(__name__)


class Studio:
    def __init__(self) -> None:
        # A second thread would spend more on handing over the GIL than it would draw.
        self._thread = ThreadPoolExecutor(1, "boards")
        self._slow_thread = ThreadPoolExecutor(1, "slow-pictures")
        self._process: Workers | None = None
        self._moving: asyncio.Task[None] | None = None
        self._has_moved = False
        self._asked_at: deque[float] = deque(maxlen=_BUSY_PICTURES)

    async def draw(self, picture: Picture) -> bytes:
        if picture.is_slow:
            return await _draw_in(self._slow_thread, picture)
        if self._process is None and self._is_busy():
            self._moving = asyncio.create_task(self._move_out())
        elif self._process and self._has_moved:
            try:
                return await _draw_watched(self._process, picture)
            except BrokenExecutor:
                self._move_back()
        return await _draw_in(self._thread, picture)

    async def close(self) -> None:
        if self._moving:
            self._moving.cancel()
        process, self._process = self._process, None
        if process:
            await asyncio.to_thread(process.close)
        for thread in (self._thread, self._slow_thread):
            thread.shutdown(wait=False, cancel_futures=True)

    def _is_busy(self) -> bool:
        asked_at = self._asked_at
        asked_at.append(time.monotonic())
        if len(asked_at) < _BUSY_PICTURES or asked_at[-1] - asked_at[0] > _BUSY_SECONDS:
            return False
        asked_at.clear()
        return True

    async def _move_out(self) -> None:
        """The thread carries on until the process has shown that it can draw."""
        try:
            self._process = Workers(1, niceness=0)
            await _draw_watched(self._process, Picture("", "", draw_rules, ()))
        except (BrokenExecutor, OSError):
            self._move_back()
        else:
            self._has_moved = True
            free_memory()

    def _move_back(self) -> None:
        if self._process:
            _log.warning("The process that draws has failed: drawing on a thread for now")
            self._process.shutdown(wait=False)
        self._process, self._has_moved = None, False


async def _draw_watched(process: Workers, picture: Picture) -> bytes:
    watchdog = asyncio.get_running_loop().call_later(_HANG_SECONDS, process.kill)
    try:
        # A cancelled job could crash the executor: see Workers.kill.
        return await asyncio.shield(_draw_in(process, picture))
    finally:
        watchdog.cancel()


def _draw_in(executor: Executor, picture: Picture) -> asyncio.Future[bytes]:
    return asyncio.get_running_loop().run_in_executor(executor, picture.draw, *picture.scene)
