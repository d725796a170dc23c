"""A channel that is shut or gone, or that takes no files, ends no play."""

import discord
import pytest

from tests.e2e.messages import alts, labels, moves, text
from tests.e2e.test_faults import bob_moves
from tests.e2e.world import ANN_OPENS
from tests.features.tournaments.night import Night


def shut(world, code=50013, method="*"):
    status = {10003: 404, 50083: 400}.get(code, 403)
    path = f"/channels/{world.channel.id}/*"
    world.env.inject_error(method, path, status=status, code=code, times=None)


async def reopen(world):
    world.env.backend.faults.clear()
    world.env.backend.announce_channel_update(world.channel.id)
    await world.env.settle()


async def bury(world):
    for _ in range(6):
        await world.dee.send(world.channel, "chat")


def requests_to_channel(world, since):
    return [
        r for r in world.env.http_requests[since:] if f"/channels/{world.channel.id}/" in r.path
    ]


@pytest.mark.parametrize(("code", "tries"), [(50001, 2), (50013, 4), (50083, 2), (160005, 2)])
async def test_play_goes_on_in_the_hands_and_the_table_returns(bobs_turn, code, tries):
    world = bobs_turn
    await world.restart()
    shut(world, code)
    sent = len(world.env.http_requests)
    for _ in range(3):
        await world.move(world.ann, world.bob)
    assert world.status() == "playing"
    assert len(requests_to_channel(world, sent)) == tries
    assert "laid" not in text(world.table())

    await reopen(world)
    (table,) = world.posts()
    assert " laid " in text(table)


async def test_a_result_is_scored_and_shown_once_the_channel_is_back(bobs_turn):
    world = bobs_turn
    await world.restart()
    shut(world)
    await world.resign(world.bob)
    assert world.sql("SELECT count(*) FROM results") == [(2,)]
    await world.restart(downtime=60)
    await reopen(world)
    assert "Ann won the match" in text(world.table())


async def test_a_buried_table_that_cannot_move_stays_and_is_edited(bobs_turn):
    world, before = bobs_turn, bobs_turn.table().id
    await bury(world)
    shut(world, method="POST")
    await bob_moves(world)
    assert (world.table().id, "Bob laid 2-6" in text(world.table())) == (before, True)
    await reopen(world)
    (table,) = world.posts()
    assert table.id != before


async def test_a_move_down_that_a_crash_cut_off_leaves_one_table(bobs_turn):
    world = bobs_turn
    await bury(world)
    world.env.inject_error("DELETE", "*", status=503, times=None)
    await bob_moves(world)
    first, _ = world.posts()
    await world.env.bot.close()
    world.env.backend.faults.clear()
    posted = [r.json["nonce"] for r in requests_to_channel(world, 0) if r.method == "POST"][-1]
    sent = len(world.env.http_requests)
    await world.restart()
    repeat = requests_to_channel(world, sent)[0]
    assert (repeat.method, repeat.json["nonce"]) == ("POST", posted)
    assert first.id not in [each.id for each in world.posts()]


@pytest.mark.parametrize(("shut_for", "times_out"), [(300, False), (1200, True)])
async def test_a_turn_that_nothing_can_show_waits_but_not_for_ever(
    world, dealer, shut_for, times_out
):
    dealer.stack(ANN_OPENS)
    world.close_dms(world.bob)
    await world.begin(world.ann, world.bob)
    await world.restart()
    shut(world)
    await world.env.advance_time(shut_for)
    await reopen(world)
    await world.env.advance_time(100)
    assert ("timeout" in [cause for _, cause in world.log()]) == times_out


async def test_a_channel_found_to_be_gone_is_not_asked_again(bobs_turn):
    world = bobs_turn
    await world.restart()
    shut(world, 10003)
    sent = len(world.env.http_requests)
    await bob_moves(world)
    await world.move(world.ann, world.bob)
    assert world.sql("SELECT status, has_table FROM matches") == [("playing", False)]
    assert len(requests_to_channel(world, sent)) == 2


