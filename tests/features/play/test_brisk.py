import re

import pytest

from tests.e2e.messages import answer, labels, moves, parts, said, text
from tests.e2e.world import ANN_OPENS

HOUR, DAY = 3600, 86_400
# Ann opens with 6-6, and Bob holds no six.
BOB_IS_STUCK = "6-6 0-6 0-1 0-2 0-3 0-4 0-5  2-2 2-3 2-4 2-5 3-3 3-4 3-5"


def notified(player):
    return [message.content for message in player.user.dm_channel.history() if message.content]


@pytest.mark.tuning(draw_seconds=(21, 25))
async def test_the_bot_draws_after_a_pause_and_says_what_came(world, dealer):
    dealer.stack(f"{BOB_IS_STUCK} 4-4")
    await world.begin(world.ann, world.bob, pace="slow")
    assert moves(world.dm(world.bob)) == notified(world.bob) == []
    assert "drawing for you" in text(world.dm(world.bob))
    assert "**Bob** to play" in text(world.table())
    await world.restart()
    await world.env.advance_time(26)
    assert "I drew for you: 4-4, which could not be laid" in text(world.dm(world.bob))
    assert "Bob drew a tile and passed." in text(world.table())
    assert "4-4" not in text(world.table()) + text(world.dm(world.ann))


async def test_a_drawn_tile_that_fits_is_still_a_choice(world, dealer):
    dealer.stack(f"{BOB_IS_STUCK} 4-6")
    await world.begin(world.ann, world.bob)
    assert re.search(r"I drew for you\.\n.*\n.*you drew 4-6", text(world.dm(world.bob)))
    assert moves(world.dm(world.bob)) == ["4-6 A", "4-6 B", "Pass"]


async def test_drawing_by_hand_can_be_chosen_and_given_up_in_mid_turn(world, dealer):
    dealer.stack(f"{BOB_IS_STUCK} 4-4")
    await world.draw_by_hand(world.bob)
    await world.begin(world.ann, world.bob)
    assert moves(world.dm(world.bob)) == ["Draw"]
    await world.tap(world.bob, answer(await world.command(world.bob, "settings")), "Draw for me")
    assert world.log()[1] == ("draw", "forced")


@pytest.mark.long
async def test_no_hand_offers_a_lone_draw_or_pass(world):
    def check():
        for player in (world.ann, world.bob):
            assert moves(world.dm(player)) not in (["Draw"], ["Pass"])

    await world.begin(world.ann, world.bob, target=1)
    await world.play_out(world.ann, world.bob, after_each=check)
    assert ("draw", "forced") in world.log()


async def test_must_lay_offers_no_draw(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob, house_rules=["must_lay"])
    assert "Draw" not in moves(world.dm(world.bob))
    assert "must lay" in said(await world.command(world.bob, "play", move="draw"))


async def test_a_lobby_gives_lengths_at_its_pace(world):
    await world.lobby(world.ann, pace="blitz", target=30)
    assert "30 seconds a turn" in text(world.table())
    assert "Usual length: 7 minutes" in text(world.table())
    lengths = [option["description"] for option in parts(world.table(), 3)[0]["options"]]
    assert [re.search(r"\d+", length)[0] for length in lengths] == ["7", "13", "27"]


async def test_slow_play_reminds_once_and_tells_of_a_lost_turn_and_seat(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.draw_by_hand(world.ann, world.bob)
    await world.begin(world.ann, world.bob, pace="slow")
    await world.env.advance_time(21 * HOUR + 1)
    (reminder,) = notified(world.bob)
    assert "Time is running out" in reminder
    await world.env.advance_time(3 * HOUR)
    (lost,) = notified(world.bob)
    assert "I moved for you" in lost
    for _ in range(2):
        await world.take_turn(world.ann)
        await world.env.advance_time(DAY + 1)
    (lost,) = notified(world.bob)
    assert "a computer has your seat" in lost


async def test_a_match_against_the_computer_waits_two_weeks(world):
    await world.command(world.ann, "solo")
    log = world.log()
    assert "<t:" not in text(world.table()) + text(world.dm(world.ann))
    await world.env.advance_time(13 * DAY)
    assert (world.log(), notified(world.ann)) == (log, [])
    await world.env.advance_time(DAY + 60)
    assert "Nobody played for two weeks" in text(world.dm(world.ann))
    assert world.posts() == []


async def test_a_match_against_the_computer_gives_way_and_goes_on_in_the_hand(world):
    await world.command(world.ann, "solo")
    assert "already have a match" in said(await world.command(world.ann, "solo"))
    await world.begin(world.bob, world.cy)
    await world.restart()
    assert "goes on in private" in text(world.posts()[0])
    before = len(world.log())
    await world.move(world.ann)
    assert len(world.log()) > before
    assert "Ann" not in text(world.table())
    assert "Your tiles" in said(await world.command(world.ann, "hand"))
    await world.tap(world.ann, answer(await world.command(world.ann, "resign")), "Resign")
    assert world.sql("SELECT status FROM matches ORDER BY id") == [("finished",), ("playing",)]
    assert "Rematch" in labels(world.dm(world.ann))


async def test_many_moves_go_into_a_menu_for_each_end(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob, house_rules=["two_sided"])
    assert [each["placeholder"] for each in parts(world.dm(world.bob), 3)] == [
        "Lay a tile at A",
        "Lay a tile at B",
    ]
    assert len(labels(world.dm(world.bob))) <= 5


async def test_commands_in_a_dm_or_another_channel_find_the_match(bobs_turn):
    world = bobs_turn
    assert "**Bob** to play" in said(await world.bob.user.slash("bendomino table"))
    assert "asked the others" in said(await world.bob.user.slash("bendomino stop"))
    assert "End this match?" in said(await world.command(world.ann, "leave", world.new_channel()))


async def test_with_several_matches_it_asks_which_with_own_turns_first(world, dealer):
    other = world.new_channel()
    dealer.stack(ANN_OPENS)
    await world.begin(world.bob, world.cy, channel=other)
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob)
    which = answer(await world.bob.user.slash("bendomino leave"))
    assert re.search(
        r"Ann · 0 : 0 · \*\*your turn.*time is up <t:.*Cy · 0 : 0 · their", text(which), re.DOTALL
    )
    await world.tap(world.bob, which, "Table 2")
    assert "away" in text(world.table(other))
    assert "away" not in text(world.table())


async def test_a_hand_names_the_partner_and_tells_computers_apart(world):
    await world.lobby(world.ann, world.bob)
    await world.choose(world.ann, world.table(), "teams")
    for _ in range(2):
        await world.tap(
            world.ann, answer(await world.tap(world.ann, world.table(), "Add computer")), "Easy"
        )
    assert not any("How strong" in text(each) for each in world.channel.history(viewer=world.ann))
    await world.choose(world.ann, world.table(), f"partner {world.bob.id}")
    await world.tap(world.ann, world.table(), "Start")
    assert "2 Easy computer I · 🟣 3 Bob (your partner) · ⚪ 4 Easy computer II" in text(
        world.dm(world.ann)
    )
