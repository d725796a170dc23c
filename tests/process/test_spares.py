"""Several processes, when one of them or the database fails."""

import asyncio
import signal

import pytest

from tests import postgres
from tests.loopback import screen
from tests.loopback.party import Party
from tests.loopback.process import until
from tests.process.playing import catches_up, harm_done, play_a_move, stored_log, stored_match
from tests.process.test_anywhere import answer


@pytest.fixture
def shards():
    return 2


async def match_at(world, fleet, shard):
    party = Party.gather(world, guild_id=world.add_guild(shard), target=500)
    await play_a_move(fleet, party)
    await catches_up(fleet, party)
    return party


def clock_start(fleet, party):
    ((since,),) = fleet.sql("SELECT since FROM matches WHERE channel_id = ?", party.channel.id)
    return since


def tap_a_move(world, fleet, party):
    (person,) = (each for each in party.people if each.id == stored_match(fleet, party).on_turn)
    hand = party.hand(person)
    return world.tap(person, hand, screen.moves(hand.shown)[0])


async def test_a_frozen_process_is_replaced_and_then_does_nothing(world, fleet):
    await fleet.start()
    own, other = await match_at(world, fleet, 0), await match_at(world, fleet, 1)
    spare, log = await fleet.spare_for(0), stored_log(fleet, own)
    began = {party: clock_start(fleet, party) for party in (own, other)}

    fleet.members[0].signal(signal.SIGSTOP)
    # These wait in its socket, to be read when it wakes.
    tap_a_move(world, fleet, own)
    tap_a_move(world, fleet, other)
    frozen, _ = await fleet.replace(0, spare, signal.SIGSTOP)

    # No DM could be heard, so the other process's clocks get the time back too.
    await until(lambda: all(clock_start(fleet, each) > at + 5 for each, at in began.items()))
    others_log = stored_log(fleet, other)
    assert await fleet.wake(frozen) == []
    assert (stored_log(fleet, own), stored_log(fleet, other)) == (log, others_log)
    for party in (own, other):
        await play_a_move(fleet, party)
    assert harm_done(world, fleet) == {}
    assert " ERROR bot" not in fleet.log


async def test_a_tap_for_a_dead_process_is_answered_and_other_clocks_run_on(world, fleet):
    await fleet.start()
    other, own = await match_at(world, fleet, 0), await match_at(world, fleet, 1)
    began = clock_start(fleet, own)

    await fleet.members[1].kill()
    await answer(tap_a_move(world, fleet, own), "I am restarting")
    others_began = clock_start(fleet, other)
    fleet.members[1] = await fleet.spawn("1/2")

    await until(lambda: clock_start(fleet, own) > began + 4)
    await play_a_move(fleet, own)
    assert clock_start(fleet, other) == others_began
    assert harm_done(world, fleet) == {}


async def test_an_outage_of_the_database_is_explained_and_needs_no_spare(world, fleet):
    await fleet.start()
    parties = [await match_at(world, fleet, shard) for shard in (0, 1)]
    movers = [(p, stored_match(fleet, p).on_turn) for p in parties]
    hands = [p.hand(world.users[user_id]) for p, user_id in movers]

    with postgres.out_of_reach(fleet.postgres):
        await asyncio.sleep(1)
        for hand in hands:
            tapped = world.tap(hand.reader, hand, screen.moves(hand.shown)[0])
            await answer(tapped, "I cannot reach my database")

    for party in parties:
        await play_a_move(fleet, party)
    assert fleet.is_running
    assert harm_done(world, fleet) == {}
