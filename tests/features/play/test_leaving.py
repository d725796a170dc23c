import pytest

from tests.e2e.messages import answer, labels, moves, said, text
from tests.e2e.world import ANN_OPENS


async def test_the_lobby_passes_to_the_next_player_and_closes_when_empty(world):
    await world.lobby(world.ann, world.bob)
    await world.tap(world.ann, world.table(), "Leave")
    assert "Bob (host)" in text(world.table())
    assert "left the lobby" in said(await world.command(world.bob, "leave"))
    assert world.status() == "deserted"


@pytest.mark.parametrize("moment", ["on turn", "off turn", "after a draw"])
async def test_leaving_keeps_the_turn_order(world, dealer, moment):
    dealer.stack(f"{ANN_OPENS} 5-6")
    await world.begin(world.ann, world.bob)
    if moment != "on turn":
        await world.tap(world.bob, world.dm(world.bob), "2-6 B" if moment == "off turn" else "Draw")
    notice = answer(await world.command(world.bob, "leave"))
    assert world.on_turn(world.ann, world.bob) is world.ann
    await world.take_turn(world.ann)
    assert world.on_turn(world.ann, world.bob) is world.ann
    await world.tap(world.bob, notice, "Take my seat back")
    await world.take_turn(world.ann)
    assert moves(world.dm(world.bob))


async def test_someone_away_at_the_end_is_last_even_if_the_stand_in_won(world, dealer):
    # Bob holds a run from the opening six, and Ann draws every time.
    dealer.stack("6-6 0-0 1-1 2-2 3-3 4-4 5-5  5-6 4-6 3-6 2-6 1-6 0-6 0-5")
    await world.begin(world.ann, world.bob, target=1)
    await world.command(world.bob, "leave")
    while not world.is_over():
        await world.move(world.ann, pick=lambda offered: offered[-1])
    _, match = await world.exported(world.ann)
    assert match.winners == (1,)
    assert "Ann won the match" in text(world.table())
    assert world.sql("SELECT place, won FROM results ORDER BY seat") == [(1, 1), (2, 0)]


async def test_computers_do_not_play_on_alone(world):
    await world.command(world.ann, "solo")
    log = world.log()
    assert "ended the match" in said(await world.command(world.ann, "leave"))
    await world.env.advance_time(300)
    assert world.log() == log
    assert world.sql("SELECT * FROM results") == []


async def test_stop_needs_everyone_and_the_host_is_nobody_special(bobs_turn):
    world = bobs_turn
    assert "Manage Messages" in said(await world.command(world.cy, "stop"))
    assert "asked the others" in said(await world.command(world.ann, "stop"))
    await world.command(world.ann, "stop")
    assert "no seat" in said(await world.tap(world.cy, world.table(), "Stop match"))
    await world.tap(world.bob, world.dm(world.bob), "Keep playing")
    assert "Stop match" not in labels(world.table())
    await world.command(world.bob, "stop")
    assert world.status() == "playing"
    await world.tap(world.ann, world.table(), "Stop match")
    assert "not scored" in text(world.table())
    assert moves(world.dm(world.bob)) == []
    assert world.sql("SELECT * FROM results") == []


async def test_manage_messages_stops_a_match_at_once(bobs_turn):
    await bobs_turn.command(bobs_turn.member("Mod", manage_messages=True), "stop")
    assert bobs_turn.status() == "stopped"


async def test_a_question_about_leaving_is_asked_again_if_the_cost_has_risen(world):
    await world.command(world.ann, "solo", level="easy", target=500)
    await world.move(world.ann)
    question = answer(await world.command(world.ann, "leave"))
    assert "ends unscored" in text(question)
    while "round 2" not in text(world.table()):
        await world.move(world.ann)
    await world.tap(world.ann, question, "Leave")
    assert "counts as a loss" in text(question)
    await world.tap(world.ann, question, "Cancel")
    assert world.status() == "playing"


async def test_whoever_resigns_is_answered_and_a_win_after_one_move_earns_little(bobs_turn):
    world = bobs_turn
    await world.tap(world.bob, world.dm(world.bob), "0-6 B")
    await world.move(world.ann)
    question = answer(await world.command(world.bob, "resign"))
    await world.tap(world.bob, question, "Resign")
    assert (text(question), labels(question)) == (
        "You resigned, and the match counts as a loss.",
        [],
    )
    for line in ("rating 1001? (+1)", "rating 947? (-53)", "A very short win"):
        assert line in text(world.table())
