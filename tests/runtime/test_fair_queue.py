import asyncio
from random import Random

import pytest

from bot.runtime.fair_queue import FairQueue


async def test_askers_take_turns_and_keep_their_own_order():
    queue, served = FairQueue(), []

    async def ask(name):
        async with queue.turn(name[0]):
            served.append(name)
            await asyncio.sleep(0)

    await asyncio.gather(*map(ask, ["a1", "a2", "a3", "a4", "b1", "b2", "c1"]))
    assert served == ["a1", "b1", "c1", "a2", "b2", "a3", "a4"]


@pytest.mark.parametrize("at_once", [1, 3])
async def test_failing_and_giving_up_neither_lose_a_place_nor_make_one(at_once):
    queue, chance, inside, crowds = FairQueue(at_once), Random(at_once), set(), []

    async def ask(number):
        async with queue.turn(number % 5):
            inside.add(number)
            crowds.append(len(inside))
            try:
                await asyncio.sleep(0)
            finally:
                inside.remove(number)
            if number % 7 == 0:
                raise ValueError

    tasks = [asyncio.create_task(ask(number)) for number in range(200)]
    for _ in range(200):
        await asyncio.sleep(0)
        chance.choice([task for task in tasks if not task.done()][:6] or tasks).cancel()
    async with asyncio.timeout(30):
        await asyncio.gather(*tasks, return_exceptions=True)
        assert max(crowds) == at_once
        crowds.clear()
        await asyncio.gather(*map(ask, range(1, 7)))
    assert max(crowds) == at_once
