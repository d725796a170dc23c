import asyncio
import multiprocessing
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from bot.computer.levels import Level, plain_move
from bot.computer.thinker import THINKING, Thinker
from bot.engine.moves import Action
from bot.runtime.workers import WorkerPool, Workers
from tests.computer import faults
from tests.computer.faults import ANSWER, FAIL
from tests.computer.positions import choices, on_turn

VIEW = on_turn(choices(0)[0])
PLAIN, THOUGHT = plain_move(VIEW), faults.answer(VIEW)

BOT = """
import asyncio, sys
from random import Random
from bot.computer.thinker import THINKING, Level, Thinker, WorkerPool
from tests.computer.positions import choices, on_turn

async def main():
    thinker = Thinker(WorkerPool(), Random(), THINKING._replace(hang_seconds=60), time_cap=60)
    await thinker.move(Level.HARD, on_turn(choices(0)[0]))
    print("numpy" in sys.modules, flush=True)
    await asyncio.sleep(600)

asyncio.run(main())
"""


@asynccontextmanager
async def thinking(time_cap=60, hang_limit=60, **settings):
    lane = THINKING._replace(hang_seconds=hang_limit)
    thinker = Thinker(WorkerPool(), Random(0), lane, time_cap, **settings)
    try:
        yield thinker
    finally:
        await thinker.pool.close()


@pytest.fixture(autouse=True)
def new_workers():
    before = set(multiprocessing.active_children())
    yield lambda: set(multiprocessing.active_children()) - before
    assert set(multiprocessing.active_children()) <= before


async def test_every_level_thinks_in_a_worker(new_workers, caplog):
    async with thinking() as thinker:
        for level in Level:
            assert await thinker.move(level, VIEW) in VIEW.legal
            assert new_workers()
    assert not caplog.records


async def test_a_forced_move_needs_no_worker(new_workers):
    async with thinking() as thinker:
        assert await thinker.move(Level.HARD, replace(VIEW, legal=(Action.DRAW,))) is Action.DRAW
        assert not new_workers()


@pytest.mark.parametrize("think", [faults.die, faults.complain])
async def test_a_failed_worker_costs_one_plain_move(think, caplog):
    async with thinking(think=think) as thinker:
        assert await thinker.move(FAIL, VIEW) == PLAIN
        assert await thinker.move(ANSWER, VIEW) == THOUGHT
    assert "worker failed" in caplog.text
    assert "secret" not in caplog.text


async def test_a_worker_that_died_while_idle_is_replaced(new_workers):
    async with thinking(think=faults.die) as thinker:
        await thinker.move(ANSWER, VIEW)
        for worker in new_workers():
            worker.kill()
        assert [await thinker.move(ANSWER, VIEW) for _ in range(2)] == [PLAIN, THOUGHT]


async def test_a_hung_worker_is_not_waited_for_and_is_replaced(new_workers, caplog):
    async with thinking(think=faults.hang, time_cap=0.1, hang_limit=1.5) as thinker:
        assert await thinker.move(FAIL, VIEW) == PLAIN
        assert "thought for over" in caplog.text
        async with asyncio.timeout(60):
            while new_workers():  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            while await thinker.move(ANSWER, VIEW) != THOUGHT:
                pass


async def test_a_full_queue_gives_plain_moves_until_it_drains():
    async with thinking(think=faults.die, queue_size=2) as thinker:
        moves = await asyncio.gather(*(thinker.move(ANSWER, VIEW) for _ in range(4)))
        assert moves == [THOUGHT, THOUGHT, PLAIN, PLAIN]
        assert await thinker.move(ANSWER, VIEW) == THOUGHT


async def test_a_machine_that_cannot_start_workers_still_plays(monkeypatch):
    def refuse(count, niceness):
        raise OSError("no semaphores here")

    monkeypatch.setattr("bot.runtime.workers.Workers", refuse)
    async with thinking() as thinker:
        assert await thinker.move(Level.HARD, VIEW) == PLAIN


async def test_closing_ends_the_moves_under_way(new_workers):
    thinker = Thinker(
        WorkerPool(), Random(), THINKING._replace(hang_seconds=600), 600, think=faults.hang
    )
    moves = asyncio.gather(*(thinker.move(FAIL, VIEW) for _ in range(8)))
    await asyncio.sleep(0.05)
    async with asyncio.timeout(60):
        await thinker.pool.close()
        assert await moves == [PLAIN] * 8
    assert await thinker.move(ANSWER, VIEW) == PLAIN
    assert not new_workers()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
def test_workers_stay_out_of_the_way():
    with Workers(1) as workers:
        assert workers.submit(faults.describe_worker).result() == {
            "niceness": min(19, os.nice(0) + 10),
            "ignores Ctrl-C": True,
            "BLAS threads": "1",
            "forked": False,
        }


def test_the_bot_stays_light_and_its_workers_die_with_it():
    root, pipe = Path(__file__).parents[2], subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", BOT], cwd=root, stdout=pipe, text=True) as bot:
        loaded_numpy = bot.stdout.readline()
        bot.kill()
        # Workers share the pipe, so it only closes once they have all gone.
        bot.communicate(timeout=60)
    assert loaded_numpy == "False\n"
