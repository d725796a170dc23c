"""Shares something scarce between people, so that whoever asks for much delays only themselves."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager


class FairQueue:
    """Like a semaphore, but askers take turns. Each one's own requests keep their order."""

    def __init__(self, at_once: int = 1) -> None:
        self._free = at_once
        # Only those who wait, with the next to be served first.
        self._lines: dict[Hashable, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def turn(self, asker: Hashable) -> AsyncIterator[None]:
        called = asyncio.get_running_loop().create_future()
        self._lines.setdefault(asker, deque()).append(called)
        self._call_next()
        try:
            await called
            yield
        finally:
            # Someone who gave up while waiting has no place to hand back.
            if not called.cancelled():
                self._free += 1
                self._send_back(asker)
                self._call_next()

    def _call_next(self) -> None:
        while self._free and self._lines:
            asker = next(iter(self._lines))
            called = self._lines[asker].popleft()
            if not called.cancelled():
                self._free -= 1
                called.set_result(None)
            self._send_back(asker)

    def _send_back(self, asker: Hashable) -> None:
        if line := self._lines.pop(asker, None):
            self._lines[asker] = line
