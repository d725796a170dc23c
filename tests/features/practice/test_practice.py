from datetime import timedelta

from bot.puzzles.daily import puzzle_for
from bot.puzzles.solver import analyse
from tests.e2e.messages import alts, answer, labels, moves, said, text

DAY = 86_400


async def solve(world, player, panel=None):
    panel = panel or answer(await world.command(player, "puzzle"))
    (line,) = analyse(puzzle_for(world.env.now().date())).solutions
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
    await world.tap(world.ann, panel, "Share here")
    assert text(world.table()) == (
        "**Ann**: Bendomino puzzle 2026-01-01 ★★★★☆☆☆ 💍 solved with 1 undo · 🔥 1 day"
    )
    await world.env.advance_time(DAY)
    assert "0 undos · 🔥 2 days" in text(await solve(world, world.ann))
    assert "🔥 2 days" in text(await solve(world, world.ann))
    await world.env.advance_time(2 * DAY)
    assert "🔥 1 day\n" in text(await solve(world, world.ann))


async def test_an_old_puzzle_cannot_mend_a_streak(world):
    panel = answer(await world.command(world.ann, "puzzle"))
    await world.env.advance_time(timedelta(hours=26).total_seconds())
    assert "day is over" in said(await world.tap(world.ann, panel, moves(panel)[0]))


async def test_the_lesson_from_the_rules_with_every_mistake(world):
    panel = answer(await world.command(world.ann, "rules"))
    for label, expected in [
        ("Learn by playing", "1 of 4"),
        ("3-5 B", "does not have that end's number"),
        ("2-4 B", "That is it"),
        ("Next", "only one fits"),
        ("1-2 B", "would run into the chain"),
        ("2-5 B", "It fits"),
        ("Next", "you choose its bend"),
        ("5-5 B right", "Good"),
        ("Next", "close the ring"),
        ("2-6 A", "leaves the ring open"),
        ("0-2 B", "A ring!"),
    ]:
        await world.tap(world.ann, panel, label)
        assert expected in text(panel)
    assert "A closed ring of 9 tiles" in alts(panel)[0]
    assert labels(panel) == []
    assert "1 of 4" in said(await world.ann.user.slash("bendomino learn"))
    assert world.posts() == []
