import re

import pytest

from bot.runtime.workers import WorkerError, WorkerPool
from tests.e2e.messages import answer, labels, moves, said, text

# The computer opens with 6-6, and Ann can lay 0-6, 1-6 or 2-6.
COMPUTER_OPENS = "0-6 1-6 2-6 1-1 1-2 1-3 1-4  6-6 0-0 0-1 0-2 0-3 0-4 0-5"


async def picture(message):
    return await message.attachments[-1].read()


@pytest.mark.long
@pytest.mark.unabridged
async def test_a_hint_shows_in_the_hand_until_the_next_move(world, dealer):
    dealer.stack(COMPUTER_OPENS)
    await world.command(world.ann, "solo")
    hand, log = world.panel(world.ann), world.log()
    unmarked = await picture(hand)
    result = await world.tap(world.ann, hand, "Hint")
    assert not result.followups
    hand = world.panel(world.ann)
    move, reason = re.search(r"💡 Hint: \*\*(.+?)\*\*.*\n(.+)", text(hand)).groups()
    assert move in moves(hand)
    assert reason.endswith(".")
    assert await picture(hand) != unmarked
    assert "Hint" not in labels(hand)
    assert world.log() == log

    await world.tap(world.ann, hand, move)
    assert "💡" not in text(world.panel(world.ann))


async def test_no_hint_is_made_up_when_the_worker_fails(world, dealer, monkeypatch):
    async def die(*_):
        raise WorkerError

    dealer.stack(COMPUTER_OPENS)
    hand = answer(await world.command(world.ann, "solo"))
    monkeypatch.setattr(WorkerPool, "run", die)
    assert "could not work out a hint" in said(await world.tap(world.ann, hand, "Hint"))
    assert "💡" not in text(hand)


async def test_count_shows_public_facts_in_any_match_until_the_next_move(world, dealer):
    # Bob holds no six, and draws 4-4.
    dealer.stack("6-6 0-6 0-1 0-2 0-3 0-4 0-5  2-2 2-3 2-4 2-5 3-3 3-4 3-5 4-4")
    await world.begin(world.ann, world.bob)
    assert "Hint" not in labels(world.panel(world.ann))
    await world.tap(world.ann, world.panel(world.ann), "Count")
    hand = world.panel(world.ann)
    unseen = re.search(r"Unseen:\*\* (.+)", text(hand))[1].split(", ")
    assert len(unseen) == 28 - 7
    assert "**Fit at B:** 1-6, 2-6, 3-6, 4-6, 5-6\nBob drew or passed on 6." in text(hand)
    assert "Count" not in labels(hand)
    assert "Unseen" not in text(world.panel(world.bob)) + text(world.table())
    await world.tap(world.ann, hand, "0-6 A")
    assert "Unseen" not in text(world.panel(world.ann))


async def test_a_move_that_blocks_says_so_before_and_after(world):
    await world.begin(world.ann, world.bob)
    for _ in range(60):
        hand = world.panel(world.on_turn(world.ann, world.bob))
        if warned := re.search(r"🔒 Blocks the round.*?\*\*(.+?)\*\*", text(hand)):
            break
        await world.move(world.ann, world.bob)
    await world.move(world.ann, world.bob, pick=lambda _: warned[1])
    assert "ewest pips wins: Ann" in text(world.panel(world.ann))
