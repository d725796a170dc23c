"""Discord fails, and the bot catches up with no help from the players.

Many cases share one process, because most of their time is spent waiting.
"""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial

from tests.loopback import screen
from tests.loopback.captions import TILE
from tests.loopback.faults import Fault
from tests.loopback.party import Party
from tests.loopback.process import until
from tests.loopback.server import TOKEN
from tests.process.playing import catches_up, harm_done, long_match, play_a_move, soon, stored_log


async def heals_after(world, bot, mishap):
    party = await long_match(world, bot)
    await catches_up(bot, party)
    mishap(party)
    await play_a_move(bot, party)
    await catches_up(bot, party)


async def test_each_kind_of_failed_request_heals_and_the_log_keeps_its_secrets(server, world, bot):
    def fail_once_everywhere(fault, party):
        for channel in party.channels:
            server.faults.plan(channel, fault)

    def expire_tokens(party):
        world.expire_tokens(*party.channels)

    mishaps = [partial(fail_once_everywhere, fault) for fault in Fault]
    mishaps += [expire_tokens, lambda party: world.delete(party.table)]
    await bot.start()

    await soon(*(heals_after(world, bot, mishap) for mishap in mishaps))

    assert set(server.faults.struck) == set(Fault)
    assert 401 in {request.status for request in server.served}
    assert harm_done(world, bot) == {}
    assert " WARNING " in bot.log
    assert " ERROR " not in bot.log
    assert not [token for token in (TOKEN, *world.interactions) if token in bot.log]
    assert not TILE.findall(bot.log)


async def idle_lobby(world, bot):
    party = Party.gather(world)
    await soon(party.play(until=lambda: party.table))
    await until(lambda: bot.sql("SELECT 1 FROM posts WHERE message_id = ?", party.table.id))
    return party


async def test_a_lobby_deleted_before_the_bot_could_note_it_down_is_posted_again(
    server, world, bot
):
    await bot.start()
    party = await idle_lobby(world, bot)

    with closing(sqlite3.connect(bot.database)) as slow_disk:

        def stall(method, *_):
            if method == "POST" and not slow_disk.in_transaction:
                slow_disk.execute("BEGIN IMMEDIATE")

        # From the new post on: before it, the bot notes that one is owed.
        server.on_request = stall
        world.delete(party.table)
        await soon(party.see(lambda: party.table))
        server.on_request = lambda *_: None
        assert slow_disk.in_transaction
        world.delete(party.table)
        # Lets the news arrive while the message is still in no row of the database.
        await asyncio.sleep(0.2)

    await soon(party.see(lambda: party.table))
    assert screen.is_lobby(party.table.shown)


async def test_a_dropped_gateway_heals_with_its_session_or_without(world, bot):
    await bot.start()
    party = await long_match(world, bot)
    await catches_up(bot, party)
    before, gateway = stored_log(bot, party), world.gateway

    # The one tap is made while the bot is cut off, and reaches it when the session resumes.
    gateway.drop(resumable=True)
    await soon(party.play_moves(1))
    await until(lambda: stored_log(bot, party) != before)
    assert (gateway.heard["identify"], gateway.heard["resume"]) == (1, 1)

    # With the session goes the news that this lobby's message was deleted.
    waiting = await idle_lobby(world, bot)
    gateway.drop(resumable=False)
    world.delete(waiting.table)
    await soon(waiting.see(lambda: waiting.table))
    await until(gateway.is_connected)
    await play_a_move(bot, party)
    assert gateway.heard["identify"] == 2
    assert harm_done(world, bot) == {}
