import asyncio

import pytest

from bot.engine.rules import Rules
from bot.storage.exclusions import ExclusionStore
from bot.storage.models import Pace, Seat, Venue
from bot.tables.admission import TABLES_PER_PERSON, Admission, MatchSpec
from bot.tables.refusals import RefusedError


async def opens(world, *, server, channel, person):
    spec = MatchSpec(
        Venue(1000 + server, 2000 + channel), (Seat(3000 + person, "Ann"),), Rules(), Pace.LIVE
    )
    try:
        await world.env.bot.parts.get(Admission).open_lobby(spec)
    except RefusedError:
        return False
    return True


async def test_a_person_cannot_pass_their_limit_in_many_servers_at_once(world):
    tries = [opens(world, server=n, channel=n, person=0) for n in range(TABLES_PER_PERSON + 5)]
    assert sum(await asyncio.gather(*tries)) == TABLES_PER_PERSON


@pytest.mark.tuning(tables_per_server=3)
async def test_many_people_at_once_cannot_pass_a_servers_limit(world):
    tries = [opens(world, server=0, channel=n, person=n) for n in range(8)]
    assert sum(await asyncio.gather(*tries)) == 3


async def test_a_queue_in_one_server_holds_up_no_other(world, monkeypatch):
    is_stuck, may_go_on = asyncio.Event(), asyncio.Event()

    async def slow_once(*_):
        if not is_stuck.is_set():
            is_stuck.set()
            await may_go_on.wait()
        return False

    monkeypatch.setattr(ExclusionStore, "is_excluded", slow_once)
    first = asyncio.create_task(opens(world, server=0, channel=0, person=0))
    await is_stuck.wait()
    try:
        assert await asyncio.wait_for(opens(world, server=1, channel=1, person=1), 30)
    finally:
        may_go_on.set()
    assert await first
