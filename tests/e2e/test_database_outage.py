import asyncio
import threading

import pytest

from bot.storage.errors import DatabaseAwayError
from bot.storage.matches import MatchStore
from tests import postgres
from tests.e2e.messages import moves, said, text

# The simulator would sit through shorter delays in real time.
pytestmark = [
    pytest.mark.only_on("postgres"),
    pytest.mark.tuning(
        database_retry_seconds=25, clock_retry_seconds=25, message_retry_seconds=(25,)
    ),
]


async def wait_out(world, seconds):
    # The bot does not dial again within half a second of a failure.
    await asyncio.to_thread(threading.Event().wait, 0.5)
    await world.env.advance_time(seconds)


async def test_an_outage_refuses_moves_stops_the_clock_and_ends_by_itself(bobs_turn, place):
    world = bobs_turn
    await world.env.advance_time(100)
    with postgres.out_of_reach(place.setting):
        refusal = said(await world.tap(world.bob, world.dm(world.bob), "2-6 B"))
        assert "cannot reach my database" in refusal
        assert "cannot reach my database" in said(await world.command(world.cy, "leaderboard"))
        await world.table().delete()
        await world.env.advance_time(600)
    await wait_out(world, 26)

    assert len(world.log()) == 1
    assert "Bob" in text(world.table())
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    assert world.log()[1:] == [("2-6 B", "chosen")]
    await world.env.advance_time(130)
    assert world.log()[2][1] == "timeout"


def lose_the_answer(patch, method):
    write = getattr(MatchStore, method)

    async def kept_but_cut_off(store, change):
        await write(store, change)
        raise DatabaseAwayError

    patch.setattr(MatchStore, method, kept_but_cut_off)


async def test_writes_that_were_kept_though_refused_are_played_on(bobs_turn, place, monkeypatch):
    world, other = bobs_turn, bobs_turn.new_channel()
    with monkeypatch.context() as patch:
        lose_the_answer(patch, "save")
        lose_the_answer(patch, "create")
        await world.tap(world.bob, world.dm(world.bob), "2-6 B")
        await world.command(world.cy, "start", other)
    assert moves(world.dm(world.ann)) == []
    with postgres.out_of_reach(place.setting):
        await world.command(world.cy, "leaderboard")
    await wait_out(world, 26)

    assert "Bob laid 2-6" in text(world.table())
    assert moves(world.dm(world.ann))
    await world.tap(world.dee, world.table(other), "Join")
    await world.command(world.dee, "leave", other)
    assert "Dee" not in text(world.table(other))
