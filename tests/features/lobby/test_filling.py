from tests.e2e.messages import answer, text


async def test_the_host_is_told_of_each_join_once_and_the_notice_goes_with_the_lobby(world):
    await world.lobby(world.ann, world.bob)
    await world.restart()
    await world.tap(world.cy, world.table(), "Join")
    await world.tap(world.cy, world.table(), "Leave")
    assert [each.partition(". ")[0] for each in world.pings()] == [
        f"{world.ann.mention} In your Bendomino lobby: Bob",
        f"{world.ann.mention} In your Bendomino lobby: Bob and Cy",
    ]
    assert "lobby: Bob." in text(world.posts()[-1])
    await world.choose(world.ann, world.table(), "close")
    assert world.posts() == []


async def test_joining_over_and_over_does_not_pester_the_host(world):
    await world.lobby(world.ann, world.bob)
    for label in ("Join", "Leave") * 7:
        await world.tap(world.cy, world.table(), label)
    assert len(world.pings()) == 6


async def test_a_full_lobby_starts_once_its_host_has_stopped_arranging_it(world):
    await world.command(world.ann, "settings", alerts=False)
    await world.lobby(world.ann, world.bob, world.cy, world.dee)
    assert "The match starts <t:" in text(world.table())
    assert world.pings() == []
    await world.env.advance_time(25)
    await world.choose(world.ann, world.table(), "teams")
    await world.env.advance_time(55)
    await world.choose(world.ann, world.table(), f"partner {world.bob.id}")
    await world.restart(downtime=600)
    assert world.status() == "lobby"
    await world.env.advance_time(61)
    assert world.status() == "playing"
    seated = world.sql("SELECT name FROM seats ORDER BY seat")
    assert seated == [("Ann",), ("Cy",), ("Bob",), ("Dee",)]


async def test_a_lobby_waits_when_it_is_no_longer_full_or_holds_only_computers(world):
    await world.lobby(world.ann, world.bob)
    for number in range(3):
        if number == 2:
            await world.tap(world.bob, world.table(), "Leave")
            await world.env.advance_time(31)
        levels = answer(await world.tap(world.ann, world.table(), "Add computer"))
        await world.tap(world.ann, levels, "Easy")
    await world.env.advance_time(31)
    assert world.status() == "lobby"
    assert "Ann taps **Start** to deal" in text(world.table())
