"""A busy bot draws in a process of its own, and plays on whatever becomes of it."""

import asyncio
import multiprocessing
import os
import signal
from multiprocessing.connection import wait

import pytest

from bench.drawing_cases import ratings
from bot.chat.outgoing.cards import Picture
from bot.chat.outgoing.render_pool import DRAWING, RenderPool
from bot.runtime.workers import WorkerPool
from renderer.pictures import draw_rating_chart
from renderer.surface.cache import CACHE
from tests.e2e.messages import text

pytestmark = [
    pytest.mark.only_on("sqlite"),
    pytest.mark.unabridged,
    pytest.mark.skipif(os.name != "posix", reason="stops processes with signals"),
    pytest.mark.tuning(busy_pictures=8, busy_seconds=1000),
]


async def play_until_busy(world):
    await world.begin(world.ann, world.bob, target=500)
    assert multiprocessing.active_children() == []
    while not multiprocessing.active_children():
        await world.move(world.ann, world.bob)
    return await moved_out()


async def moved_out():
    async with asyncio.timeout(30):
        while CACHE.currsize:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    (process,) = multiprocessing.active_children()
    return process


async def move_and_see_its_picture(world):
    before = await world.table().attachments[-1].read()
    await world.move(world.ann, world.bob)
    after = await world.table().attachments[-1].read()
    assert after.startswith(b"\x89PNG")
    assert after != before
    assert "went wrong" not in text(world.table())


async def test_a_busy_bot_draws_elsewhere_and_leaves_no_process_behind(world):
    process = await play_until_busy(world)
    await move_and_see_its_picture(world)
    assert CACHE.currsize == 0
    await world.env.bot.close()
    assert not process.is_alive()


async def test_pictures_go_on_when_the_process_dies(world, caplog):
    (await play_until_busy(world)).kill()
    await move_and_see_its_picture(world)
    assert CACHE.currsize > 0
    assert caplog.text.count("The process that draws has failed") == 1


async def test_a_process_that_hangs_is_killed_and_its_pictures_are_drawn_anyway(tuning):
    """Without the simulator, whose clock stands still while a picture is being drawn."""
    chart = Picture("chart.png", "", draw_rating_chart, ratings(2))
    workers = WorkerPool()
    # Long enough for the process to start.
    busy = RenderPool(workers, tuning, DRAWING._replace(hang_seconds=5))
    try:
        (on_thread,) = {await busy.draw(chart) for _ in range(8)}
        process = await moved_out()
        assert await busy.draw(chart) == on_thread
        os.kill(process.pid, signal.SIGSTOP)
        assert await asyncio.gather(busy.draw(chart), busy.draw(chart)) == [on_thread] * 2
        assert wait([process.sentinel], timeout=30)
    finally:
        busy.close()
        await workers.close()
