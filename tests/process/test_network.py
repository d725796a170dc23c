"""Faults that only a real connection shows: delay, lost replies, rate limits and silence."""

import asyncio
import sqlite3
import time
from contextlib import closing
from itertools import pairwise

from tests.loopback import routes, screen
from tests.loopback.faults import Fault
from tests.loopback.model import ACKNOWLEDGE_SECONDS
from tests.loopback.party import Party
from tests.loopback.process import until
from tests.process.playing import catches_up, harm_done, long_match, soon, stored_log

LOST_REPLIES = [fault for fault in Fault if fault.takes_effect]
SHUTDOWN_SECONDS = 10


async def with_lost_replies(server, bot, fault, spared):
    """The reply to each request up to the first hands is lost in one of these matches."""
    party = Party.gather(server.world, target=500)
    party.retry_seconds = 1.0
    for channel in party.channels:
        server.faults.plan(channel, *[None] * spared, fault)
    await soon(party.play_moves(3))
    await catches_up(bot, party)
    return party


async def test_with_delay_and_lost_replies_each_thing_has_one_message(server, world, bot):
    server.faults.delay = (0.1, 0.4)
    await bot.start()

    parties = await soon(
        *(with_lost_replies(server, bot, fault, n) for fault in LOST_REPLIES for n in (0, 1))
    )

    assert harm_done(world, bot) == {}
    for channel in (channel for party in parties for channel in party.channels):
        assert sum(screen.is_card(each.shown) for each in channel.messages.values()) == 1


async def test_a_hand_tapped_before_its_post_is_answered_has_one_writer(server, world, bot):
    await bot.start()
    party = Party.gather(world, target=500)
    for person in party.people:
        server.faults.plan(person.dm, Fault.TIMED_OUT_AFTER_EFFECT)
    await soon(party.play_moves(4))
    await catches_up(bot, party)
    hands = [party.hand(person) for person in party.people]

    # An acknowledgement does not wait for an upload, either.
    server.faults.upload_seconds = ACKNOWLEDGE_SECONDS + 0.2
    (my_hand,) = screen.buttons(party.table.shown, "hand")
    taps = [world.tap(person, party.table, my_hand) for person in party.people]
    taps.append(world.command(party.people[0], party.channel, "rules"))
    await until(lambda: all(tap.original and tap.original.shown.files for tap in taps))

    assert all(hand.is_lasting for hand in hands)
    for hand in hands:
        edits = [each.components for each in world.versions if each.message_id == hand.id]
        assert not [this for this, then in pairwise(edits) if this == then]
    assert harm_done(world, bot) == {}


async def test_outages_and_limits_are_waited_out_in_silence(server, world, bot):
    faults, served = server.faults, server.served
    faults.outage.last(600)
    await bot.spawn()
    await until(lambda: served)
    faults.outage.last(0)
    await until(world.gateway.is_connected)
    parties = await soon(*(long_match(world, bot) for _ in range(5)))
    await soon(*(catches_up(bot, party) for party in parties))
    await until(lambda: time.monotonic() - served[-1].at > 0.5)
    world.expire_tokens(*(party.channel for party in parties))

    faults.global_limit.last(60)
    world.delete(parties[0].table)
    await until(lambda: served[-1].status == 429)
    await soon(*(party.play_moves(1) for party in parties))
    await asyncio.sleep(1)

    assert sum(request.status == 429 for request in served) == 1
    assert await bot.terminate(SHUTDOWN_SECONDS) == 0


async def test_a_limit_that_resets_in_minutes_does_not_stop_a_second_thread(server, world, bot):
    await bot.start()
    guild_id, host = world.add_guild(), world.add_user()
    channel = world.add_channel(guild_id)
    with closing(sqlite3.connect(bot.database)) as database, database:
        database.execute("INSERT INTO servers (guild_id, own_thread) VALUES (?, 1)", [guild_id])

    for count in (1, 2):
        world.command(host, channel, "start")
        await until(
            lambda count=count: len(bot.sql("SELECT DISTINCT match_id FROM posts")) == count
        )

    assert sum(each.route.answer is routes.open_thread for each in server.served) == 2


async def test_a_silent_gateway_costs_no_turn_and_sigterm_ends_a_reconnect(world, bot):
    bot.setup = bot.setup._replace(turn_seconds=4)
    await bot.start()
    party, gateway = await long_match(world, bot), world.gateway
    await catches_up(bot, party)
    before = stored_log(bot, party)

    gateway.fall_silent()
    await until(lambda: gateway.heard["resume"])
    resumed_at = time.monotonic()
    assert stored_log(bot, party) == before
    await until(lambda: stored_log(bot, party) != before)
    assert time.monotonic() - resumed_at > 2

    gateway.is_stalling, connections = True, gateway.heard["connection"]
    gateway.drop(resumable=True)
    await until(lambda: gateway.heard["connection"] > connections)
    assert await bot.terminate(SHUTDOWN_SECONDS) == 0


async def test_a_command_that_was_held_up_displaces_no_match_that_began_after_it(world, bot):
    bot.setup = bot.setup._replace(bugs=("tests.process.bugs:first_table_held_up",))
    await bot.start()
    person, channel = world.add_user(), world.add_channel(world.add_guild())

    held_up = world.command(person, channel, "start")
    await until(lambda: held_up.acknowledged_at)
    world.command(person, channel, "solo")
    await until(lambda: screen.text(held_up.original.shown))

    assert "already has a match" in screen.text(held_up.original.shown)
    assert bot.sql("SELECT status, has_table FROM matches") == [("playing", True)]
