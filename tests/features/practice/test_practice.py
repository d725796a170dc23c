import re
from datetime import date, timedelta

import pytest

from bot.chat.outgoing.render_pool import RenderPool
from bot.puzzles.daily import puzzle_for
from bot.puzzles.solver import analyse
from tests.e2e.messages import alts, answer, labels, moves, said, text

DAY = 86_400


async def solve(world, player, panel=None, day=None):
    # First, as a new puzzle takes seconds, which would count against the command's time.
    (line,) = analyse(puzzle_for(day or world.env.now().date())).solutions
    panel = panel or answer(await world.command(player, "puzzle"))
    for move in line:
        await world.tap(player, panel, str(move))
    return panel


async def test_the_puzzle_with_undo_a_streak_and_a_line_to_share(world):
    panel = answer(await world.command(world.ann, "puzzle"))
    start = alts(panel), moves(panel)
    in_dm = answer(await world.bob.user.slash("bendomino puzzle"))
    assert (alts(in_dm), moves(in_dm)) == start
    await world.tap(world.ann, panel, moves(panel)[0])
    await world.restart()
    await world.tap(world.ann, panel, "Undo")
    assert (alts(panel), moves(panel)) == start

    await solve(world, world.ann, panel)
    assert "You closed the ring" in text(panel)
    assert world.posts() == []
    await world.race(*[(world.ann, panel, "Share here")] * 2)
    assert len(world.posts()) == 1
    assert labels(panel) == ["Daily deal"]
    assert "Share here" not in labels(answer(await world.command(world.ann, "puzzle")))
    assert (
        alts(opened := answer(await world.tap(world.cy, world.table(), "Play today's puzzle"))),
        moves(opened),
    ) == start
    assert text(world.table()) == (
        "**Ann**: Bendomino puzzle 1 Jan 2026 ★★★★☆☆☆ 💍 solved with 1 undo · 🔥 1 day"
    )
    await world.env.advance_time(DAY)
    assert "0 undos · 🔥 2 days" in text(await solve(world, world.ann))
    assert "🔥 2 days" in text(await solve(world, world.ann))
    await world.env.advance_time(2 * DAY)
    assert "🔥 1 day\n" in text(await solve(world, world.ann))


async def test_every_tile_taken_back_is_one_undo(world):
    first, second = [answer(await world.command(world.ann, "puzzle")) for _ in range(2)]
    await world.tap(world.ann, first, moves(first)[0])
    resumed = answer(await world.command(world.ann, "puzzle"))
    assert alts(resumed) == alts(first) != alts(second)
    await world.race(*[(world.ann, first, "Undo")] * 2)
    (line,) = analyse(puzzle_for(world.env.now().date())).solutions
    await world.tap(world.ann, first, next(m for m in moves(first) if m != str(line[0])))
    assert "with 2 undos" in text(await solve(world, world.ann, second))


async def test_share_keeps_to_its_day_and_to_allowed_channels(world):
    panel, manager = await solve(world, world.ann), world.member("Manager", manage_guild=True)
    games = world.new_channel()
    await manager.slash(world.channel, "bendomino-admin channels", add=games)
    assert games.mention in said(await world.tap(world.ann, panel, "Share here"))
    assert "Share here" in labels(answer(await world.command(world.ann, "puzzle")))
    assert "Share here" not in labels(answer(await world.ann.user.slash("bendomino puzzle")))
    welcome = answer(await world.command(world.ann, "puzzle", games))
    await world.env.advance_time(DAY + 3700)
    assert "day is over" in said(await world.tap(world.ann, welcome, "Share here"))
    assert world.posts() == world.posts(games) == []


async def test_a_puzzle_finished_after_midnight_leads_to_the_new_one(world):
    panel = answer(await world.command(world.ann, "puzzle"))
    (line,) = analyse(puzzle_for(world.env.now().date())).solutions
    await world.env.advance_time(DAY + 60)
    for move in line:
        await world.tap(world.ann, panel, str(move))
    assert "<t:" not in text(panel)
    await world.tap(world.ann, panel, "Play today's puzzle")
    assert "2 Jan 2026" in text(panel)


