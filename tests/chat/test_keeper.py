"""The keeper and `notify_once`, under the features that use them."""

import asyncio

import pytest

from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.notifier import Notifier
from bot.chat.outgoing.reply import Reply
from bot.features.offers import keeper as offers
from bot.features.tournaments import keeper as tournaments
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.registry import Registry
from tests.e2e.messages import text
from tests.features.tournaments.night import Night


def apologies(world):
    return [post for post in world.posts() if "Something went wrong" in post.content]


def refuse(*_):
    raise RefusedError(Refusal.MATCH_OVER)


@pytest.mark.parametrize("fault", [None, refuse])
@pytest.mark.tuning(message_retry_seconds=(25, 25))
async def test_a_failure_is_logged_by_name_told_once_and_heals(world, monkeypatch, errors, fault):
    night = Night(world)
    await night.create()
    with monkeypatch.context() as patch:
        patch.setattr(tournaments, "tournament_card", fault)
        await world.tap(world.ann, sign_up := night.message, "Join")
        await world.env.advance_time(26)
    assert errors() == ["Unexpected error in tournament 1"] * 2
    assert len(apologies(world)) == 1
    await world.env.advance_time(26)
    assert "Ann" in text(night.message)
    assert night.message.id == sign_up.id


@pytest.mark.tuning(message_retry_seconds=(25,))
async def test_an_offer_fails_under_its_own_name(world, monkeypatch, errors):
    await world.command(world.ann, "challenge", opponent=world.bob)
    with monkeypatch.context() as patch:
        patch.setattr(offers, "offer_notice", None)
        await world.tap(world.bob, world.posts()[0], "Decline")
    assert set(errors()) == {"Unexpected error in offer 1"}
    await world.env.advance_time(26)
    assert "was declined" in world.posts()[0].content
    assert len(apologies(world)) == 1


@pytest.mark.parametrize(("downtime", "is_sent"), [(10, True), (600, False)])
async def test_a_notification_in_doubt_is_repeated_only_while_its_nonce_lasts(
    world, downtime, is_sent
):
    def notify():
        return world.env.bot.parts.get(Notifier).notify_once("key", world.channel.id, Notice("Hi"))

    world.env.inject_error("POST", "/channels/*", status=503)
    with pytest.raises(Exception, match="503"):
        await notify()
    for _ in range(2):
        await world.restart(downtime)
        assert bool(await notify()) == is_sent
    assert len(world.posts()) == is_sent


async def test_every_notification_has_plain_text(world):
    await world.command(world.ann, "find")
    await world.command(world.bob, "find")
    hand = world.dm(world.ann)
    world.env.backend.delete_message(hand.channel.id, hand.id)
    await world.env.settle()
    path = f"/channels/{hand.channel.id}/messages"
    first, again = (r.json for r in world.env.http_requests if r.path == path)
    assert first["content"] == "Your match at Bendomino against Bob has begun."
    assert not first.get("flags")
    assert again["flags"] & 1 << 12
    assert [each.content for each in world.ann.user.dm_channel.history()] == [""]


async def test_matches_without_a_table_count_as_open(world):
    await world.lobby(world.cy)
    await world.command(world.ann, "find", pace="blitz")
    await world.command(world.bob, "find")
    counts = [world.env.bot.parts.get(Registry).open_count]
    await world.restart()
    counts.append(world.env.bot.parts.get(Registry).open_count)
    await world.resign(world.ann, world.new_channel())
    assert [*counts, world.env.bot.parts.get(Registry).open_count] == [2, 2, 1]


@pytest.mark.parametrize("command", ["challenge", "find"])
async def test_an_offer_that_discord_holds_up_holds_up_no_other(world, monkeypatch, command):
    announce = Reply.announce

    async def slow_for_ann(reply, notice):
        await asyncio.sleep(38 if "Ann" in notice.text else 0)
        return await announce(reply, notice)

    monkeypatch.setattr(Reply, "announce", slow_for_ann)
    if command == "challenge":
        await world.ann.slash(world.channel, "bendomino challenge", opponent=world.bob)
        await world.command(world.cy, "challenge", opponent=world.dee)
    else:
        await world.ann.slash(world.channel, "bendomino find", pace="slow")
        await world.command(world.cy, "find", pace="blitz")
        await world.tap(world.cy, world.channel.history(viewer=world.cy)[-1], "Blitz")
    assert ["**Cy**" in post.content for post in world.posts()] == [True]
    await world.env.advance_time(40)
    assert len(world.posts()) == 2


async def test_a_refused_command_sync_is_logged_and_the_buttons_still_work(bobs_turn, errors):
    world = bobs_turn
    world.env.inject_error("PUT", "*/commands", status=400, code=50035, message="name is too long")
    await world.restart()
    (logged,) = errors()
    assert "50035" in logged
    assert "name is too long" in logged
    await world.move(world.ann, world.bob)
    assert "Bob laid" in text(world.table())


async def test_an_entry_point_command_is_kept(world):
    entry = {"type": 4, "name": "launch", "description": ""}
    await world.env.bot.http.bulk_upsert_global_commands(world.env.bot.application_id, [entry])
    world.env.inject_error("PUT", "*/commands", status=400, code=50240)
    await world.restart()
    sent = [each.json for each in world.env.http_requests if each.method == "PUT"][-1]
    assert {"launch", "bendomino"} <= {command["name"] for command in sent}
