import asyncio
import gc
import os
import time

import pytest

from bot.runtime.workers import Lane, WorkerError, WorkerPool

LANE = Lane("test", processes=1, niceness=0, hang_seconds=60, by_socket=True)


@pytest.fixture
async def workers():
    pool = WorkerPool()
    yield pool
    await pool.close()


async def test_each_job_gets_its_own_answer_whatever_befalls_the_others(workers):
    # The largest is more than a socket holds, in both directions.
    values = [b"a" * size for size in (0, 5_000_000, 3, 70_000)]
    dropped, failing, *jobs = (
        asyncio.create_task(workers.run(LANE, *job))
        for job in [(time.sleep, 0.1), (int, "x"), *((bytes.upper, each) for each in values)]
    )
    await asyncio.sleep(0)
    dropped.cancel()

    assert await asyncio.gather(*jobs) == [each.upper() for each in values]
    with pytest.raises(RuntimeError, match="ValueError: invalid literal"):
        await failing


async def test_a_death_fails_the_waiting_jobs_and_the_next_gets_a_new_process(workers):
    first = await workers.run(LANE, os.getpid)
    lost = await asyncio.gather(
        workers.run(LANE, os._exit, 1), workers.run(LANE, os.getpid), return_exceptions=True
    )
    assert [type(each) for each in lost] == [WorkerError] * 2
    assert await workers.run(LANE, os.getpid) != first


async def test_a_job_whose_caller_has_gone_dies_in_silence(workers, caplog):
    lane = LANE._replace(by_socket=False)
    dropped = asyncio.create_task(workers.run(lane, time.sleep, 60))
    waiting = asyncio.create_task(workers.run(lane, time.sleep, 60))
    await asyncio.sleep(0)
    dropped.cancel()

    await workers.close()

    with pytest.raises(WorkerError):
        await waiting
    del dropped
    gc.collect()
    assert "never retrieved" not in caplog.text
