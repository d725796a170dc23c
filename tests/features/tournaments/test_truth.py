"""What the message, the standings and the hands say of how things went."""

from dataclasses import replace

import pytest

from bot.features.tournaments.card import pairing_line
from bot.features.tournaments.pairing.pairings import Ending, System
from bot.i18n.translator import ENGLISH
from tests.e2e.messages import alts, answer, labels, said, text
from tests.features.tournaments.fields import played


async def leave(night, player):
    await night.world.tap(player, answer(await night.tap(player, "Leave")), "Leave")


async def test_a_swiss_says_who_resigned_or_left_and_places_the_leaver_last_at_once(world, night):
    ann, bob, cy, dee = world.ann, world.bob, world.cy, world.dee
    await night.begin(ann, bob, cy, dee)
    view = answer(await night.tap(ann, "Watch"))
    assert "**Bob**" in text(view)
    assert "Ann" not in text(view)
    await night.resign(cy)
    assert "**Ann** `0 : 0` Cy · Cy resigned" in night.text
    assert "Win or lose, you play on" in text(world.dm(cy))
    assert "Yours is the only match" in said(await night.tap(bob, "Watch"))
    await leave(night, cy)
    assert "Cy resigned" in night.text
    await leave(night, ann)
    assert alts(night.message)[0].startswith("1. Bob: 0 wins; 2. Dee: 0 wins; 3. Ann: 1 win")
    assert "3\\. Ann · 1 win · 0 / +0 · withdrew" in said(await night.tap(bob, "Standings"))

    await night.play_round()
    assert "tournament round 2\n" in text(world.dm(bob))
    assert "round 1 of this match" in text(world.dm(bob))
    await night.play_out()
    assert "You are the champion" in text(world.dm(bob))
    assert "Your place: **2** of 4" in text(world.dm(dee))
    assert "no longer in this tournament" in text(world.dm(ann))
    assert labels(world.dm(bob))[-1] == "Go to tournament"


async def test_a_final_won_by_a_withdrawal_is_no_bye_and_each_hand_says_how_it_ended(world, night):
    ann, bob, cy, dee = world.ann, world.bob, world.cy, world.dee
    await night.begin(ann, bob, cy, dee, system="knockout")
    await night.resign(dee)
    assert "You are through" in text(world.dm(ann))
    assert "You are knocked out" in text(world.dm(dee))
    await leave(night, ann)
    await night.resign(cy)
    assert "**Bob** won by default · Ann withdrew" in night.text
    assert "bye" not in night.text + said(await night.tap(bob, "Bracket")).split("-#")[0]
    assert "You are the champion" in text(world.dm(bob))


async def test_a_cancelled_tournament_promises_no_next_match(world, night):
    await night.begin(world.ann, world.bob, world.cy, world.dee)
    await night.resign(world.cy)
    await night.organise("Cancel the tournament", "Cancel the tournament")
    for player in night.players:
        assert "This tournament was cancelled" in text(world.dm(player))


@pytest.mark.parametrize(
    ("result", "line"),
    [
        ((2, 9, 31, Ending.ON_POINTS), "✅ P1 `9 : 31` **P2**"),
        ((2, 25, 0, Ending.RESIGNED), "✅ P1 `25 : 0` **P2** · P1 resigned"),
        ((1, 4, 0, Ending.AWAY), "✅ **P1** `4 : 0` P2 · P2 stopped playing"),
        # Stored before endings were.
        ((2, 0, 0, Ending.ON_POINTS), "✅ P1 `0 : 0` **P2** · P2 won by default"),
        ((0, 0, 0, Ending.NO_SHOW), "❌ P1 `0 : 0` P2 · neither came"),
        ((0, 0, 0, Ending.REMOVED), "❌ P1 `0 : 0` P2 · neither finished"),
    ],
)
def test_a_pairing_that_the_points_do_not_explain_says_why(result, line):
    tournament = played(System.SWISS, 3, 0)
    pairing = type(first := tournament.pairings[0])(*first[:4], *result)
    assert pairing_line(ENGLISH, replace(tournament, pairings=(pairing,)), pairing, {}) == line


async def test_an_exclusion_strikes_an_entrant_and_stops_an_organiser_at_once(world, night):
    ann, manager = world.ann, world.member("Max", manage_guild=True)
    await manager.slash(world.channel, "bendomino-admin tournaments", anyone=True)
    await night.create(ann)
    await night.join(ann, world.bob, world.cy, world.dee)
    card = answer(await manager.slash(world.channel, "bendomino-admin exclude", player=ann))
    await world.tap(manager, card, "Exclude")
    assert "### 3 players\nBob · Cy · Dee" in night.text
    for label in ("Start", "Join"):
        assert "excluded" in said(await night.tap(ann, label))
    assert night.tables() == []
    await world.tap(manager, card, "Undo")
    await night.join(ann)
    assert "### 4 players" in night.text
