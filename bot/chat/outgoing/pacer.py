"""Keeps all the bot's requests within Discord's global limit, and silent while it is refused."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable

import aiohttp
from aiohttp import TraceRequestEndParams, TraceRequestStartParams

# Requests that leave more than a second apart can arrive within one.
_JITTER_SECONDS = 0.1


class Pacer:
    """Lets at most `per_second + burst` through in any second, first come first served."""

    def __init__(self, per_second: float, burst: int) -> None:
        self.set_pace(per_second, burst)
        self._next_turn = 0.0
        self._held_until = 0.0

    def set_pace(self, per_second: float, burst: int) -> None:
        self._gap = 1 / per_second
        self._slack = (burst - 1) * self._gap

    @property
    def gap(self) -> float:
        return self._gap

    @property
    def backlog_seconds(self) -> float:
        return max(0.0, self._next_turn - time.monotonic())

    def hold(self, seconds: float) -> None:
        """Let nobody through for this long, even those who had booked."""
        self._held_until = max(self._held_until, time.monotonic() + seconds)
        self._next_turn = max(self._next_turn, self._held_until)

    async def wait(self) -> None:
        """Book the next free moment and sleep until it."""
        now = time.monotonic()
        turn = max(self._next_turn, now - self._slack)
        self._next_turn = turn + self._gap
        if turn > now:
            await asyncio.sleep(turn - now)
            if turn < self._held_until:
                await self.wait()


class _Departures:
    """Counts requests as they really leave. Booked turns bunch up when the event loop is late."""

    def __init__(self, per_second: float) -> None:
        most = max(1, int(per_second))
        self._seconds = (1 + _JITTER_SECONDS) * most / per_second
        self._left_at = deque([-math.inf] * most, maxlen=most)

    def admit(self) -> bool:
        if (now := time.monotonic()) < self._left_at[0] + self._seconds:
            return False
        self._left_at.append(now)
        return True


class GlobalLimit:
    """Discord allows 50 requests in any second, unless it has granted more.

    A message waits in the `queue` before it is drawn, so that its picture is fresh. Every request
    waits again as it leaves, since drawing, retries and discord.py's own waits bunch them up.
    """

    def __init__(self) -> None:
        self.queue = Pacer(per_second=44, burst=5)
        self._door = Pacer(per_second=45, burst=4)
        self._departures = _Departures(per_second=49)
        self.on_refused: Callable[[float], None] = lambda _seconds: None

    def allow(self, per_second: float) -> None:
        """Keep to this limit in place of 50, with the same margins."""
        burst = max(1, int(0.08 * per_second))
        pace = max(0.98 * per_second - burst, per_second / 2)
        self._door.set_pace(pace, burst)
        self._departures = _Departures(0.98 * per_second)
        self.queue.set_pace(pace * 44 / 45, burst + 1)

    def hold(self, seconds: float) -> None:
        for pacer in (self.queue, self._door):
            pacer.hold(seconds)

    def govern(self, trace: aiohttp.TraceConfig) -> None:
        trace.on_request_start.append(self._before)
        trace.on_request_end.append(self._after)

    async def _before(self, _session: object, _: object, request: TraceRequestStartParams) -> None:
        # Answers to interactions carry no token of the bot's, and do not count.
        if "Authorization" in request.headers:
            await self._door.wait()
            while not self._departures.admit():
                await self._door.wait()

    async def _after(self, _session: object, _: object, request: TraceRequestEndParams) -> None:
        headers = request.response.headers
        # A refusal that did not come through Discord's proxy is a ban by Cloudflare.
        is_global = "X-RateLimit-Global" in headers or "Via" not in headers
        if request.response.status == 429 and is_global:
            seconds = float(headers.get("Retry-After", 1))
            self.hold(seconds)
            self.on_refused(seconds)
