"""The real process, tuned so that one table is a crowd."""

from dataclasses import replace

import pytest

from bench.soak import Plan, soak
from tests.loopback import screen
from tests.loopback.faults import Fault
from tests.loopback.launcher import CROWDED, Setup
from tests.loopback.model import ACKNOWLEDGE_SECONDS
from tests.loopback.process import until
from tests.process.playing import catches_up, harm_done, play_a_move, stored_match
from tests.process.test_restarting import counted_edits_of_a_move, match_where_both_have_tapped
from tests.process.test_soak import SHORT

_UPDATE_MESSAGE = 7


def crowded(setup, **tuning):
    return setup._replace(tuning=CROWDED | {"held_table_seconds": 0.2} | tuning)


async def test_a_move_is_acknowledged_with_the_new_hand(server, world, bot):
    bot.setup = crowded(bot.setup, answer_by_edit_seconds=2.5)
    party, answers = await match_where_both_have_tapped(world, bot), []
    server.on_request = lambda _, path, body: path.endswith("/callback") and answers.append(body)

    await play_a_move(bot, party)
    await catches_up(bot, party)
    await until(lambda: answers)

    assert {each["type"] for each in answers} == {_UPDATE_MESSAGE}
    assert harm_done(world, bot) == {}


@pytest.mark.parametrize("trouble", ["slow upload", Fault.DROPPED_AFTER_EFFECT, Fault.BAD_GATEWAY])
async def test_a_move_is_acknowledged_in_time_whatever_befalls_that_hand(
    server, world, bot, trouble
):
    bot.setup = crowded(bot.setup)
    party = await match_where_both_have_tapped(world, bot)
    player = world.users[stored_match(bot, party).on_turn]
    hand = party.hand(player)
    before = hand.shown
    if trouble == "slow upload":
        server.faults.upload_seconds = ACKNOWLEDGE_SECONDS + 0.2
    else:
        server.faults.plan(player.dm, trouble)

    tap = world.tap(player, hand, screen.moves(before)[0])
    await until(lambda: tap.acknowledged_at)
    server.faults.upload_seconds = 0
    await until(lambda: hand.shown is not before)

    assert all(each.caption for each in hand.shown.files.values())
    assert " ERROR " not in bot.log


async def test_a_refused_tap_is_answered_in_private_and_its_hand_still_follows(world, bot):
    bot.setup = crowded(bot.setup)
    party = await match_where_both_have_tapped(world, bot)
    player = world.users[stored_match(bot, party).on_turn]
    hand = party.hand(player)
    aim = screen.aim_of(screen.moves(hand.shown)[0])

    stale = world.tap(player, hand, f"bd:move:{aim.match_id}:{aim.position - 1}:draw")
    await until(lambda: stale.has_reply)
    for _ in range(3):
        await play_a_move(bot, party)
    await catches_up(bot, party)

    assert stale.original is hand
    assert party.hand(player) is hand
    assert harm_done(world, bot) == {}


async def test_hands_cost_no_requests_after_a_kill(server, world, bot):
    bot.setup = crowded(bot.setup, keep_tokens_seconds=0.2)
    party = await match_where_both_have_tapped(world, bot)
    hands = {(party.hand(person).id,) for person in party.people}
    await until(lambda: hands <= {*bot.sql("SELECT message_id FROM kept_tokens")})

    await bot.kill()
    await bot.start()

    # A tap would lend a new token, but only to its own hand.
    assert await counted_edits_of_a_move(server, bot, party) == []
    assert harm_done(world, bot) == {}


async def test_a_short_soak_finds_nothing(tmp_path):
    report = await soak(
        replace(SHORT, matches=2, kills=1, fault_chance=0.01, setup=crowded(SHORT.setup)), tmp_path
    )

    assert (report.findings.found(), report.troubles) == ({}, [])


async def test_the_soak_finds_a_hand_at_rest_that_shows_anothers_tiles(tmp_path):
    bugs = ("tests.process.bugs:anothers_tiles_in_the_rack",)
    setup = crowded(Setup(draws=False, pauses=False, bugs=bugs, seed=1))

    report = await soak(Plan.calm(matches=1, setup=setup), tmp_path)

    assert report.findings.tiles_leaked
