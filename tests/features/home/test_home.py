import re
from dataclasses import replace

import pytest

from tests.e2e.messages import answer, labels, moves, parts, said, text
from tests.e2e.world import ANN_OPENS
from tests.features.tournaments.night import Night


async def home(world, player):
    return answer(await world.command(player, "home"))


def sections(card):
    return [(each["components"][0]["content"], each["accessory"]) for each in parts(card, 9)]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Learn", "Learn Bendomino"),
        ("Puzzle", "ring"),
        ("Leaderboard", "eaderboard"),
        ("Settings", "Your settings"),
    ],
)
async def test_a_newcomer_reaches_each_thing_in_one_tap(world, label, expected):
    card = await home(world, world.ann)
    await world.tap(world.ann, card, label)
    assert expected in text(world.channel.history(viewer=world.ann)[-1])


async def test_play_starts_a_match_against_the_computer(world):
    await world.tap(world.ann, await home(world, world.ann), "Play the computer")
    assert world.status() == "playing"
    assert "Medium computer" in text(world.table())


async def test_a_turn_comes_first_and_opens_the_hand(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.begin(world.bob, world.cy, pace="slow")
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob, channel=world.new_channel(), pace="slow")
    card = await home(world, world.bob)
    (first, button), (second, _), *_ = sections(card)
    assert re.search("Ann.*your turn", first)
    assert re.search("Cy.*their turn", second)
    assert moves(answer(await world.bob.click(card, custom_id=button["custom_id"])))
    assert "Against" not in said(await world.command(world.dee, "home"))


async def test_the_fullest_home_keeps_its_order_and_fits_in_one_message(world):
    await Night(world).create(start="in 2 hours")
    await world.command(world.bob, "challenge", opponent=world.ann)
    for _ in range(4):
        await world.begin(world.ann, world.cy, channel=world.new_channel(), pace="slow")
    await world.command(world.dee, "challenge", opponent=world.ann)
    card = await home(world, world.ann)
    verbs = [button["custom_id"].split(":")[1] for button in parts(card, 2)]
    assert set(verbs[:5]) == {"hand", "accept"}
    assert verbs[5:10] == ["daily", "today", "find", "solo", "t-join"]
    assert "Not shown: 1" in text(card)


async def test_a_result_leads_home(world):
    await world.begin(world.ann, world.bob)
    await world.resign(world.ann)
    for message in (world.table(), world.dm(world.bob)):
        result = await world.tap(world.bob, message, "Home")
        assert "Learn" in labels(result.response)
        assert "Rematch" in labels(message)


async def test_privacy_shows_the_owners_policy_and_address(world):
    async def privacy(**given):
        world.settings = replace(world.settings, **given)
        await world.restart()
        return answer(await world.tap(world.ann, await home(world, world.ann), "Privacy"))

    card = await privacy()
    assert (labels(card), "/bendomino forget" in text(card)) == ([], True)
    card = await privacy(privacy_url="https://example.org/p", support="a_b_@example.org")
    assert [each["url"] for each in parts(card, 2)] == ["https://example.org/p"]
    assert "`a_b_@example.org`" in text(card)
    card = await privacy(support="https://example.org/help")
    assert labels(card) == ["Privacy policy", "Report a problem"]
