import json
from unittest.mock import AsyncMock

import pytest

from bot.features.offers.everywhere import matchmaker
from bot.features.offers.everywhere.matchmaker import Matchmaker
from bot.runtime.strain import Strain
from tests.e2e.messages import answer, labels, moves, said, text
from tests.features.offers.test_find import find, pairs, waiting


@pytest.fixture
async def zed(world):
    """Someone of a second server, where they have a nickname."""
    guild = world.env.create_guild()
    zed = guild.add_member(world.env.create_user("Zed"), nick="Captain of the Secret Club")
    zed.home = guild.create_text_channel("secret-club")
    await world.env.settle()
    return zed


def dms(player):
    return [each for each in player.user.dm_channel.history() if not each.flags.ephemeral]


def hand(player):
    return [each for each in dms(player) if "Everywhere" in text(each)][-1]


async def consent(world, player):
    return await find(world, player, getattr(player, "home", None), everywhere=True)


async def enter(world, *players, pace="Live"):
    await world.env.advance_time(1)
    for player in players:
        result = await world.tap(player, await consent(world, player), pace)
    return result


async def finish(world, winner, loser):
    for _ in range(4):
        player = winner if moves(hand(winner)) else loser
        await world.tap(player, hand(player), moves(hand(player))[0])
    await world.tap(loser, answer(await world.tap(loser, hand(loser), "Resign")), "Resign")


async def test_it_is_not_offered_in_one_server(world):
    assert "only one server" in text(await consent(world, world.ann))
    assert "Look everywhere" not in labels(await find(world, world.ann))
    in_dm = await world.ann.user.slash("bendomino find")
    assert "only in a server that has added me" in said(in_dm)


async def test_strangers_play_in_their_hands_and_learn_nothing_of_each_others_server(world, zed):
    ann = world.ann
    await world.tap(
        ann, answer(await world.tap(ann, await find(world, ann), "Look everywhere")), "Live"
    )
    asked = await consent(world, zed)
    assert "your display name, Zed, and your rating there, 1000?" in text(asked)
    assert "Waiting now: 1**\n-# First to 30 · Live" in text(asked)
    assert pairs(world) == []

    await world.tap(zed, asked, "Live")
    assert (waiting(world), pairs(world)) == ([], [("Ann", "Zed", "live")])
    assert (world.posts(), len(dms(ann)), len(dms(zed))) == ([], 1, 1)
    await world.restart()
    await world.env.advance_time(31)
    assert any("It is your turn" in each.content for each in dms(ann) + dms(zed))
    await finish(world, ann, zed)
    replay = answer(await world.tap(ann, hand(ann), "Replay"))
    assert json.loads(await replay.attachments[-1].read())["seats"] == ["Ann", "Zed"]

    assert "Rematch" not in labels(hand(ann))
    assert "Nobody is on this board" in said(await world.command(ann, "leaderboard"))
    ladder = answer(await world.tap(ann, await consent(world, ann), "Ladder"))
    assert text(ladder).index("**Ann**") < text(ladder).index("**Zed**")
    board = answer(await world.command(ann, "leaderboard"))
    await world.choose(ann, board, "everywhere")
    assert "**Zed**" in text(world.channel.history(viewer=ann)[-1])
    seen = [*ann.user.dm_channel.history(), *world.channel.history(viewer=ann)]
    everything = str([(text(each), [c.to_dict() for c in each.components]) for each in seen])
    for secret in ("Captain", zed.id, zed.home.id, zed.guild.id, "<#0>"):
        assert str(secret) not in everything
    assert world.posts(zed.home) == []


async def test_the_ladder_does_not_tell_namesakes_apart_by_their_ids(world, zed):
    twin = world.member("Zed")
    await enter(world, twin, zed)
    await finish(world, twin, zed)
    ladder = said(await world.tap(twin, await consent(world, twin), "Ladder"))
    assert (ladder.count("**Zed**"), str(zed.id)[-4:] in ladder) == (2, False)


async def test_plain_find_in_a_dm_waits_there_and_says_when_nobody_came(world, zed):
    asked = answer(await zed.user.slash("bendomino find"))
    await world.tap(zed, asked, "Blitz")
    await world.tap(zed, dms(zed)[0], "Play the computer")
    await world.env.advance_time(841)
    assert (labels(dms(zed)[0]), waiting(world)) == (["Play the computer", "Wait again"], [])
    await world.tap(zed, dms(zed)[0], "Wait again")
    practice, card = dms(zed)
    await world.tap(zed, card, "Withdraw")
    assert (dms(zed), waiting(world)) == ([practice], [])


