from tests.e2e.messages import answer, labels, parts, said, text


async def find(world, player, channel=None, **options):
    return answer(await world.command(player, "find", channel, **options))


def card(world, player):
    """The newest of their private messages that is not a hand."""
    history = world.channel.history(viewer=player)
    return [m for m in history if m.flags.ephemeral and "Bendomino in" not in text(m)][-1]


def waiting(world):
    return [name for (name,) in world.sql("SELECT name FROM waits ORDER BY id")]


def pairs(world):
    return world.sql(
        "SELECT a.name, b.name, pace FROM matches JOIN seats a ON a.match_id = id AND a.seat = 0"
        " JOIN seats b ON b.match_id = id AND b.seat = 1 WHERE source IS NOT NULL ORDER BY id"
    )


async def test_a_wait_survives_practice_and_ends_in_a_match(world):
    waits = await find(world, world.ann)
    await world.tap(world.ann, waits, "Play the computer")
    await world.tap(world.ann, waits, "Play the computer")
    assert (waiting(world), len(world.sql("SELECT id FROM matches"))) == (["Ann"], 1)
    await find(world, world.bob, world.new_channel(), pace="live")
    assert (waiting(world), pairs(world)) == ([], [("Ann", "Bob", "live")])
    assert text(card(world, world.ann)) == "**Your match against Bob has begun.**"
    assert "Bob" in text(world.dm(world.ann))
    assert "in a live match" in text(await find(world, world.bob))


async def test_the_nearest_rating_is_chosen_among_those_who_want_the_same(world):
    await world.add_finished_matches([[(world.ann.id, 100), (world.bob.id, 0)]] * 2)
    await world.add_finished_matches([[(world.cy.id, 100), (world.dee.id, 0)]])
    world.close_dms(world.ann)
    await find(world, world.bob, pace="blitz")
    await find(world, world.ann, pace="live")
    await world.restart(downtime=60)
    await find(world, world.cy)
    assert (waiting(world), pairs(world)) == (["Bob"], [("Ann", "Cy", "live")])
    await world.restart()
    assert [each.split()[0] for each in world.pings()] == [world.ann.mention]


async def test_a_wait_that_a_kill_left_behind_pairs_nobody_else(world):
    await find(world, world.ann, pace="slow")
    (row,) = world.sql("SELECT * FROM waits")
    await find(world, world.bob, pace="slow")
    world.sql("INSERT INTO waits VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
    assert "You are waiting" in text(await find(world, world.cy, pace="slow"))
    await world.restart()
    assert (waiting(world), len(pairs(world))) == (["Cy"], 1)


async def test_open_lobbies_come_before_a_wait_and_starting_one_withdraws_it(world):
    other = world.new_channel()
    await world.lobby(world.cy, channel=other)
    lobbies = await find(world, world.ann)
    assert parts(lobbies, 2)[0]["url"].endswith(f"/{other.id}")
    assert "You are waiting" in text(await find(world, world.dee, pace="slow"))
    await world.tap(world.dee, card(world, world.dee), "Stop waiting")
    await world.tap(world.ann, lobbies, "Wait for an opponent instead")
    await world.tap(world.ann, world.table(other), "Join")
    assert waiting(world) == ["Ann"]
    await world.tap(world.cy, world.table(other), "Start")
    assert waiting(world) == []
    assert "started a match" in text(card(world, world.ann))
    assert card(world, world.ann).id == lobbies.id


async def test_a_wait_lapses_and_two_who_ask_at_once_meet(world):
    for player in (world.ann, world.bob):
        await find(world, player)
        await world.env.advance_time(841)
    assert waiting(world) == []
    await world.race(*((p, card(world, p), "Wait again") for p in (world.ann, world.bob)))
    assert (waiting(world), len(pairs(world))) == ([], 1)


async def test_a_role_is_pinged_at_most_once_an_hour(world):
    manager, role = (
        world.member("Mo", manage_guild=True),
        world.guild.create_role("Players", mentionable=True),
    )
    assert "Ping the role" not in labels(await find(world, world.dee, pace="blitz"))
    everyone = world.guild.default_role
    assert "cannot ping" in said(
        await manager.slash(world.channel, "bendomino-admin ping", role=everyone)
    )
    await manager.slash(world.channel, "bendomino-admin ping", role=role)
    assert role.mention in said(await manager.slash(world.channel, "bendomino-admin show"))
    anns, bobs = (
        await find(world, world.ann, pace="slow"),
        await find(world, world.bob, pace="live"),
    )
    await world.tap(world.ann, anns, "Ping the role")
    assert "Ping the role" not in labels(card(world, world.ann))
    await world.tap(world.cy, world.posts()[0], "Play")
    assert pairs(world) == [("Ann", "Cy", "slow")]
    assert "is over" in text(world.posts()[0])
    await world.restart()
    assert "pinged again <t:" in said(await world.tap(world.bob, bobs, "Ping the role"))
    await world.env.advance_time(3600)
    await world.tap(world.bob, await find(world, world.bob), "Ping the role")
    assert sum(each.startswith(role.mention) for each in world.pings()) == 2


async def test_forget_ends_a_wait_and_takes_the_name_off_its_ping(world):
    role = world.guild.create_role("Players", mentionable=True)
    manager = world.member("Mo", manage_guild=True)
    await manager.slash(world.channel, "bendomino-admin ping", role=role)
    await world.tap(world.ann, await find(world, world.ann), "Ping the role")
    await world.tap(world.ann, answer(await world.command(world.ann, "forget")), "Delete my data")
    assert "is over" in text(world.posts()[0])
    assert "You are no longer waiting." in map(text, world.channel.history(viewer=world.ann))
    assert "You are waiting" in text(await find(world, world.bob))


async def test_someone_excluded_while_waiting_is_passed_over(world):
    await find(world, world.ann)
    world.sql("INSERT INTO exclusions VALUES (?, ?)", world.guild.id, world.ann.id)
    assert "You are waiting" in text(await find(world, world.bob))
    assert "excluded" in text(await find(world, world.ann))
    assert pairs(world) == []


async def test_a_match_that_stands_still_in_a_chat_keeps_nobody_from_waiting(world):
    await world.begin(world.ann, world.bob, channel=world.new_channel())
    assert "in a live match" in text(await find(world, world.ann))
    world.sql("UPDATE matches SET by_token = true, alerted = true, told = false")
    await find(world, world.ann)
    await find(world, world.cy)
    assert pairs(world) == [("Ann", "Cy", "live")]
