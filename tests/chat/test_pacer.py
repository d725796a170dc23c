import asyncio
import time
from types import SimpleNamespace

import aiohttp

from bot.chat.outgoing.pacer import GlobalLimit
from tests.loopback.server import TOKEN, Server


async def test_requests_held_by_a_global_limit_do_not_then_leave_all_at_once():
    GlobalLimit().govern(trace := aiohttp.TraceConfig())
    async with Server() as server, aiohttp.ClientSession(trace_configs=[trace]) as session:

        async def status():
            url = f"http://127.0.0.1:{server.port}/api/v10/users/@me"
            async with session.get(url, headers={"Authorization": f"Bot {TOKEN}"}) as response:
                return response.status

        # From when the request arrives, however late that is.
        server.on_request = lambda *_: server.served or server.faults.global_limit.last(0.9)
        refused_at = time.monotonic()
        assert await status() == 429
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


async def test_turns_that_a_stalled_loop_has_bunched_up_still_keep_to_the_limit():
    GlobalLimit().govern(trace := aiohttp.TraceConfig())
    (before,), left_at = trace.on_request_start, []

    async def send():
        await before(None, None, SimpleNamespace(headers={"Authorization": "Bot"}))
        left_at.append(time.monotonic())

    sending = asyncio.gather(*(send() for _ in range(70)))
    await asyncio.sleep(0)
    time.sleep(0.7)  # noqa: ASYNC251
    woke_at = time.monotonic()
    await sending
    assert sum(woke_at <= each < woke_at + 1 for each in left_at) <= 49
