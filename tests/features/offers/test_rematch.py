from tests.e2e.messages import answer, labels, said, text


def seated(world, number):
    return world.sql(
        "SELECT name, level, away FROM seats WHERE match_id = ? ORDER BY seat",
        world.sql("SELECT id FROM matches ORDER BY id")[number][0],
    )


def offers(world):
    return [each for each in world.pings() if "rematch" in each]


async def test_two_who_tap_at_once_are_both_seated_on_the_same_terms(world):
    await world.begin(world.ann, world.bob, target=40, pace="slow")
    await world.resign(world.ann)
    result = world.table()
    assert "no seat" in said(await world.tap(world.cy, result, "Rematch"))
    await world.race((world.bob, result, "Rematch"), (world.ann, result, "Rematch"))
    assert seated(world, 1) == [("Ann", None, False), ("Bob", None, False)]
    assert len(set(world.sql("SELECT rules, pace, stakes FROM matches"))) == 1
    assert [each.id for each in world.posts()] == [result.id, world.table().id]
    await world.resign(world.ann)
    assert "already begun" in said(await world.tap(world.ann, result, "Rematch"))
    assert len(world.sql("SELECT id FROM matches")) == 2


async def test_from_the_hands_it_keeps_the_teams_and_waits_for_everyone(world):
    await world.lobby(world.ann, world.bob, world.cy)
    levels = answer(await world.tap(world.ann, world.table(), "Add computer"))
    await world.tap(world.ann, levels, "Easy")
    await world.choose(world.ann, world.table(), "teams")
    await world.choose(world.ann, world.table(), f"partner {world.bob.id}")
    await world.tap(world.ann, world.table(), "Start")
    await world.command(world.member("Mod", manage_messages=True), "stop")

    assert "once accepted by" in said(await world.tap(world.cy, world.dm(world.cy), "Rematch"))
    assert [each.partition(":")[0] for each in offers(world)] == [
        f"{world.ann.mention} and {world.bob.mention}"
    ]
    await world.tap(world.bob, world.posts()[-1], "Accept")
    assert "Accepted so far: Bob" in text(world.posts()[-1])
    await world.restart()
    await world.tap(world.ann, world.dm(world.ann), "Rematch")
    assert seated(world, 1) == seated(world, 0)
    assert "Rematch" not in labels(world.table())
    assert len(offers(world)) == 1


async def test_a_declined_rematch_holds_but_not_against_whoever_declined(world):
    await world.begin(world.ann, world.bob)
    await world.resign(world.ann)
    result = world.table()
    await world.command(world.ann, "settings", challenges=False)
    await world.tap(world.ann, result, "Rematch")
    await world.tap(world.bob, world.posts()[-1], "Decline")
    assert "declined a short while ago" in said(await world.tap(world.ann, result, "Rematch"))
    assert "no notification" in said(await world.tap(world.bob, result, "Rematch"))
    await world.tap(world.ann, world.posts()[-1], "Accept")
    await world.env.advance_time(1)
    await world.resign(world.ann)
    await world.tap(world.ann, world.table(), "Rematch")
    assert len(offers(world)) == 2


async def test_against_computers_it_keeps_the_partner_of_someone_who_did_not_sit_first(world):
    async def add_computer(host, level):
        levels = answer(await world.tap(host, world.table(), "Add computer"))
        await world.tap(host, levels, level)

    await world.lobby(world.ann)
    await add_computer(world.ann, "Easy")
    await world.tap(world.bob, world.table(), "Join")
    await world.tap(world.ann, world.table(), "Leave")
    await add_computer(world.bob, "Easy")
    await add_computer(world.bob, "Medium")
    await world.choose(world.bob, world.table(), "teams")
    await world.tap(world.bob, world.table(), "Start")
    await world.command(world.bob, "stop")
    await world.tap(world.bob, world.dm(world.bob), "Rematch")
    assert seated(world, 1) == seated(world, 0)
    assert seated(world, 1)[1][0] == "Bob"
