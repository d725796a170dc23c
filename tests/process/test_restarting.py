"""A clean stop leaves the next process its tokens, and is quiet however many people are tapping."""

import asyncio

from tests.loopback import screen
from tests.process.playing import catches_up, harm_done, long_match, play_a_move, soon


async def match_where_both_have_tapped(world, bot):
    await bot.start()
    party = await long_match(world, bot)
    await soon(party.play(until=lambda: all(has_tapped_hand(world, p) for p in party.people)))
    await catches_up(bot, party)
    return party


def has_tapped_hand(world, person):
    taps = world.interactions.values()
    return any(tap.user is person and screen.aim_of(tap.custom_id) for tap in taps)


async def counted_edits_of_a_move(server, bot, party):
    """The paths of the edits in DMs that count against the limit, over one move and its answer."""
    paths, dms = [], [str(person.dm.id) for person in party.people]
    server.on_request = lambda method, path, _: method == "PATCH" and paths.append(path)
    for _ in range(2):
        await play_a_move(bot, party)
        await catches_up(bot, party)
    return [path for path in paths if any(f"/channels/{dm}/" in path for dm in dms)]


async def test_hands_cost_no_requests_after_two_restarts_in_a_row(server, world, bot):
    party = await match_where_both_have_tapped(world, bot)

    for _ in range(2):
        await bot.terminate()
        assert len(bot.sql("SELECT 1 FROM kept_tokens")) >= len(party.people)
        await bot.start()
        assert bot.sql("SELECT 1 FROM kept_tokens") == []

    assert await counted_edits_of_a_move(server, bot, party) == []
    assert harm_done(world, bot) == {}
    assert not any(tap.token in bot.log for tap in world.interactions.values())


async def test_a_kept_token_that_discord_refuses_costs_no_turn(server, world, bot):
    party = await match_where_both_have_tapped(world, bot)

    await bot.terminate()
    world.expire_tokens(*party.channels)
    await bot.start()

    assert await counted_edits_of_a_move(server, bot, party) != []
    assert harm_done(world, bot) == {}


async def test_taps_up_to_the_last_moment_of_a_stop_log_no_error(server, world, bot):
    await bot.start()
    party = await long_match(world, bot)
    (rules,) = screen.buttons(party.table.shown, "rules")
    # So that answers are on their way when the connection closes.
    server.faults.delay = (0.3, 0.3)

    stop = asyncio.create_task(bot.terminate())
    while not stop.done():
        world.tap(party.people[0], party.table, rules)
        await asyncio.sleep(0.01)

    assert " ERROR " not in bot.log
