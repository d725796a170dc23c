import asyncio
import multiprocessing
import os
import subprocess
import sys
import traceback
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from bot.computer.levels import Level
from bot.computer.thinker import THINKING, Thinker
from bot.engine.moves import Action
from bot.runtime.workers import WorkerError, WorkerPool, Workers
from tests.computer import faults
from tests.computer.faults import ANSWER, FAIL
from tests.computer.positions import choices, on_turn

VIEW = on_turn(choices(0)[0])
THOUGHT, ANN, BOB = faults.answer(VIEW), [1], [2]

BOT = """
import asyncio, sys
from random import Random
from bot.computer.thinker import THINKING, Level, Thinker, WorkerPool
from tests.computer.positions import choices, on_turn

async def main():
    thinker = Thinker(WorkerPool(), Random(), THINKING._replace(hang_seconds=60))
    await thinker.move(Level.HARD, on_turn(choices(0)[0]), [1])
    print("numpy" in sys.modules, flush=True)
    await asyncio.sleep(600)

asyncio.run(main())
"""


@asynccontextmanager
async def thinking(hang_limit=60):
    lane = THINKING._replace(hang_seconds=hang_limit)
    thinker = Thinker(WorkerPool(), Random(0), lane)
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
            assert await thinker.move(level, VIEW, ANN) in VIEW.legal
            assert new_workers()
    assert not caplog.records


async def test_a_forced_move_needs_no_worker(new_workers):
    async with thinking() as thinker:
        forced = replace(VIEW, legal=(Action.DRAW,))
        assert await thinker.move(Level.HARD, forced, ANN) is Action.DRAW
        assert not new_workers()


@pytest.mark.parametrize("think", [faults.die, faults.complain])
async def test_a_job_that_keeps_failing_gives_no_move_and_quotes_no_hand(think, caplog):
    async with thinking() as thinker:
        with pytest.raises(WorkerError) as failure:
            await thinker.run(ANN, think, FAIL, VIEW, 0)
        assert await thinker.run(ANN, think, ANSWER, VIEW, 0) == THOUGHT
    assert "worker failed" in caplog.text
    assert "secret" not in caplog.text + "".join(traceback.format_exception(failure.value))


async def test_a_worker_that_died_while_idle_costs_nothing(new_workers):
    async with thinking() as thinker:
        move = await thinker.run(ANN, faults.answer, VIEW)
        for worker in new_workers():
            worker.kill()
        assert await thinker.run(ANN, faults.answer, VIEW) == move


async def test_a_hung_worker_is_killed(new_workers):
    async with thinking(hang_limit=0.2) as thinker:
        with pytest.raises(WorkerError):
            await thinker.run(ANN, faults.hang, FAIL, VIEW, 0)
        assert not new_workers()


async def test_ten_tables_of_one_person_do_not_delay_another(monkeypatch):
    served = []

    async def run(_pool, _lane, _job, level, view, _seed):
        served.append(level)
        await asyncio.sleep(0)
        return faults.answer(view)

    monkeypatch.setattr(WorkerPool, "run", run)
    thinker = Thinker(WorkerPool(), Random(), THINKING._replace(processes=1))
    anns = [thinker.move(Level.EXPERT, VIEW, ANN) for _ in range(100)]
    assert await asyncio.gather(*anns, thinker.move(Level.HARD, VIEW, BOB)) == [THOUGHT] * 101
    assert served.index(Level.HARD) == 1


async def test_a_machine_that_cannot_start_workers_plays_no_move(monkeypatch):
    def refuse(count, niceness):
        raise OSError("no semaphores here")

    monkeypatch.setattr("bot.runtime.workers.Workers", refuse)
    async with thinking() as thinker:
        with pytest.raises(WorkerError):
            await thinker.move(Level.HARD, VIEW, ANN)


async def test_closing_ends_the_moves_under_way(new_workers):
    thinker = Thinker(WorkerPool(), Random(), THINKING._replace(hang_seconds=600))
    jobs = [thinker.run(ANN, faults.hang, FAIL, VIEW, 0) for _ in range(8)]
    moves = asyncio.gather(*jobs, return_exceptions=True)
    await asyncio.sleep(0.05)
    async with asyncio.timeout(60):
        await thinker.pool.close()
        assert {type(each) for each in await moves} == {WorkerError}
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
