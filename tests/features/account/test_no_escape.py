"""`forget` frees nobody from what someone else has decided, and keeps no more than that takes."""

from bot.storage.schema import metadata
from tests.e2e.messages import answer, said, text
from tests.features.account.test_account import forget
from tests.features.offers.test_challenge import challenge, refusal
from tests.features.tournaments.night import Night


def tables_that_know(world, player):
    rows = {name: world.sql(f"SELECT * FROM {name}") for name in metadata.tables}
    assert not any(player.name in row for table in rows.values() for row in table)
    return {name for name, table in rows.items() if any(player.id in row for row in table)}


async def test_an_exclusion_holds_until_a_manager_lifts_it(world):
    ann, bob, manager = world.ann, world.bob, world.member("Manager", manage_guild=True)
    await world.add_finished_matches([[(bob.id, 100), (ann.id, 0)], [(ann.id, 100), (9, 0)]])
    card = answer(await manager.slash(world.channel, "bendomino-admin exclude", player=bob))
    await world.tap(manager, card, "Exclude")
    board = said(await world.command(ann, "leaderboard"))
    await forget(world, bob)
    assert tables_that_know(world, bob) == {"exclusions"}
    assert "has excluded you" in said(await world.command(bob, "solo"))
    assert f"- <@{bob.id}>\n" in said(await manager.slash(world.channel, "bendomino-admin exclude"))

    await world.tap(manager, card, "Undo")
    assert tables_that_know(world, bob) == set()
    assert said(await world.command(ann, "leaderboard")) == board
    await world.command(bob, "solo")
    assert world.status() == "playing"


async def test_a_removal_holds_while_the_lobby_is_open(world):
    await world.lobby(world.ann, world.bob, world.cy)
    await world.choose(world.ann, world.table(), f"remove {world.bob.id}")
    await forget(world, world.bob)
    assert tables_that_know(world, world.bob) == {"removed_players"}
    assert "removed you" in said(await world.tap(world.bob, world.table(), "Join"))
    await forget(world, world.bob)
    await world.tap(world.ann, world.table(), "Start")
    assert tables_that_know(world, world.bob) == set()


async def test_a_declined_challenger_still_waits(world):
    await world.tap(world.bob, await challenge(world, world.ann, world.bob), "Decline")
    await forget(world, world.ann)
    assert tables_that_know(world, world.ann) == {"offer_seats"}
    assert "declined a short while ago" in await refusal(world, world.ann, world.bob)
    await forget(world, world.ann)
    await world.restart(downtime=3 * 3600 + 1)
    assert tables_that_know(world, world.ann) == set()


async def test_nobody_removed_or_beaten_enters_a_tournament_again(world):
    night, removed, beaten, unsure = Night(world), world.ann, world.bob, world.member("Eve")
    await night.create(system="swiss")
    await night.join(removed, world.cy, world.dee, world.member("Fay"), beaten, unsure)
    await night.organise("1", "Remove")
    for player in (removed, removed, unsure):
        await forget(world, player)
    assert tables_that_know(world, unsure) == set()
    assert "no longer in this tournament" in said(await night.tap(removed, "Join"))

    await night.tap(night.organiser, "Start")
    await night.resign(beaten)
    await forget(world, beaten)
    assert tables_that_know(world, beaten) == {"tournament_entries"}
    assert "no longer in this tournament" in said(await night.tap(beaten, "Join late"))
    await forget(world, beaten)
    await night.play_out()
    assert "is the champion" in text(night.message)
    assert tables_that_know(world, removed) | tables_that_know(world, beaten) == set()
