import pytest

from bot.storage.matches import MatchStore
from tests.e2e.messages import alts, answer, moves, said, text
from tests.features.practice.test_practice import solve
from tests.seeding import finished

HOUR = 3600


@pytest.fixture
def admin(world):
    manager = world.member("Manager", manage_guild=True)

    async def run(name="daily", **options):
        return said(await manager.slash(world.channel, f"bendomino-admin {name}", **options))

    return run


async def come_back(world, hours):
    """The bot is down meanwhile, which spares the test every timer on the way."""
    await world.restart(downtime=hours * HOUR)
    await world.env.advance_time(61)


async def test_the_post_has_the_puzzle_the_solvers_and_once_a_week_the_risers(world, admin):
    ann, bob, cy, dee = world.ann, world.bob, world.cy, world.dee
    for winner, loser in [(ann, 7), (ann, 7), (bob, 8), (cy, 9)]:
        placed = [(winner.id, 100), (loser, 0)]
        change = finished(world.guild.id, placed, world.env.now().timestamp(), world.names)
        await world.env.bot.parts.get(MatchStore).create(change)
    await world.add_finished_matches([[(dee.id, 100), (6, 0)]])
    await solve(world, ann)
    assert "**Daily post:** off" in await admin("show")
    await come_back(world, 24)
    assert world.posts() == []

    await admin("timezone", zone="Berlin")
    assert "at 02:00 (Europe/Berlin)" in await admin(hour=2)
    await world.env.advance_time(HOUR - 120)
    assert world.posts() == []
    await world.env.advance_time(120)
    (post,) = world.posts()
    assert "**Ann** · **You** · rating 1093?" in said(await world.command(ann, "leaderboard"))
    assert "Puzzle of 2 Jan 2026" in text(post)
    assert text(post).endswith(
        "**1 person here solved yesterday's**\n💍 Ann · 🔥 1 day\n**Risers of the past week**\n"
        "📈 Ann · rating 1093? (+93)\n📈 Bob · rating 1053? (+53)\n📈 Cy · rating 1053? (+53)"
    )

    for player in (bob, ann, cy):
        panel = answer(await world.tap(player, post, "Play"))
        assert moves(panel)
        assert alts(panel)[0].startswith(alts(post)[0])
        await solve(world, player, panel)
    await solve(world, dee, answer(await dee.user.slash("bendomino puzzle")))
    assert "leave your name out" in said(await world.tap(cy, post, "Leave my name out"))
    await come_back(world, 24)
    assert text(world.table()).endswith(
        "**3 people here solved yesterday's**\n💍 Ann · 🔥 2 days\n💍 Bob · 🔥 1 day\n"
        "-# and 1 other"
    )

    await world.tap(bob, answer(await world.command(bob, "forget")), "Delete my data")
    await come_back(world, 3 * 24)
    assert len(world.posts()) == 3
    assert text(world.table()).endswith("past week**\n📈 Ann · rating 1093? (+93)")


async def test_it_never_posts_twice_and_never_catches_up(world, admin):
    await admin(channel=world.channel)
    await come_back(world, 10)
    assert len(world.posts()) == 1
    await come_back(world, 0)
    assert "**Daily post:** off" in await admin(off=True)
    tomorrow_at_11 = 1_767_225_600 + 35 * HOUR
    assert f"<t:{tomorrow_at_11}:F>" in await admin(hour=11)
    await world.env.advance_time(HOUR)
    await come_back(world, 3 * 24 + 7)
    assert len(world.posts()) == 1


@pytest.mark.tuning(message_retry_seconds=(25,))
async def test_a_passing_fault_is_retried_and_a_lost_channel_pauses_it(world, admin):
    assert "I cannot post in" in await admin(channel=world.new_channel(attach_files=False))
    news = world.new_channel()
    await admin(channel=news, hour=1)
    world.env.inject_error("POST", f"/channels/{news.id}/messages", status=503)
    await world.env.advance_time(HOUR + 1)
    assert world.posts(news) == []
    await world.env.advance_time(100)
    assert len(world.posts(news)) == 1

    world.env.backend.delete_channel(news.id)
    requests = len(world.env.http_requests)
    await come_back(world, 24)
    assert not [r for r in world.env.http_requests[requests:] if str(news.id) in r.path]
    assert "**Daily post:** paused" in await admin("show")


async def test_the_weeks_first_post_names_the_next_tournament(world, admin):
    organiser, games = world.member("Organiser", manage_events=True), world.new_channel()
    create = "bendomino-tournament create"
    asked = answer(await organiser.slash(games, create, name="Cup", start="Sunday 20:00"))
    await world.tap(organiser, asked, "Create")
    await admin(hour=1)
    await come_back(world, 1)
    starts_at = 1_767_225_600 + 92 * HOUR
    assert f"**Next tournament:** Cup, <t:{starts_at}:F>" in text(world.table())
    assert games.mention in text(world.table())
    await come_back(world, 24)
    assert ["tournament" in text(post) for post in world.posts()] == [True, False]
