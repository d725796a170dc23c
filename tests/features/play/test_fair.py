import json

import pytest

from tests.e2e.messages import answer, labels, said, text
from tests.e2e.world import ANN_OPENS

RESULTS = "SELECT place, won, points, rated FROM results ORDER BY id"


async def each_lays(world):
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    await world.tap(world.ann, world.dm(world.ann), "0-2 B")


@pytest.fixture
async def both_moved(bobs_turn):
    await each_lays(bobs_turn)
    return bobs_turn


async def resign(world, player):
    await world.tap(player, answer(await world.tap(player, world.dm(player), "Resign")), "Resign")


async def test_resigning_asks_first_and_is_a_loss_everywhere(both_moved):
    world = both_moved
    await world.tap(world.bob, answer(await world.command(world.bob, "resign")), "Cancel")
    assert world.status() == "playing"
    await resign(world, world.bob)
    await world.restart()
    assert world.sql(RESULTS) == [(1, 1, 0, 1), (2, 0, 0, 1)]
    assert "**Bob** · 0 points · resigned · rating 947" in text(world.table())
    assert "Bob 0 (resigned)" in said(await world.command(world.cy, "history"))
    replay = answer(await world.tap(world.bob, world.dm(world.bob), "Replay"))
    record = json.loads(await replay.attachments[-1].read())
    assert record["ending"] == {"how": "resigned", "left": [2], "winners": [1]}


async def test_with_three_a_computer_takes_the_resigned_seat_for_good(world):
    await world.begin(world.ann, world.bob, world.cy)
    await resign(world, world.bob)
    assert "Take my seat back" not in labels(world.table()) + labels(world.dm(world.bob))
    assert "You resigned" in said(await world.command(world.bob, "leave"))
    await resign(world, world.cy)
    assert [row[:2] for row in world.sql(RESULTS)] == [(1, 1), (3, 0), (2, 0)]


async def test_the_win_can_be_claimed_while_the_last_opponent_is_away(both_moved):
    world = both_moved
    await world.command(world.bob, "leave")
    assert "last opponent has left" in text(world.dm(world.ann))
    await world.tap(world.bob, world.dm(world.bob), "Take my seat back")
    assert "Claim the win" not in labels(world.dm(world.ann))
    await world.command(world.bob, "leave")
    await world.tap(world.ann, world.dm(world.ann), "Claim the win")
    assert world.sql(RESULTS) == [(1, 1, 0, 1), (2, 0, 0, 1)]
    assert "left the match" in text(world.table())


@pytest.mark.parametrize("then", ["leave", "stop"])
async def test_whoever_walks_out_first_loses_whatever_the_other_does(both_moved, then):
    await both_moved.command(both_moved.bob, "leave")
    question = answer(await both_moved.command(both_moved.ann, then))
    assert "left first is placed last" in text(question)
    assert both_moved.sql(RESULTS) == []
    await both_moved.tap(both_moved.ann, question, labels(question)[0])
    assert both_moved.sql(RESULTS) == [(1, 1, 0, 1), (2, 0, 0, 1)]


async def test_a_friend_who_leaves_before_moving_gives_no_rating(bobs_turn):
    world = bobs_turn
    await world.command(world.bob, "leave")
    await world.move(world.ann)
    await world.tap(world.ann, world.dm(world.ann), "Claim the win")
    assert world.sql("SELECT * FROM ratings") == []
    assert "Not rated" in text(world.table())


@pytest.mark.long
@pytest.mark.parametrize("quit_by", ["leave", "stop", "silence"])
async def test_quitting_against_a_computer_after_the_first_round_is_a_loss(world, quit_by):
    await world.command(world.ann, "solo", level="easy", target=500)
    while "round 2" not in text(world.table()):
        await world.move(world.ann)
    if quit_by == "silence":
        await world.env.advance_time(15 * 86_400)
    else:
        question = answer(await world.command(world.ann, quit_by))
        assert ("counts as a loss" in text(question), world.status()) == (True, "playing")
        await world.tap(world.ann, question, labels(question)[0])
        assert "so the match counts as a loss" in text(question)
    assert world.sql("SELECT board, won FROM results ORDER BY seat") == [("easy", 0), ("easy", 1)]


async def test_a_match_with_a_hint_is_on_no_computer_board(world):
    await world.command(world.ann, "solo")
    await world.tap(world.ann, world.dm(world.ann), "Hint")
    await world.restart()
    await resign(world, world.ann)
    assert "hint does not count" in text(world.table())
    assert "**Ann**" not in said(await world.command(world.ann, "leaderboard", board="medium"))
    assert "##" in said(await world.command(world.ann, "leaderboard"))
    assert "Ann" in said(await world.command(world.ann, "stats"))


async def test_a_request_to_stop_notifies_and_lapses_when_play_goes_on(bobs_turn):
    world, dms = bobs_turn, bobs_turn.bob.user.dm_channel
    await world.command(world.ann, "stop")
    assert "asked to stop" in dms.history()[-1].content
    await world.move(world.bob)
    assert not any("asked to stop" in text(each) for each in (*dms.history(), world.table()))
    await world.command(world.bob, "stop")
    assert world.status() == "playing"


async def test_a_moderator_who_plays_cannot_stop_alone(world):
    moderator = world.member("Mod", manage_messages=True)
    await world.begin(moderator, world.bob)
    assert "asked the others" in said(await world.command(moderator, "stop"))


@pytest.mark.tuning(rated_target=30)
async def test_the_lobby_says_whether_it_is_rated_and_keeps_its_word(world, dealer):
    await world.lobby(world.ann, world.bob, target=29)
    assert "Not rated: under 30 points" in text(world.table())
    await world.choose(world.ann, world.table(), "30")
    assert "· Rated" in text(world.table())
    assert "Only the host" in said(await world.choose(world.bob, world.table(), "casual"))
    await world.choose(world.ann, world.table(), "casual")
    assert "Casual" in text(world.table())
    dealer.stack(ANN_OPENS)
    await world.tap(world.ann, world.table(), "Start")
    await each_lays(world)
    await resign(world, world.bob)
    assert world.sql("SELECT * FROM ratings") == []


@pytest.mark.long
async def test_five_rated_matches_a_day_among_the_same_people(world, dealer):
    for _ in range(5):
        await world.begin(world.ann, world.bob, channel=world.new_channel(), pace="slow")
    await world.lobby(world.bob, world.ann, pace="slow")
    assert "today's 5 rated matches" in text(world.table())
    await world.tap(world.cy, world.table(), "Join")
    assert "· Rated" in text(world.table())
    await world.tap(world.cy, world.table(), "Leave")
    await world.tap(world.bob, world.table(), "Start")
    await world.env.advance_time(86_401)
    await world.begin(world.ann, world.bob, channel=world.new_channel())
    assert [row[0] for row in world.sql("SELECT stakes FROM matches ORDER BY id")][4:] == [
        "rated",
        "enough-today",
        "rated",
    ]


async def test_forgetting_in_a_running_match_leaves_no_hand_and_no_rating(both_moved):
    world = both_moved
    await world.tap(world.bob, answer(await world.command(world.bob, "forget")), "Delete my data")
    assert world.bob.user.dm_channel.history() == []
    await world.tap(world.ann, world.dm(world.ann), "Claim the win")
    assert "**A former player** · 0 points · left the match\n" in text(world.table())