async def test_closed_dms_are_found_before_anyone_is_paired(world, zed):
    world.close_dms(zed)
    assert "I cannot send you any" in said(await enter(world, world.ann, zed))
    assert (waiting(world), pairs(world)) == (["Ann"], [])


async def test_whoever_closes_their_dms_while_waiting_is_not_paired(world, zed):
    await enter(world, zed)
    world.close_dms(zed)
    await enter(world, world.ann)
    assert (waiting(world), pairs(world), len(dms(world.ann))) == (["Ann"], [], 1)


async def test_whoever_closes_their_dms_later_holds_nobody_up(world, zed, monkeypatch):
    monkeypatch.setattr(Matchmaker, "_takes_dms", AsyncMock(return_value=True))
    await enter(world, zed)
    world.close_dms(zed)
    await enter(world, world.ann)
    assert "Your tiles" in said(await world.command(zed, "hand", zed.home))
    for _ in range(3):
        await world.env.advance_time(121)
    assert world.sql("SELECT missed_turns > 0 FROM seats") == [(True,), (True,)]
    assert not [each for each in world.env.http_requests if "/channels/0/" in each.path]


async def test_a_wide_gap_is_bridged_by_waiting_even_across_a_restart(world, zed):
    world.sql("INSERT INTO ratings VALUES (-1, 0, ?, 42.5, 3, 9)", zed.id)
    await enter(world, zed, world.ann)
    await world.restart(downtime=30)
    assert pairs(world) == []
    await world.env.advance_time(31)
    assert pairs(world) == [("Zed", "Ann", "live")]


async def test_a_kill_after_the_start_leaves_neither_slow_wait_to_pair_again(world, zed):
    await enter(world, zed, world.ann, pace="Slow")
    ((opened_at,),) = world.sql("SELECT opened_at FROM matches")
    world.sql("UPDATE offers SET state = 'open', until = ?", opened_at - 1 + 86_400)
    await enter(world, world.bob, pace="Slow")
    await world.restart()
    assert (waiting(world), len(pairs(world))) == (["Bob"], 1)


async def test_a_block_holds_both_ways_and_outlives_the_blocked_persons_data(world, zed):
    ann = world.ann
    await enter(world, ann, zed)
    await world.tap(zed, answer(await world.tap(zed, hand(zed), "Resign")), "Resign")
    assert "never pair you with **Zed**" in said(await world.tap(ann, hand(ann), "Block"))
    await world.tap(zed, answer(await world.command(zed, "forget", zed.home)), "Delete my data")
    await enter(world, zed, ann)
    await world.env.advance_time(600)
    assert waiting(world) == ["Zed", "Ann"]
    await world.tap(ann, await consent(world, ann), "Unblock all (1)")
    assert len(pairs(world)) == 2


async def test_only_the_owner_excludes_and_it_ends_a_wait_at_once(world, zed, monkeypatch):
    ann, owner = world.ann, world.cy
    await enter(world, ann, zed)
    await finish(world, zed, ann)
    await enter(world, zed)
    monkeypatch.setattr(world.env.bot.application, "owner", owner)
    assert "Exclude someone" not in labels(await consent(world, ann))
    await world.tap(owner, await consent(world, owner), "Exclude someone")

    def card():
        return world.channel.history(viewer=owner)[-1]

    await world.choose(owner, card(), str(zed.id))
    await world.tap(owner, card(), "Exclude")
    assert waiting(world) == []
    assert "owner has excluded you" in text(await consent(world, zed))
    assert "Zed" not in said(await world.tap(ann, await consent(world, ann), "Ladder"))
    assert "You are waiting" in text(await find(world, zed, zed.home))
    monkeypatch.setattr(world.env.bot.application, "owner", ann)
    assert "Only this bot's owner" in said(await world.tap(owner, card(), "Undo"))


async def test_a_wait_whose_dm_met_an_outage_is_sent_again_and_then_paired(world, zed):
    await enter(world, world.ann)
    world.env.inject_error("POST", f"/channels/{zed.user.dm_channel.id}/messages", status=503)
    assert "did not take my message" in said(await enter(world, zed))
    assert pairs(world) == [("Ann", "Zed", "live")]


async def test_a_full_bot_pairs_those_who_wait_once_it_has_room(world, zed, monkeypatch):
    await enter(world, world.ann)
    with monkeypatch.context() as patch:
        patch.setattr(Strain, "is_full", property(lambda _: len(waiting(world)) == 2))
        # Or the simulator would sit through it in real time.
        patch.setattr(matchmaker, "_FULL_SECONDS", 25.0)
        await enter(world, zed)
        assert pairs(world) == []

    await world.env.advance_time(26)

    assert pairs(world) == [("Ann", "Zed", "live")]
