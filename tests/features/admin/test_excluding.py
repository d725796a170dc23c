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
