"""A clock runs only while its player can see their turn and answer."""

from functools import partial
from unittest.mock import Mock

import discord
import pytest

from bot.chat.matches import message_sync
from bot.chat.matches.turn_watch import TurnWatch
from bot.storage.models import Pace, Shard
from bot.tables.pauses import Pauses
from tests.e2e.messages import answer, moves, said, text
from tests.e2e.world import ANN_OPENS
from tests.features.play.test_clocks import alerts, seconds_left

RETRY = 21

# The simulator would sit through shorter delays in real time.
pytestmark = pytest.mark.tuning(message_retry_seconds=(RETRY,), clock_retry_seconds=100)


def begin_outage(world):
    for path in ("/channels/*", "/webhooks/*"):
        world.env.inject_error("*", path, status=503, times=None)


async def recover(world, is_back):
    world.env.backend.faults.clear()
    await wait_for(world, is_back)


async def wait_for(world, is_back):
    for _ in range(RETRY + 1):
        if not is_back():
            await world.env.advance_time(1)
    assert is_back()


def timeouts(world):
    return [entry for entry in world.log() if entry[1] == "timeout"]


@pytest.mark.parametrize("seconds", [45, 13 * 60])
async def test_a_turn_that_an_outage_hid_has_its_full_time_once_it_is_shown(bobs_turn, seconds):
    world = bobs_turn
    await world.restart()
    begin_outage(world)
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    sent = len(world.env.http_requests)
    await world.env.advance_time(seconds)
    assert not moves(world.dm(world.ann))
    assert len(world.env.http_requests) - sent < 10 + seconds / RETRY

    await recover(world, lambda: moves(world.dm(world.ann)))

    assert "Bob laid 2-6" in text(world.table())
    assert (seconds_left(world), timeouts(world)) == (120, [])
    await world.env.advance_time(122)
    assert timeouts(world)


async def test_an_outage_that_begins_unnoticed_in_mid_turn_costs_nothing(bobs_turn):
    world = bobs_turn
    await world.env.advance_time(60)
    (alert,) = alerts(world.bob.user.dm_channel)
    before = text(world.table())
    begin_outage(world)
    await world.env.advance_time(13 * 60)

    await recover(world, lambda: text(world.table()) != before)

    assert (seconds_left(world), timeouts(world)) == (120, [])
    (reworded,) = alerts(world.bob.user.dm_channel)
    assert reworded.id == alert.id
    assert reworded.content.split()[-1].rstrip(".") in text(world.table())


async def test_a_lobby_outlasts_an_outage(world):
    await world.lobby(world.ann)
    await world.env.advance_time(890)
    begin_outage(world)
    await world.env.advance_time(100)
    world.env.backend.faults.clear()
    await world.env.advance_time(600)
    assert world.status() == "lobby"
    await world.env.advance_time(400)
    assert world.status() == "expired"


async def test_a_hand_found_missing_at_the_deadline_is_posted_with_its_full_time(bobs_turn):
    world, hand = bobs_turn, bobs_turn.dm(bobs_turn.bob)
    del world.env.backend.messages[hand.channel.id][hand.id]
    await world.env.advance_time(121)
    assert moves(world.dm(world.bob))
    assert (seconds_left(world), timeouts(world)) == (119, [])


async def test_a_turn_that_the_last_run_never_showed_has_its_full_time(bobs_turn):
    world = bobs_turn
    begin_outage(world)
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    await world.env.advance_time(100)
    await world.env.bot.close()
    world.env.backend.faults.clear()
    await world.restart()
    assert moves(world.dm(world.ann))
    assert seconds_left(world) == 120


async def test_dms_opened_too_fast_point_to_my_hand_and_follow_later(world, dealer):
    dealer.stack(ANN_OPENS)
    world.env.inject_error("POST", "/users/@me/channels", status=400, code=40003, times=None)
    await world.begin(world.ann, world.bob)
    assert sum(each.path == "/users/@me/channels" for each in world.env.http_requests) <= 2
    await world.env.advance_time(31)

    (alert,) = alerts(world.channel)
    seen = world.channel.history(viewer=world.bob)
    (notice,) = (message for message in seen if "not let me DM you" in text(message))
    assert [user.id for user in alert.mentions] == [world.bob.id]
    assert moves(answer(await world.tap(world.bob, notice, "My hand")))
    await recover(world, lambda: world.dm(world.bob))


