import asyncio
import threading

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.runtime import metrics
from bot.runtime.health import LoopWatch


async def test_a_loop_that_stalled_says_so():
    watch = LoopWatch(stall_seconds=0.1)
    watching = asyncio.create_task(watch.run())
    await asyncio.sleep(0)
    assert await watch.check() is None
    threading.Event().wait(0.7)
    await asyncio.sleep(0.01)
    watching.cancel()
    assert "stalled for" in await watch.check()


async def test_refusals_for_rate_are_counted():
    async def refuse(_):
        return web.Response(status=429)

    app, trace = web.Application(), aiohttp.TraceConfig()
    app.router.add_get("/api/v10/gateway", refuse)
    metrics.count_requests(trace)
    before = metrics.REGISTRY.get_sample_value("bendomino_rate_limits_total")
    async with TestServer(app) as server, aiohttp.ClientSession(trace_configs=[trace]) as session:
        await session.get(server.make_url("/api/v10/gateway"))
    assert metrics.REGISTRY.get_sample_value("bendomino_rate_limits_total") == before + 1
