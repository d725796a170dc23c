from tests.e2e.messages import answer, labels, said, text


async def test_an_excluded_person_leaves_the_boards_and_comes_back(world):
    ann, bob, manager = world.ann, world.bob, world.member("Manager", manage_guild=True)
    await world.add_finished_matches([[(bob.id, 100), (ann.id, 0)], [(ann.id, 100), (9, 0)]])
    assert "Exclude" not in labels(answer(await world.command(ann, "stats", player=bob)))
    before = said(await world.command(ann, "leaderboard"))
    card = answer(await world.command(manager, "stats", player=bob))
    for _ in ("ask", "confirm"):
        await world.tap(manager, card, "Exclude")
    assert "Bob is excluded" in text(card)

    board = said(await world.command(bob, "leaderboard"))
    assert "**Ann** · rating 1053?\n-# 1 win · 2 matches" in board
    assert "Bob" not in board
    assert "A manager has excluded you" in board
    assert "Rating" not in said(await world.command(bob, "stats"))
    assert "\n- Bob\n" in said(await manager.slash(world.channel, "bendomino-admin exclude"))

    card = answer(await manager.slash(world.channel, "bendomino-admin exclude", player=bob))
    await world.tap(manager, card, "Let back in")
    assert said(await world.command(ann, "leaderboard")) == before
    assert "Nobody is" in said(await manager.slash(world.channel, "bendomino-admin exclude"))


async def test_an_excluded_person_cannot_start_or_join_here(world):
    ann, bob, manager = world.ann, world.bob, world.member("Manager", manage_guild=True)
    card = answer(await manager.slash(world.channel, "bendomino-admin exclude", player=bob))
    await world.tap(manager, card, "Exclude")
    await world.lobby(ann)
    for result in (
        await world.tap(bob, world.table(), "Join"),
        await world.command(bob, "start", world.new_channel()),
        await world.command(bob, "solo", world.new_channel()),
    ):
        assert "has excluded you" in said(result)
    assert world.sql("SELECT user_id FROM seats") == [(ann.id,)]
    await bob.user.slash("bendomino solo")
    assert world.status() == "playing"

    await world.tap(manager, card, "Undo")
    await world.tap(bob, world.table(), "Join")
    assert "Bob" in text(world.table())
