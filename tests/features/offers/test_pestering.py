"""One limit on the notifications that a person can cause, whichever way they go about it."""

from bot.chat.incoming.person_limit import NOTIFICATIONS
from tests.e2e.messages import said, text
from tests.features.offers.test_challenge import challenge
from tests.features.offers.test_find import find, name_role, offered


async def pester(world, times):
    for number in range(times):
        offer = await challenge(world, world.ann, world.member(f"Member {number}"))
        await world.tap(world.ann, offer, "Withdraw")


def notices(player):
    return [each.content for each in player.user.dm_channel.history() if each.content]


async def test_once_challenges_have_used_it_up_nothing_else_notifies(world):
    ann, bob, other = world.ann, world.bob, world.new_channel()
    await name_role(world)
    await pester(world, NOTIFICATIONS.times + 1)
    assert len(world.pings()) == NOTIFICATIONS.times

    await find(world, ann)
    await world.tap(bob, offered(world)[0], "Tell me next time")
    waits = await find(world, ann)
    assert "many times in a row" in said(await world.tap(ann, waits, "Ping the role"))
    await world.lobby(bob, ann, channel=other)
    assert "Ann" in text(world.table(other))
    await world.tap(bob, world.table(other), "Start")
    await world.command(ann, "stop", other)
    assert "asked to stop" in text(world.dm(bob, other))
    assert notices(bob) == []
    await world.resign(ann, other)
    assert "no notification" in said(await world.tap(ann, world.table(other), "Rematch"))
    assert len(world.pings()) == NOTIFICATIONS.times

    await world.env.advance_time(3601)
    await challenge(world, ann, world.cy)
    assert len(world.pings()) == NOTIFICATIONS.times + 1


async def test_joins_and_requests_to_stop_count_towards_it(world):
    await pester(world, NOTIFICATIONS.times - 3)
    await world.lobby(world.bob, world.ann)
    await world.tap(world.bob, world.table(), "Start")
    for is_notified in (True, True, False):
        await world.command(world.ann, "stop")
        assert any("asked to stop" in each for each in notices(world.bob)) == is_notified
        await world.tap(world.bob, world.table(), "Keep playing")
