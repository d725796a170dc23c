from tests.e2e.messages import moves, said, text
from tests.e2e.world import ANN_OPENS


async def test_teams_win_together_and_are_unrated(world):
    players = (world.ann, world.bob, world.cy, world.dee)
    await world.lobby(*players[:3], target=1)
    await world.choose(world.ann, world.table(), "teams")
    assert "Teams need four" in said(await world.tap(world.ann, world.table(), "Start"))
    await world.tap(world.dee, world.table(), "Join")
    assert "Cy · team 1" in text(world.table())
    await world.tap(world.ann, world.table(), "Start")
    assert "First to 1 · Teams" in text(world.table())
    await world.play_out(*players)

    _, match = await world.exported(world.ann)
    pair = {(0, 2): "Ann and Cy", (1, 3): "Bob and Dee"}[match.winners]
    assert f"{pair} won the match" in text(world.table())
    assert world.sql("SELECT won, rated FROM results ORDER BY won") == [(0, 0)] * 2 + [(1, 0)] * 2


async def test_two_sided_tiles_offer_both_bends(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob, house_rules=["two_sided"])
    assert {"2-6 B left", "2-6 B right"} <= set(moves(world.dm(world.bob)))
    await world.tap(world.bob, world.dm(world.bob), "2-6 B right")
    assert world.log()[-1][0] == "2-6 B right"


async def test_a_single_round_ends_the_match(world):
    await world.begin(world.ann, world.bob, target=500, house_rules=["single_round"])
    await world.play_out(world.ann, world.bob)
    record, _ = await world.exported(world.ann)
    assert len(record["rounds"]) == 1
    assert "Single round" in text(world.dm(world.ann))
