from bot.storage.models import Pace
from bot.tables.lengths import SLOW_TARGET, usual_seconds
from tests.e2e.messages import answer, labels, parts, said, text


async def find(world, player, channel=None, **options):
    return answer(await world.command(player, "find", channel, **options))


def cards(world, player):
    """Their private messages that are not hands."""
    history = world.channel.history(viewer=player)
    return [m for m in history if m.flags.ephemeral and "Bendomino in" not in text(m)]


def offered(world, channel=None):
    return [each for each in world.posts(channel) if "Accept" in labels(each)]


def waiting(world):
    query = (
        "SELECT name FROM offers JOIN offer_seats ON id = offer_id WHERE state = 'open' ORDER BY id"
    )
    return [name for (name,) in world.sql(query)]


def pairs(world):
    return world.sql(
        "SELECT a.name, b.name, pace FROM matches JOIN seats a ON a.match_id = id AND a.seat = 0"
        " JOIN seats b ON b.match_id = id AND b.seat = 1 WHERE source IS NOT NULL ORDER BY id"
    )


async def name_role(world):
    role = world.guild.create_role("Players", mentionable=True)
    await world.member("Mo", manage_guild=True).slash(
        world.channel, "bendomino-admin ping", role=role
    )
    return role


async def test_a_wait_is_one_card_that_anyone_accepts(world):
    waits = await find(world, world.ann, pace="blitz")
    for _ in range(2):
        await world.tap(world.ann, waits, "Play the computer")
    assert len(world.sql("SELECT id FROM matches")) == 1
    await find(world, world.ann)
    (card,), (_,) = world.posts(), cards(world, world.ann)
    assert "**Ann** wants a game" in text(card)
    assert "First to 100 · Live: two minutes a turn · Usual length: 46 minutes" in text(card)
    assert world.pings() == []
    assert "your own" in said(await world.tap(world.ann, card, "Accept"))
    assert "Only its sender" in said(await world.tap(world.bob, card, "Withdraw"))

    await world.restart()
    _, late = await world.race((world.bob, card, "Accept"), (world.cy, card, "Accept"))

    assert "no longer open" in said(late)
    assert (waiting(world), pairs(world)) == ([], [("Ann", "Bob", "live")])
    assert world.posts() == [world.table()]
    assert "in a live match" in text(await find(world, world.bob))


async def test_the_nearest_rating_is_chosen_among_those_who_want_the_same(world):
    await world.add_finished_matches([[(world.ann.id, 100), (world.bob.id, 0)]] * 2)
    await world.add_finished_matches([[(world.cy.id, 100), (world.dee.id, 0)]])
    await find(world, world.bob, pace="blitz")
    await world.tap(world.ann, await find(world, world.ann, pace="live"), "Live")
    await find(world, world.cy, world.new_channel())
    assert (waiting(world), pairs(world)) == (["Bob"], [("Ann", "Cy", "live")])
    assert cards(world, world.ann) == []


async def test_live_and_slow_meet_only_by_a_tap_beside_the_length(world):
    await find(world, world.ann, pace="slow")
    choices = await find(world, world.bob)
    assert "First to 30 · Slow: a day a turn · Usual length: 9 days" in text(choices)
    # The command's own list of paces says so too.
    assert round(usual_seconds(2, SLOW_TARGET, Pace.SLOW) / 86_400) == 9
    assert pairs(world) == []
    await world.tap(world.bob, choices, "Accept")
    assert pairs(world) == [("Ann", "Bob", "slow")]
    assert world.sql("SELECT stakes FROM matches") == [("rated",)]


async def test_where_slow_is_the_default_find_asks_first(world):
    manager = world.member("Mo", manage_guild=True)
    chosen = await manager.slash(world.channel, "bendomino-admin defaults", pace="slow")
    assert "to 30 points" in said(chosen)
    choices = await find(world, world.ann)
    assert (labels(choices), waiting(world)) == (["Live", "Slow"], [])
    await world.tap(world.ann, choices, "Slow")
    assert "9 days" in text(offered(world)[0])
    await manager.slash(world.channel, "bendomino-admin defaults", target=50)
    await world.command(world.bob, "start")
    assert "First to 50" in text(world.table())


async def test_a_slow_match_gives_way_to_a_new_table_and_goes_on_in_its_hands(world):
    await world.lobby(world.ann, world.bob, pace="slow")
    assert "First to 30" in text(world.table())
    assert "already" in said(await world.command(world.cy, "start"))
    await world.tap(world.ann, world.table(), "Start")
    await world.lobby(world.cy)
    assert "goes on in private" in text(world.posts()[0])
    await world.restart()
    await world.move(world.ann, world.bob)
    assert world.sql("SELECT status, has_table FROM matches ORDER BY id") == [
        ("playing", False),
        ("lobby", True),
    ]


async def test_a_wait_that_a_kill_left_behind_pairs_nobody_else(world):
    await find(world, world.ann, pace="slow")
    (until,), *_ = world.sql("SELECT until FROM offers")
    await find(world, world.bob, pace="slow")
    world.sql("UPDATE offers SET state = 'open', until = ?", until)
    assert "You are waiting" in text(await find(world, world.cy, pace="slow"))
    assert (waiting(world), len(pairs(world))) == (["Cy"], 1)