@pytest.mark.parametrize("event", ["channel deleted", "thread locked", "thread deleted", "kicked"])
async def test_only_losing_the_server_ends_a_match(world, event):
    parent = world.guild.create_text_channel("parent")
    thread = await world.env.bot.get_channel(parent.id).create_thread(
        name="game", type=discord.ChannelType.public_thread
    )
    channel = parent.threads[0] if "thread" in event else parent
    await world.begin(world.ann, world.bob, channel=channel)
    if event == "kicked":
        await world.env.bot.get_guild(world.guild.id).leave()
    elif event == "thread locked":
        world.env.backend.channels[thread.id].thread_metadata.locked = True
        world.env.backend.announce_channel_update(thread.id)
    else:
        world.env.backend.delete_channel(channel.id)
    await world.env.settle()
    if event == "kicked":
        assert world.status() == "unreachable"
        assert moves(world.dm(world.ann, channel)) == moves(world.dm(world.bob, channel)) == []
        assert "can no longer post" in text(world.dm(world.ann, channel))
    else:
        player = next(each for each in (world.ann, world.bob) if moves(world.dm(each, channel)))
        await world.tap(player, hand := world.dm(player, channel), moves(hand)[0])
        assert (world.status(), world.log()[1][1]) == ("playing", "chosen")


async def test_with_neither_dms_nor_a_channel_a_match_ends_unscored(world, dealer):
    dealer.stack(ANN_OPENS)
    world.close_dms(world.bob)
    await world.begin(world.ann, world.bob)
    world.env.backend.delete_channel(world.channel.id)
    await world.env.advance_time(150)
    assert (world.status(), len(world.log())) == ("unreachable", 1)
    assert "can no longer post" in text(world.dm(world.ann))


async def test_a_lobby_closes_with_its_channel(world):
    await world.lobby(world.ann)
    world.env.backend.delete_channel(world.channel.id)
    await world.env.settle()
    assert world.status() == "unreachable"


@pytest.mark.parametrize(("status", "code"), [(403, 400001), (403, 50013)])
async def test_refused_files_give_way_to_words_and_come_back(bobs_turn, status, code):
    world = bobs_turn
    await world.restart()
    world.env.inject_error("PATCH", f"/channels/{world.channel.id}/*", status=status, code=code)
    await bob_moves(world)
    assert "End B shows 2" in text(world.table())
    assert not alts(world.table())
    await world.env.advance_time(121)
    assert alts(world.table())
    assert len(world.posts()) == 1


async def test_a_private_answer_goes_in_words_too(world):
    world.env.inject_error("PATCH", "/webhooks/*", status=403, code=400001)
    await world.command(world.ann, "puzzle")
    (puzzle,) = world.channel.history(viewer=world.ann)
    assert moves(puzzle)
    assert "A chain of" in text(puzzle)


@pytest.mark.parametrize("method", ["POST", "*"])
async def test_a_tournament_and_its_series_outlast_a_locked_channel(world, method):
    night = Night(world)
    await night.create(start="in 30 minutes", weekly=True)
    await night.join(world.ann, world.bob, world.cy)
    await world.restart(downtime=1801)
    await bury(world)
    shut(world, method=method)
    await night.play_round()
    assert ("Round 2 of" in night.text) == (method == "POST")
    await night.play_out()
    stages = "SELECT stage FROM tournaments ORDER BY id"
    assert world.sql(stages) == [("finished",), ("sign-up",)]

    await reopen(world)
    shown = sorted(labels(post)[0] for post in world.posts())
    assert shown == ["Join", "Standings"]


@pytest.mark.parametrize("lost", ["channel", "server"])
async def test_a_sign_up_and_its_series_end_with_their_place(world, lost):
    await Night(world).create(start="in 30 minutes", weekly=True)
    if lost == "server":
        await world.env.bot.get_guild(world.guild.id).leave()
    else:
        world.env.backend.delete_channel(world.channel.id)
    await world.env.settle()
    assert world.sql("SELECT stage FROM tournaments") == [("cancelled",)]
    assert lost == "server" or world.sql("SELECT settled FROM tournaments") == [(True,)]