def plans(number, goal, tiles, bends):
    """Works from the words alone: tiles laid at A, which bend as the route says."""
    if not bends:
        yield from [[]] * (number == goal)
        return
    for tile in (tile for tile in tiles if number in tile):
        far = sum(tile) - number
        if far == number or (far > number) == (bends[0] == "right"):
            label = "{}-{} A".format(*tile) + (f" {bends[0]}" if far == number else "")
            yield from ([label, *rest] for rest in plans(far, goal, tiles - {tile}, bends[1:]))


@pytest.mark.parametrize("day", [1, 4])
async def test_text_mode_says_enough_to_plan_the_ring(world, day):
    await world.env.advance_time((date(2026, 1, day) - world.env.now().date()).total_seconds())
    await world.command(world.ann, "settings", text_mode=True)
    panel = answer(await world.command(world.ann, "puzzle"))
    words = text(panel)
    a, b = map(int, re.findall(r"End [AB] shows (\d)", words))
    hand = re.search("Your tiles: (.*)", words)[1].split(", ")
    tiles = {(int(tile[0]), int(tile[2])) for tile in hand}
    routes = re.findall(r"that bend: (.*)\.", words)
    (plan,) = (plan for route in routes for plan in plans(a, b, tiles, route.split(", ")))
    for label in plan:
        await world.tap(world.ann, panel, label)
    assert "with 0 undos" in text(panel)


async def test_an_old_puzzle_cannot_mend_a_streak(world):
    panel = answer(await world.command(world.ann, "puzzle"))
    await world.env.advance_time(timedelta(hours=26).total_seconds())
    assert "day is over" in text(await solve(world, world.ann, panel, date(2026, 1, 1)))
    assert labels(panel) == ["Play today's puzzle", "Daily deal"]
    assert "🔥 1 day\n" in text(await solve(world, world.ann))


async def test_the_lesson_from_the_rules_with_every_mistake(world):
    panel = answer(await world.command(world.ann, "rules"))
    for label, expected in [
        ("Learn by playing", "1 of 4"),
        ("3-5 B", "does not have that end's number"),
        ("2-4 B", "That is it"),
        ("Next", "only one fits"),
        ("1-2 B", "runs into the chain"),
        ("2-5 B", "It fits"),
        ("Next", "you choose its bend"),
        ("5-5 B right", "Good"),
        ("Next", "close the ring"),
        ("2-6 A", "leaves the ring open"),
        ("0-2 B", "A ring!"),
    ]:
        await world.tap(world.ann, panel, label)
        assert expected in text(panel)
        assert text(panel).count("❌") <= 1
    assert "A closed ring of 9 tiles" in alts(panel)[0]
    assert labels(panel) == ["Play", "Next lesson"]
    assert "1 of 4" in said(await world.ann.user.slash("bendomino learn"))
    assert world.posts() == []


@pytest.mark.parametrize("text_mode", [False, True])
async def test_the_lesson_keeps_each_answer_until_a_try(world, text_mode, monkeypatch):
    drawn, draw = [], RenderPool.draw
    monkeypatch.setattr(RenderPool, "draw", lambda *given: drawn.append(given[1]) or draw(*given))
    await world.command(world.ann, "settings", text_mode=text_mode)
    panel = answer(await world.command(world.ann, "learn"))

    def tells():
        return bool(re.search("❌|and leaves a", text(panel)) or (drawn and drawn[-1].scene.ghosts))

    assert not tells()
    for label in ("2-4 B", "Next"):
        await world.tap(world.ann, panel, label)
    assert not tells()
    await world.tap(world.ann, panel, "1-2 B")
    assert tells()
    for label in ("2-5 B", "Next", "5-5 B left", "Next"):
        await world.tap(world.ann, panel, label)
    assert not tells()


async def test_the_rules_are_those_of_the_match(world):
    standard = answer(await world.command(world.ann, "rules"))
    for part in ("first to 100 points wins", "double opens", "hold a tile back", "scores the pips"):
        assert part in text(standard)
    assert "In this match" not in text(standard)
    await world.begin(world.ann, world.bob, house_rules=["two_sided"], target=50)
    for result in (
        await world.tap(world.bob, world.dm(world.bob), "Rules"),
        await world.command(world.cy, "rules"),
    ):
        assert "you choose its bend." in said(result)
        assert "The first to 50 points wins the match." in said(result)
        assert "if its numbers go up" not in said(result)
        assert alts(answer(result)) == []
