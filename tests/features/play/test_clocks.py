import re

import pytest

from tests.e2e.messages import answer, moves, said, text
from tests.e2e.world import ANN_OPENS

DAY = 86_400


def alerts(channel):
    return [m for m in channel.history() if "your turn at Bendomino" in m.content]


def seconds_left(world):
    deadline = int(re.search(r"<t:(\d+):R>", text(world.table()))[1])
    return pytest.approx(deadline - world.env.now().timestamp(), abs=2)


async def test_one_alert_after_30_idle_seconds_and_then_it_is_tidied(bobs_turn):
    world, dms = bobs_turn, bobs_turn.bob.user.dm_channel
    assert seconds_left(world) == 120
    await world.env.advance_time(28)
    assert alerts(dms) == []
    await world.env.advance_time(4)
    (alert,) = alerts(dms)
    await world.restart()
    await world.env.advance_time(60)
    assert [message.id for message in alerts(dms)] == [alert.id]
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    await world.env.advance_time(1)
    assert alerts(dms) == alerts(world.ann.user.dm_channel) == []


async def test_slow_play_alerts_at_once_and_alerts_can_be_turned_off(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob, pace="slow")
    assert seconds_left(world) == DAY
    dms = world.bob.user.dm_channel
    assert "alerts are off" in said(await world.tap(world.bob, alerts(dms)[0], "Turn alerts off"))
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    assert len(alerts(world.ann.user.dm_channel)) == 1
    await world.tap(world.ann, world.dm(world.ann), "0-2 B")
    assert alerts(dms) == []
    await world.env.advance_time(DAY + 1)
    assert world.log()[3][1] == "timeout"


async def test_with_closed_dms_the_alert_is_a_mention(world, dealer):
    dealer.stack(ANN_OPENS)
    world.close_dms(world.bob)
    await world.begin(world.ann, world.bob, pace="slow")
    (alert,) = alerts(world.channel)
    assert [user.id for user in alert.mentions] == [world.bob.id]
    await world.tap(world.bob, answer(await world.tap(world.bob, alert, "My hand")), "2-6 B")
    assert alerts(world.channel) == []


async def test_a_plain_move_is_made_when_time_runs_out(bobs_turn):
    world = bobs_turn
    await world.env.advance_time(118)
    assert len(world.log()) == 1
    await world.env.advance_time(4)
    assert world.log()[1] == ("2-6 A", "timeout")
    assert "Time ran out: Bob laid 2-6 at A." in text(world.table())


async def test_three_missed_turns_hand_the_seat_over_and_it_can_be_taken_back(bobs_turn):
    world = bobs_turn
    await world.draw_by_hand(world.ann, world.bob)
    for missed in (1, 2, 3):
        assert "away" not in text(world.table())
        await world.env.advance_time(121)
        assert world.sql("SELECT missed_turns FROM seats WHERE seat = 1") == [(missed,)]
        await world.take_turn(world.ann)
    assert "away, a computer plays" in text(world.table())
    assert "computer" in [cause for _, cause in world.log()]
    assert "A computer is playing your seat" in text(world.dm(world.bob))
    assert "Take my seat back" in said(await world.command(world.bob, "play", move="draw"))

    await world.tap(world.bob, world.dm(world.bob), "Take my seat back")
    await world.take_turn(world.ann)
    assert "away" not in text(world.table())
    assert moves(world.dm(world.bob))


async def test_a_move_of_ones_own_clears_the_count(bobs_turn):
    world = bobs_turn
    await world.draw_by_hand(world.ann, world.bob)
    await world.env.advance_time(121)
    await world.take_turn(world.ann)
    await world.move(world.bob)
    assert world.sql("SELECT missed_turns FROM seats") == [(0,), (0,)]


async def test_a_match_that_everyone_ignores_ends_and_frees_its_channel(bobs_turn):
    world = bobs_turn
    await world.env.advance_time(6 * 121)
    assert "Everyone has left" in text(world.table())
    log = world.log()
    await world.env.advance_time(600)
    assert world.log() == log
    assert alerts(world.ann.user.dm_channel) == []
    await world.lobby(world.cy)
    assert world.status() == "lobby"


async def test_an_idle_lobby_expires(world):
    await world.lobby(world.ann)
    await world.env.advance_time(800)
    await world.tap(world.bob, world.table(), "Join")
    await world.env.advance_time(170)
    assert world.status() == "lobby"
    await world.env.advance_time(11)
    assert (world.status(), world.posts()) == ("expired", [])


async def test_downtime_is_not_charged(bobs_turn):
    world = bobs_turn
    await world.env.advance_time(50)
    await world.restart(downtime=3 * DAY)
    assert seconds_left(world) == 70
    await world.env.advance_time(65)
    assert len(world.log()) == 1
    await world.env.advance_time(10)
    assert world.log()[1][1] == "timeout"


async def test_clocks_stop_while_the_gateway_is_down(bobs_turn):
    world = bobs_turn
    shard = world.env.bot.get_shard(0)
    await world.env.advance_time(5)
    with world.env._bot_scope():
        await shard.disconnect()
    await world.env.advance_time(600)
    assert len(world.log()) == 1
    with world.env._bot_scope():
        await shard.connect()
    await world.env.settle()
    assert seconds_left(world) == 115
    await world.env.advance_time(117)
    assert world.log()[1][1] == "timeout"
