"""Serves /healthz and /metrics."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from bot.runtime import metrics

# Gives what is wrong, or None.
Check = Callable[[], Awaitable[str | None]]

_TICK_SECONDS = 0.5
_REMEMBERED_TICKS = 60
# Discord gives up on a tap that has had no answer for this long.
_STALL_SECONDS = 3.0


class LoopWatch:
    """A loop that is stuck cannot answer at all. This tells of one that lately was."""

    def __init__(self, stall_seconds: float = _STALL_SECONDS) -> None:
        self._stall_seconds = stall_seconds
        self._delays: deque[float] = deque([0.0], maxlen=_REMEMBERED_TICKS)

    async def run(self) -> None:
        while True:
            due = time.monotonic() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            self._delays.append(max(0.0, time.monotonic() - due))
            metrics.LOOP_DELAY.observe(self._delays[-1])

    async def check(self) -> str | None:
        worst = max(self._delays)
        return f"stalled for {worst:.1f} s just now" if worst > self._stall_seconds else None


@asynccontextmanager
async def serving(address: tuple[str, int], checks: Mapping[str, Check]) -> AsyncIterator[None]:
    """Raises OSError if the address cannot be had."""
    loop_watch = LoopWatch()

    async def healthz(_: web.Request) -> web.Response:
        every_check = {**checks, "event loop": loop_watch.check}
        problems = {name: await check() for name, check in every_check.items()}
        report = "".join(f"{name}: {problem or 'ok'}\n" for name, problem in problems.items())
        return web.Response(text=report, status=503 if any(problems.values()) else 200)

    app = web.Application()
    app.router.add_get("/healthz", healthz)
    app.router.add_get("/metrics", make_aiohttp_handler(metrics.REGISTRY))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    async with AsyncExitStack() as resources:
        await runner.setup()
        resources.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, *address).start()
        resources.callback(asyncio.create_task(loop_watch.run()).cancel)
        yield
