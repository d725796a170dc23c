"""The world begins on Thursday 1 January 2026, at midnight UTC."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.storage import results
from bot.storage.database import Database
from bot.storage.matches import MatchStore
from bot.storage.messages.shares import Share, ShareStore
from bot.storage.puzzles import PuzzleStore
from tests.e2e.messages import alts, answer, labels, said, text
from tests.features.practice.test_practice import solve
from tests.seeding import finished

LOS_ANGELES, SYDNEY = "America/Los_Angeles", "Australia/Sydney"


def january(day):
    return date(2026, 1, day)


def moment(zone, day, hour):
    return datetime(2026, 1, day, hour, tzinfo=ZoneInfo(zone))


async def go_to(world, *when):
    await world.restart(downtime=moment(*when).timestamp() - world.env.now().timestamp())


async def manage(world, name, **options):
    manager = world.member("Manager", manage_guild=True)
    await manager.slash(world.channel, f"bendomino-admin {name}", **options)


async def test_play_opens_the_puzzle_that_the_post_pictures(world):
    await manage(world, "timezone", zone=SYDNEY)
    await manage(world, "daily", hour=9)
    await go_to(world, SYDNEY, 2, 9)
    await world.env.advance_time(61)
    (post,) = world.posts()
    assert "2 Jan 2026" in text(post)
    for day, hour, is_over in ((2, 12, False), (3, 8, True)):
        await go_to(world, SYDNEY, day, hour)
        panel = answer(await world.tap(world.ann, post, "Play"))
        assert alts(panel)[0].startswith(alts(post)[0])
        assert ("day is over" in text(panel)) == is_over
    await world.tap(world.ann, panel, "Play today's puzzle")
    assert "3 Jan 2026" in text(panel)


async def test_a_streak_counts_the_servers_days_and_a_dm_keeps_them(world):
    await manage(world, "timezone", zone=LOS_ANGELES)
    await go_to(world, LOS_ANGELES, 5, 12)
    panel = await solve(world, world.ann, day=january(5))
    assert f"<t:{moment(LOS_ANGELES, 6, 0).timestamp():.0f}:t>" in text(panel)
    await go_to(world, LOS_ANGELES, 6, 19)
    in_dm = answer(await world.ann.user.slash("bendomino puzzle"))
    assert "🔥 2 days" in text(await solve(world, world.ann, in_dm, january(6)))
    assert "7 Jan 2026" in said(await world.bob.user.slash("bendomino puzzle"))


@pytest.mark.parametrize(("day", "streak"), [(4, "2 days"), (5, "1 day\n")])
async def test_a_date_skipped_by_a_new_zone_keeps_a_streak_and_a_missed_day_does_not(
    world, day, streak
):
    await go_to(world, SYDNEY, 3, 9)
    await solve(world, world.ann, day=january(2))
    await manage(world, "timezone", zone=SYDNEY)
    await go_to(world, SYDNEY, day, 9)
    assert f"🔥 {streak}" in text(await solve(world, world.ann, day=january(day)))


async def test_share_comes_back_at_the_servers_midnight(world):
    await manage(world, "timezone", zone=LOS_ANGELES)
    await world.add_finished_matches([[(world.ann.id, 100), (6, 0)]])
    await go_to(world, LOS_ANGELES, 2, 12)
    await world.tap(world.ann, answer(await world.command(world.ann, "stats")), "Share")
    for day, hour, is_offered in ((2, 23, False), (3, 1, True)):
        await go_to(world, LOS_ANGELES, day, hour)
        assert ("Share" in labels(answer(await world.command(world.ann, "stats")))) == is_offered


async def test_a_zone_two_dates_ahead_clears_away_nothing_that_another_needs(world):
    puzzles, shares = map(world.env.bot.parts.get, (PuzzleStore, ShareStore))
    for guild_id, day in ((1, 99), (2, 102)):
        await puzzles.note_solver(guild_id, day, 5, "Ann")
        await shares.claim(Share(guild_id, 5, day, ""))
    assert await puzzles.solvers(1, 99)
    assert await shares.is_claimed(Share(1, 5, 99, ""))


async def test_a_month_is_the_servers_and_a_counted_match_stays_in_its_own(world):
    async def win(player):
        placed, now = [(player.id, 100), (7, 0)], world.env.now().timestamp()
        await world.env.bot.parts.get(MatchStore).create(
            finished(world.guild.id, placed, now, world.names)
        )

    await win(world.ann)
    await manage(world, "timezone", zone=LOS_ANGELES)
    await win(world.bob)
    for _ in range(2):
        december = said(await world.command(world.cy, "leaderboard", period="month"))
        assert ("Ann" in december, "Bob" in december) == (False, True)
        await results.rebuild(world.env.bot.parts.get(Database))
