from tests.e2e.messages import labels, said, text


async def test_a_removed_player_cannot_rejoin_that_lobby_but_can_the_next(world):
    await world.lobby(world.ann, world.bob, world.cy)
    removal = f"remove {world.bob.id}"
    assert "Only the host" in said(await world.choose(world.cy, world.table(), removal))
    await world.choose(world.ann, world.table(), removal)
    await world.restart()
    assert "removed you" in said(await world.tap(world.bob, world.table(), "Join"))
    assert "Bob" not in text(world.table())
    await world.choose(world.ann, world.table(), "close")
    await world.lobby(world.ann, world.bob)
    assert "Bob" in text(world.table())


async def test_only_the_host_closes_a_lobby_alone(world):
    await world.lobby(world.ann, world.bob)
    assert "host was here" in said(await world.choose(world.bob, world.table(), "close"))
    await world.command(world.ann, "stop")
    assert world.status() == "stopped"


async def test_others_can_start_once_the_host_has_gone_quiet(world):
    await world.lobby(world.ann, world.bob)
    assert "Only the host" in said(await world.tap(world.bob, world.table(), "Start"))
    await world.env.advance_time(181)
    assert "Ann has gone quiet" in text(world.table())
    await world.choose(world.ann, world.table(), "50")
    assert "Close" not in labels(world.table())
    await world.env.advance_time(181)
    assert "no seat" in said(await world.tap(world.cy, world.table(), "Start"))
    await world.tap(world.bob, world.table(), "Start")
    assert world.status() == "playing"


async def test_anyone_can_close_a_quiet_lobby(world):
    await world.lobby(world.ann, pace="slow")
    await world.env.advance_time(1801)
    await world.tap(world.cy, world.table(), "Close")
    await world.lobby(world.cy)
    assert "Cy (host)" in text(world.table())
