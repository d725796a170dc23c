import re
from dataclasses import replace

import pytest

from bot.engine.rules import Rules
from bot.storage import results
from bot.storage.database import Database
from bot.storage.matches import MatchStore
from tests.e2e.messages import alts, answer, labels, parts, said, text
from tests.seeding import finished


def ranked(page):
    return re.findall(r"^(\d+)\\\. \*\*(.+?)\*\*", page, re.MULTILINE)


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
    assert ranked(text(board))[:-1] == [(str(13 - n), f"P{n}") for n in range(12, 2, -1)]
    assert re.search(r"\n13\\\..*\*\*You\*\*.*\n-# 0 wins · 78 matches · 0%", text(board))
    assert labels(board) == ["Next", "Share"]
    await world.tap(world.ann, board, "Next")
    assert [rank for rank, _ in ranked(text(board))] == ["11", "12", "13"]
    assert "**Ann** · **You**" in text(board)
    assert labels(board) == ["Previous", "Share"]
    await world.choose(world.ann, board, "points")
    assert ranked(text(board))[:2] == [("1", "P6"), ("2", "P7")]
    await world.choose(world.ann, board, "rating")
    assert "By rating" in text(board)
    await world.choose(world.ann, board, "month")
    assert "Nobody is on this board" in text(board)
    assert "not on this board" in said(await world.command(world.bob, "leaderboard"))


async def test_two_people_with_one_name_can_be_told_apart(world):
    ann, bob = world.ann.id, world.bob.id
    world.env.backend.edit_member(world.guild.id, bob, {"nick": "ann"})
    await world.add_finished_matches([[(ann, 100), (bob, 0), (7, 0)]])
    board = answer(await world.command(world.bob, "leaderboard"))
    await world.tap(world.bob, board, "Share")
    for shown in (board, *world.posts()):
        assert re.findall(r"(?i)\*\*ann\*\* …\d{4} <@(\d+)>", text(shown)) == [str(ann), str(bob)]
        assert "<@7>" not in text(shown)
    assert world.pings() == []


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


async def store(world, placed, board="people", **terms):
    """One match that has just finished."""
    change = finished(world.guild.id, placed, world.env.now().timestamp(), world.names)
    result = change.result._replace(board=board, rated=board == "people" and not terms)
    change = change._replace(info=replace(change.info, rules=Rules(**terms)), result=result)
    await world.env.bot.parts.get(MatchStore).create(change)


async def test_a_provisional_rating_ranks_below_every_established_one(world):
    await world.add_finished_matches([[(1, 100), (2, 0)], [(5, 100), (6, 0)]])
    for winner, loser in [(3, 4), (4, 3)] * 3:
        await store(world, [(winner, 100), (loser, 0)])
    await store(world, [(7, 100), (3, 0)], two_sided=True)
    board = said(await world.command(world.ann, "leaderboard"))
    assert [f"{rank} {name}" for rank, name in ranked(board)] == [
        "1 P4", "2 P3", "3 P1", "3 P5", "5 P2", "5 P6", "7 P7"
    ]  # fmt: skip
    assert "**P7** · no rated match" in board
    assert board.count("last played <t:") == 4
    assert "Provisional ratings rank below" in board


async def test_a_first_win_against_the_computer_shows_at_once(world):
    await store(world, [(world.ann.id, 100)], board="easy")
    await store(world, [(world.bob.id, 100)], board="hard")
    board = answer(await world.command(world.ann, "leaderboard"))
    assert "easy computer" in text(board)
    assert ranked(text(board)) == [("1", "Ann")]
    await world.choose(world.ann, board, "people")
    assert "Your matches are under: Against the easy computer" in text(board)
    assert "Winning streak: 1 now, 1 at best" in said(await world.command(world.ann, "stats"))


async def test_periods_say_what_they_count(world):
    ann, bob, manager = world.ann.id, world.bob.id, world.member("Manager", manage_guild=True)
    await store(world, [(ann, 100), (bob, 0)])
    question = answer(await manager.slash(world.channel, "bendomino-admin season"))
    await world.tap(manager, question, "Start season 2")
    assert "Choose **All time**" in said(await world.command(world.ann, "leaderboard"))
    assert "**Rating chart:** All time" in said(await world.command(world.ann, "stats"))
    await store(world, [(bob, 100), (ann, 0)])

    season, ever = said(await world.command(world.ann, "stats")).split("### All time")
    assert "### Season 2\n**Rating:** 947?\n**Matches among people:** 0 wins in 1 match" in season
    assert "1 win in 2 matches" in ever
    month = said(await world.command(world.ann, "leaderboard", period="month"))
    assert "1 win · 2 matches" in month
    assert "ratings are those of all time" in month
    both = said(await world.command(world.ann, "leaderboard", period="month", season=1))
    assert "shows season 1 instead of the period" in both


async def test_a_partner_is_no_opponent(world):
    ann, bob, cy = world.ann.id, world.bob.id, world.cy.id
    await store(world, [(ann, 100), (bob, 0), (cy, 100), (9, 0)], teams=True)
    assert "**Against you:** no matches" in said(
        await world.command(world.ann, "stats", player=world.cy)
    )
    assert "**Against you:** 1 match" in said(
        await world.command(world.ann, "stats", player=world.bob)
    )


@pytest.mark.long
async def test_a_new_name_reaches_the_boards_and_the_history(world):
    await world.begin(world.ann, world.bob, target=1)
    world.env.backend.edit_member(world.guild.id, world.ann.id, {"nick": "Annie"})
    await world.command(world.ann, "settings")
    await world.play_out(world.ann, world.bob)
    assert "**Annie**" in said(await world.command(world.cy, "leaderboard"))

    world.env.backend.edit_member(world.guild.id, world.bob.id, {"nick": "*Rob*"})
    await world.command(world.bob, "rules")
    await results.rebuild(world.env.bot.parts.get(Database))
    for shown in (
        said(await world.command(world.cy, "leaderboard", period="month")),
        said(await world.command(world.cy, "history")),
        said(await world.tap(world.cy, world.table(), "Replay")),
    ):
        assert "Annie" in shown
        assert r"\*Rob\*" in shown
        assert "Bob" not in shown


@pytest.mark.parametrize("command", ["leaderboard", "stats"])
async def test_share_posts_once(world, command):
    assert "Share" not in labels(answer(await world.command(world.ann, command)))
    await store(world, [(world.ann.id, 100), (world.bob.id, 0)])
    card, copy = [answer(await world.command(world.ann, command)) for _ in range(2)]
    await world.race(*[(world.ann, card, "Share")] * 2)
    await world.restart()
    assert "already shared" in said(await world.tap(world.ann, copy, "Share"))
    (post,) = world.posts()
    assert "1053?" in text(post)
    assert text(post).endswith("Shared by Ann")
    assert "**You**" not in text(post)
    assert parts(post, 2, 3) == []
    assert "Share" not in labels(card) + labels(answer(await world.command(world.ann, command)))

    await store(world, [(world.ann.id, 100), (world.bob.id, 0)])
    await world.tap(world.ann, copy, "Share")
    assert len(world.posts()) == 2


async def test_a_share_that_discord_refuses_can_be_tried_again(world):
    await store(world, [(world.ann.id, 100), (world.bob.id, 0)])
    card = answer(await world.command(world.ann, "leaderboard"))
    world.env.inject_error("POST", "/webhooks/*", status=503)
    assert "try again" in said(await world.tap(world.ann, card, "Share"))
    await world.tap(world.ann, answer(await world.command(world.ann, "leaderboard")), "Share")
    assert len(world.posts()) == 1
