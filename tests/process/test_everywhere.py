"""Strangers whose servers and DMs belong to different processes."""

import pytest

from tests.loopback import screen
from tests.loopback.party import Party
from tests.loopback.process import until
from tests.process.playing import soon
from tests.process.test_anywhere import answer, tap
from tests.process.test_several import channel_at, person_at


@pytest.fixture
def shards():
    return 2


async def test_strangers_of_two_processes_meet_play_and_block(world, fleet):
    # One server each, so neither process knows by itself that there are two.
    channels = [channel_at(world, shard) for shard in (0, 1)]
    await fleet.start()
    one, two = people = [person_at(world, 1), person_at(world, 0)]
    for waiting, (person, channel) in enumerate(zip(people, channels, strict=True)):
        asked = world.command(person, channel, "find", everywhere=True, pace="live")
        card = await answer(asked, f"Waiting now: {waiting}")
        tap(world, person, card, "wait-everywhere")
        await until(lambda card=card: "go to your DMs" in screen.text(card.shown))

    party = Party(world, one.dm, people)
    await until(lambda: all(map(party.hand, people)))
    await soon(
        party.play(until=lambda: len(fleet.sql("SELECT 1 FROM log WHERE cause = 'chosen'")) > 2)
    )
    question = await answer(world.command(two, channels[1], "resign"), "Which")
    tap(world, two, await answer(tap(world, two, question, "resign"), "loss"), "resigned")
    await until(lambda: screen.is_final(party.hand(one).shown))
    await answer(tap(world, one, party.hand(one), "block"), "never pair you")

    assert fleet.sql("SELECT DISTINCT scope_id FROM standings") == [(-1,)]
    assert not [m for channel in channels for m in channel.messages.values() if m.is_lasting]
    assert not any(screen.buttons(m.shown, "withdraw") for m in one.dm.messages.values())
    assert " ERROR " not in fleet.log
