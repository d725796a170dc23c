import re

from tests.e2e.messages import alts, answer, labels, said, text


def ranked(page):
    return re.findall(r"^(\d+)\\\. \*\*(.+?)\*\*", page.split("**You**")[0], re.MULTILINE)


async def winner_and_loser(world):
    _, match = await world.exported(world.ann)
    return (world.ann, world.bob) if match.winners == (0,) else (world.bob, world.ann)


async def test_the_end_of_a_match_shows_each_rating_change(world):
    await world.quick_match(world.ann, world.bob)
    winner, loser = await winner_and_loser(world)
    assert re.search(rf"{winner.name}\*\* .* rating 1053\? \(\+53\)", text(world.table()))
    assert re.search(rf"{loser.name}\*\* .* rating 947\? \(-53\)", text(world.table()))
    assert "provisional" in text(world.table())


async def test_the_leaderboard_pages_and_always_has_the_askers_row(world):
    # Player n has n wins over Ann, and scores less the more they win.
    results = [[(n, 200 - 16 * n), (world.ann.id, 0)] for n in range(1, 13) for _ in range(n)]
    await world.add_finished_matches(results)
    board = answer(await world.command(world.ann, "leaderboard", by="wins"))
    assert ranked(text(board)) == [(str(13 - n), f"P{n}") for n in range(12, 2, -1)]
    assert re.search(r"\*\*You\*\*\n13\\\..*\n-# 0 wins · 78 matches · 0%", text(board))
    assert labels(board) == ["Next"]
    await world.tap(world.ann, board, "Next")
    assert [rank for rank, _ in ranked(text(board))] == ["11", "12", "13"]
    assert labels(board) == ["Previous"]
    await world.choose(world.ann, board, "points")
    assert ranked(text(board))[:2] == [("1", "P6"), ("2", "P7")]
    await world.choose(world.ann, board, "rating")
    assert "By rating" in text(board)
    await world.choose(world.ann, board, "month")
    assert "Nobody is on this board" in text(board)
    assert "not on this board" in said(await world.command(world.bob, "leaderboard"))


async def test_each_server_has_its_own_board(world):
    await world.quick_match(world.ann, world.bob)
    assert "**Ann**" in said(await world.command(world.cy, "leaderboard", period="month"))
    elsewhere = world.env.create_guild("Elsewhere")
    ann, channel = elsewhere.add_member(world.ann.user), elsewhere.create_text_channel("games")
    assert "Nobody is on this board" in said(await world.command(ann, "leaderboard", channel))
    assert "No finished matches" in said(await world.command(ann, "history", channel))


async def test_stats(world):
    ann, bob = world.ann.id, world.bob.id
    results = [[(ann, 100), (bob, 5)]] * 3 + [[(bob, 100), (ann, 5)], [(ann, 100), (7, 0)]]
    await world.add_finished_matches(results)
    stats = answer(await world.command(world.bob, "stats", player=world.ann))
    assert "4 wins in 5 matches (80%)" in text(stats)
    assert "1 now, 3 at best" in text(stats)
    assert "**Best round:** 100 points" in text(stats)
    assert "4 matches. They came out ahead in 3, you in 1." in text(stats)
    assert re.search(r"\*\*Rating:\*\* \d+\n", text(stats))
    assert "over 5 matches: from 1053" in alts(stats)[0]
    assert re.search(r"\*\*Rating:\*\* \d+\?", said(await world.command(world.bob, "stats")))
    assert "No finished matches" in said(await world.command(world.cy, "stats"))