async def test_open_lobbies_come_before_a_wait_and_starting_one_ends_a_live_wait(world):
    other = world.new_channel()
    await world.lobby(world.cy, channel=other)
    lobbies = await find(world, world.ann)
    assert parts(lobbies, 2)[0]["url"].endswith(f"/{other.id}")
    await world.tap(world.dee, await find(world, world.dee, pace="blitz"), "Stop waiting")
    assert (world.posts(), cards(world, world.dee)) == ([], [])
    await find(world, world.cy, pace="slow")
    await world.tap(world.ann, lobbies, "Live")
    assert [each.id for each in cards(world, world.ann)] == [lobbies.id]
    await world.tap(world.ann, world.table(other), "Join")
    assert waiting(world) == ["Cy", "Ann"]
    await world.tap(world.cy, world.table(other), "Start")
    assert (waiting(world), len(offered(world)), cards(world, world.ann)) == (["Cy"], 1, [])


async def test_a_wait_lapses_and_two_who_ask_at_once_meet(world):
    for player in (world.ann, world.bob):
        await find(world, player)
        await world.env.advance_time(841)
    assert (waiting(world), world.posts()) == ([], [])
    await world.race(*((p, cards(world, p)[0], "Wait again") for p in (world.ann, world.bob)))
    assert (waiting(world), len(pairs(world))) == ([], 1)


async def test_a_role_is_pinged_at_most_once_an_hour(world):
    manager, everyone = world.member("Manager", manage_guild=True), world.guild.default_role
    assert "Ping the role" not in labels(await find(world, world.ann))
    refused = await manager.slash(world.channel, "bendomino-admin ping", role=everyone)
    assert "cannot ping" in said(refused)
    role = await name_role(world)
    assert role.mention in said(await manager.slash(world.channel, "bendomino-admin show"))
    anns = await find(world, world.ann, pace="slow")
    bobs = await find(world, world.bob, pace="live")
    await world.tap(world.bob, bobs, "Live")
    await world.tap(world.ann, anns, "Ping the role")
    assert "Ping the role" not in labels(cards(world, world.ann)[-1])
    _, pinging = offered(world)
    assert pinging.content.startswith(role.mention)
    await world.tap(world.cy, pinging, "Accept")
    assert pairs(world) == [("Ann", "Cy", "slow")]
    await world.restart()
    again = await world.tap(world.bob, cards(world, world.bob)[0], "Ping the role")
    assert "pinged again <t:" in said(again)
    await world.env.advance_time(3600)
    await world.tap(world.bob, await find(world, world.bob), "Ping the role")
    assert sum(each.startswith(role.mention) for each in world.pings()) == 2


async def test_whoever_asked_is_told_at_most_once_an_hour(world):
    await find(world, world.ann)
    for player in (world.ann, world.bob, world.bob):
        await world.tap(player, offered(world)[0], "Tell me next time")
    await find(world, world.ann)
    await world.restart()
    await find(world, world.ann)
    (told,) = world.pings()
    assert told.endswith(f"You asked to be told: {world.bob.mention}")
    await world.env.advance_time(3601)
    await find(world, world.cy)
    assert all(each.mention in text(offered(world)[0]) for each in (world.ann, world.bob))
    for player in (world.ann, world.bob):
        await world.tap(player, offered(world)[0], "Stop telling me")
    await world.env.advance_time(3601)
    await find(world, world.cy)
    assert len(world.pings()) == 2


async def test_forget_and_exclusion_end_a_wait_at_once(world):
    await find(world, world.ann)
    await world.tap(world.ann, offered(world)[0], "Tell me next time")
    await world.tap(world.ann, answer(await world.command(world.ann, "forget")), "Delete my data")
    assert (world.posts(), world.sql("SELECT * FROM watchers")) == ([], [])

    await find(world, world.bob)
    await world.command(world.cy, "challenge", opponent=world.bob)
    manager = world.member("Mo", manage_guild=True)
    asked = await manager.slash(world.channel, "bendomino-admin exclude", player=world.bob)
    await world.tap(manager, answer(asked), "Exclude")
    assert [text(each) for each in world.posts()] == ["-# The challenge from Cy has expired."]
    assert "excluded" in text(await find(world, world.bob))


async def test_a_match_that_stands_still_in_a_chat_keeps_nobody_from_waiting(world):
    await world.begin(world.ann, world.bob, channel=world.new_channel())
    assert "in a live match" in text(await find(world, world.ann))
    world.sql("UPDATE matches SET by_token = true, alerted = true, told = false")
    await world.env.advance_time(1)
    await find(world, world.ann)
    await find(world, world.cy)
    assert pairs(world) == [("Ann", "Cy", "live")]


async def test_home_lists_open_offers_and_finds_an_opponent(world):
    await world.command(world.bob, "challenge", opponent=world.ann, pace="slow")
    await world.tap(world.ann, answer(await world.command(world.ann, "home")), "Find an opponent")
    home = answer(await world.command(world.ann, "home"))
    assert labels(home)[:2] == ["Accept", "Withdraw"]
    await world.tap(world.ann, home, "Accept")
    assert (waiting(world), pairs(world)) == (["Ann"], [("Bob", "Ann", "slow")])
