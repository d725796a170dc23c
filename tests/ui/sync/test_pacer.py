import asyncio
import time

import aiohttp

from bot.ui.sync.pacer import GlobalLimit
from tests.loopback.server import TOKEN, Server


async def test_requests_held_by_a_global_limit_do_not_then_leave_all_at_once():
    GlobalLimit().govern(trace := aiohttp.TraceConfig())
    async with Server() as server, aiohttp.ClientSession(trace_configs=[trace]) as session:

        async def status():
            url = f"http://127.0.0.1:{server.port}/api/v10/users/@me"
            async with session.get(url, headers={"Authorization": f"Bot {TOKEN}"}) as response:
                return response.status

        server.faults.global_limit.last(0.9)
        assert await status() == 429
        refused_at = time.monotonic()
        assert set(await asyncio.gather(*(status() for _ in range(46)))) == {200}
        assert time.monotonic() - refused_at > 1.9


async def test_a_share_of_the_limit_is_kept_to():
    limit = GlobalLimit()
    limit.allow(10)
    limit.govern(trace := aiohttp.TraceConfig())
    async with Server() as server, aiohttp.ClientSession(trace_configs=[trace]) as session:
        url, began = f"http://127.0.0.1:{server.port}/api/v10/users/@me", time.monotonic()
        for _ in range(11):
            async with session.get(url, headers={"Authorization": f"Bot {TOKEN}"}):
                pass
        assert time.monotonic() - began > 1.0
