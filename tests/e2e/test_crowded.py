"""A crowded bot draws boards only for those who are on turn, or known to be looking."""

import pytest

from bot.runtime.strain import Strain
from tests.e2e.messages import TILE, alts, labels, moves, said, text
from tests.e2e.world import ANN_OPENS
from tests.features.account.test_account import forget

crowded = pytest.mark.tuning(crowded_tables=1, small_server_tables=0)
# Longer than anyone counts as watching after a tap, and shorter than a slow turn.
LOOKED_AWAY_SECONDS = 130


def files(message):
    return [each.filename for each in message.attachments]


def edits(world, since):
    return [each for each in world.env.http_requests[since:] if each.method == "PATCH"]


async def bob_lays(world):
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")


@pytest.fixture
async def unwatched(world, dealer):
    """Bob is on turn, and nobody has looked at the table for a while."""
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob, pace="slow")
    await world.env.advance_time(LOOKED_AWAY_SECONDS)
    return world


@crowded
async def test_whoever_waits_sees_their_tiles_and_whoever_is_on_turn_sees_all(unwatched):
    world = unwatched
    await bob_lays(world)

    waiting, on_turn = world.dm(world.bob), world.dm(world.ann)
    assert files(waiting) == ["match-1-rack.png"]
    assert set(TILE.findall(*alts(waiting))) == {"0-6", "1-6", "1-1", "1-2", "1-3", "1-4"}
    assert "2-6" in text(waiting)
    assert "Waiting for your turn" in text(waiting)
    assert not moves(waiting)
    assert files(on_turn) == ["match-1-hand.png"]
    assert "2-6" in text(on_turn)
    assert moves(on_turn)


@crowded
async def test_show_the_board_lasts_for_the_match_and_changes_no_other_hand(unwatched):
    world = unwatched
    await bob_lays(world)

    await world.tap(world.bob, world.dm(world.bob), "Show the board")
    assert files(world.dm(world.bob)) == ["match-1-hand.png"]
    assert "Waiting for Ann" in text(world.dm(world.bob))

    await world.take_turn(world.ann)
    assert "Show the board" in labels(world.dm(world.ann))
    await world.move(world.bob)
    assert files(world.dm(world.bob)) == ["match-1-hand.png"]


@crowded
async def test_a_hand_at_rest_in_text_mode_has_no_picture(unwatched):
    world = unwatched
    await world.command(world.bob, "settings", text_mode=True)

    await bob_lays(world)

    assert files(world.dm(world.bob)) == []
    assert {"0-6", "1-4"} <= set(TILE.findall(text(world.dm(world.bob))))


@crowded
async def test_an_unwatched_table_shows_several_moves_in_one_picture(unwatched):
    world = unwatched
    before = alts(world.table())
    await bob_lays(world)
    await world.take_turn(world.ann)
    assert alts(world.table()) == before

    since = len(world.env.http_requests)
    await world.env.advance_time(world.tuning.held_table_seconds + 1)

    assert len(edits(world, since)) == 1
    assert "3 tiles" in alts(world.table())[0]


@crowded
async def test_a_table_follows_at_once_when_someone_talks_at_it(unwatched):
    world = unwatched
    await bob_lays(world)

    await world.cy.send(world.channel, "who is winning?")
    assert "2 tiles" in alts(world.table())[0]

    await world.take_turn(world.ann)
    assert "3 tiles" in alts(world.table())[0]


@crowded
async def test_a_match_ends_with_its_result_everywhere(world):
    await world.quick_match(world.ann, world.bob)

    assert all("Rematch" in labels(world.dm(each)) for each in (world.ann, world.bob))


@pytest.mark.tuning(crowded_tables=1)
async def test_a_small_servers_table_stays_lively_on_a_crowded_bot(unwatched):
    world = unwatched
    await bob_lays(world)

    assert "2 tiles" in alts(world.table())[0]
    assert files(world.dm(world.bob)) == ["match-1-hand.png"]


async def test_a_full_bot_refuses_new_tables_and_keeps_its_matches_going(bobs_turn, monkeypatch):
    world, elsewhere = bobs_turn, bobs_turn.new_channel()
    with monkeypatch.context() as patch:
        patch.setattr(Strain, "is_full", True)
        for command in ("start", "solo"):
            refusal = said(await world.command(world.cy, command, elsewhere))
            assert "try again in a few minutes" in refusal
        await bob_lays(world)
        assert moves(world.dm(world.ann))
        assert len(world.sql("SELECT 1 FROM matches")) == 1

    await world.command(world.cy, "start", elsewhere)
    assert "Join" in labels(world.table(elsewhere))


@crowded
async def test_forget_takes_the_tokens_that_are_kept_in_case_of_a_kill(unwatched):
    world = unwatched
    await bob_lays(world)
    await world.take_turn(world.ann)
    await world.env.advance_time(world.tuning.keep_tokens_seconds + 1)
    assert world.sql("SELECT 1 FROM kept_tokens")

    await forget(world, world.bob)

    assert world.sql("SELECT 1 FROM kept_tokens") == []
