"""When the bot is short of requests or CPU, hands go first and public tables wait in line."""

import pytest

from tests.loopback import screen
from tests.loopback.process import until
from tests.process.playing import (
    catches_up,
    harm_done,
    long_match,
    play_a_move,
    soon,
    stored_match,
)
from tests.process.shortage import SWITCH


@pytest.fixture
async def switch(bot):
    """The started bot is stretched for as long as this file exists."""
    bot.setup = bot.setup._replace(bugs=("tests.process.shortage:install",))
    await bot.start()
    return bot.folder / SWITCH


async def settled_match(world, bot):
    party = await long_match(world, bot)
    await catches_up(bot, party)
    return party


def edits_of(world, message, since):
    return [each for each in world.versions[since:] if each.message_id == message.id]


async def test_play_goes_on_from_the_hands_and_the_table_then_skips_to_the_end(world, bot, switch):
    party = await settled_match(world, bot)
    switch.touch()
    since = len(world.versions)

    for _ in range(4):
        await play_a_move(bot, party)
    assert edits_of(world, party.table, since) == []

    switch.unlink()
    await catches_up(bot, party)
    assert len(edits_of(world, party.table, since)) == 1
    assert harm_done(world, bot) == {}


async def test_a_table_does_not_wait_once_a_player_depends_on_it(world, bot, switch):
    party = await settled_match(world, bot)
    switch.touch()
    await play_a_move(bot, party)

    world.expire_tokens(*party.channels)
    for person in party.people:
        party.close_dms(person)
    # A tap keeps the mover's own hand current, so the turn must pass to the other.
    mover = stored_match(bot, party).on_turn
    hand = party.hand(world.users[mover])
    world.tap(hand.reader, hand, screen.moves(hand.shown)[0])
    await until(lambda: stored_match(bot, party).on_turn != mover)

    def table_is_current():
        match = stored_match(bot, party)
        return match.position_of(party.table.shown) == len(match.log)

    await soon(party.see(table_is_current))
    assert stored_match(bot, party).on_turn != mover


async def test_tables_that_people_watch_go_first(world, bot, switch):
    parties = ignored, talked_at, tapped = await soon(*(settled_match(world, bot) for _ in "abc"))
    switch.touch()
    for party in parties:
        await play_a_move(bot, party)

    onlooker = world.add_user()
    world.chat(onlooker, talked_at.channel)
    (rules,) = screen.buttons(tapped.table.shown, "rules")
    tap = world.tap(onlooker, tapped.table, rules)
    await soon(tapped.see(lambda: tap.original and tap.original.shown.files))
    await play_a_move(bot, ignored)
    switch.unlink()

    await soon(*(catches_up(bot, party) for party in parties))
    assert max(parties, key=lambda party: party.table.shown.at) is ignored