async def test_with_no_dm_for_longer_than_a_turn_the_clock_waits_for_word_of_my_hand(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.lobby(world.ann, world.bob)
    await world.restart()
    refuse_dms = partial(world.env.inject_error, "POST", "/users/@me/channels", times=None)
    refuse_dms(status=400, code=40003)
    world.env.inject_error("POST", f"/channels/{world.channel.id}/*", status=503, times=None)
    await world.tap(world.ann, world.table(), "Start")
    await world.env.advance_time(150)
    world.env.backend.faults.clear()
    refuse_dms(status=400, code=40003)
    await wait_for(world, lambda: any("not let me DM" in each.content for each in world.posts()))

    assert (seconds_left(world), timeouts(world), world.dm(world.bob)) == (120, [], None)
    await world.env.advance_time(122)
    assert timeouts(world)


async def test_a_pause_of_one_shard_spares_the_servers_of_the_others(bobs_turn):
    world, pauses = bobs_turn, bobs_turn.env.bot.parts.get(Pauses)
    ours = (world.guild.id >> 22) % 3
    for shard, left in [(Shard((ours + 1) % 3, 3), 80), (Shard(ours, 3), 80)]:
        with world.env._bot_scope():
            pauses.begin("test", shard=shard)
        await world.env.advance_time(40)
        with world.env._bot_scope():
            pauses.end("test")
        await world.env.settle()
        assert seconds_left(world) == left


async def test_clocks_wait_for_the_last_of_several_pauses(bobs_turn):
    world, pauses = bobs_turn, bobs_turn.env.bot.parts.get(Pauses)
    with world.env._bot_scope():
        pauses.begin("one")
        pauses.begin("other")
        pauses.end("one")
    await world.env.advance_time(600)
    assert timeouts(world) == []


async def test_too_many_threads_to_wake_one_is_explained_and_waited_out(world, dealer):
    dealer.stack(ANN_OPENS)
    parent = world.guild.create_text_channel("parent")
    await world.env.bot.get_channel(parent.id).create_thread(
        name="game", type=discord.ChannelType.public_thread
    )
    (thread,) = parent.threads
    await world.begin(world.ann, world.bob, channel=thread)
    await world.restart()
    world.env.inject_error("PATCH", f"/channels/{thread.id}/*", status=400, code=50083, times=None)
    world.env.inject_error("POST", f"/channels/{thread.id}/*", status=400, code=160006, times=None)

    result = await world.tap(world.bob, world.dm(world.bob, thread), "2-6 B")

    assert "too many active threads" in said(result)
    await recover(world, lambda: "Bob laid 2-6" in text(world.table(thread)))
    assert world.status() == "playing"


@pytest.mark.parametrize(("seconds_to_save", "restarts"), [(1, 0), (7, 1)])
def test_a_turn_is_late_from_when_it_began_even_if_saving_it_was_what_was_slow(
    seconds_to_save, restarts
):
    clock, timekeeper = Mock(), Mock()
    watch = TurnWatch(clock, timekeeper)
    for turn_number, since, shown_at in [(1, 0, 0), (2, 50, 50 + seconds_to_save)]:
        clock.now.return_value = shown_at
        watch.fell_behind()
        watch.caught_up(Mock(turn_number=turn_number, since=since, pace=Pace.LIVE), place=1)
    assert timekeeper.restart_clock.call_count == restarts


async def test_after_a_crash_the_match_that_has_waited_longest_is_shown_first(
    bobs_turn, monkeypatch
):
    # One at a time, or the order would be that in which their reads and pictures happen to end.
    monkeypatch.setattr(message_sync, "_FIRST_CATCH_UPS", 1)
    monkeypatch.setattr(message_sync, "_CATCH_UPS_PER_SECOND", 1 / 15)
    world, later = bobs_turn, bobs_turn.new_channel()
    await world.env.advance_time(10)
    await world.begin(world.cy, world.dee, channel=later)
    await world.env.bot.close()
    world.sql("UPDATE matches SET shown_revision = 0")
    sent = len(world.env.http_requests)

    await world.restart(downtime=1)
    await world.env.advance_time(16)

    paths = [each.path for each in world.env.http_requests[sent:]]
    tables = [
        f"/channels/{each.id}/messages/{world.table(each).id}" for each in (world.channel, later)
    ]
    assert [path for path in paths if path in tables] == tables
