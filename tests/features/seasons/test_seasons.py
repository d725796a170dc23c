from datetime import date

import pytest

from bot.chat.events import DealPodium, Medallist
from bot.features.seasons.queries import SeasonQueries
from bot.features.standings.board_queries import BoardQueries
from bot.runtime.events import Events
from bot.storage.errors import StorageError
from tests.e2e.messages import alts, answer, said, text

DAY, HOUR = 86_400, 3600
FEBRUARY = 1_767_225_600 + 31 * DAY
MARCH = FEBRUARY + 28 * DAY


@pytest.fixture
def admin(world):
    manager = world.member("Manager", manage_guild=True)

    async def run(name="season", **options):
        return answer(await manager.slash(world.channel, f"bendomino-admin {name}", **options))

    run.manager = manager
    return run


async def come_back_at(world, moment):
    await world.restart(downtime=moment - world.env.now().timestamp())
    await world.env.advance_time(1)


async def ann_beats_bob(world):
    await world.add_finished_matches([[(world.ann.id, 100), (world.bob.id, 0)]])


def season(world):
    return world.sql("SELECT coalesce(max(season), 1) FROM servers")[0][0]


async def test_a_month_ends_at_the_servers_midnight_with_one_podium_and_a_title(world, admin):
    await admin("timezone", zone="Tokyo")
    ends_at = FEBRUARY - 9 * HOUR
    assert f"Season 1 ends <t:{ends_at}:f>" in text(await admin(ends="monthly"))
    await ann_beats_bob(world)
    assert f"Season 1 ends <t:{ends_at}:f>" in said(await world.command(world.cy, "leaderboard"))
    await come_back_at(world, ends_at - 60)
    assert (world.posts(), season(world)) == ([], 1)

    await world.env.advance_time(60)
    (podium,) = world.posts()
    assert "Season 1 is over\n### By rating\n🥇 **Ann** · 1053\n🥈 **Bob** · 947" in text(podium)
    assert f"Season 2 ends <t:{MARCH - 9 * HOUR}:f>" in text(podium)
    assert (alts(podium), world.pings()) == (["1. Ann; 2. Bob"], [])
    assert "1 season title:** season 1" in said(await world.command(world.ann, "stats"))
    assert "title" not in said(await world.command(world.bob, "stats"))
    assert "Season 1 ended on" in said(await world.command(world.cy, "leaderboard", season=1))

    # It is still January there.
    await admin("timezone", zone="Los Angeles")
    await come_back_at(world, FEBRUARY + DAY)
    assert (len(world.posts()), season(world)) == (1, 2)
    await world.tap(world.ann, answer(await world.command(world.ann, "forget")), "Delete my data")
    assert world.sql("SELECT name, place FROM season_places") == [("Bob", 2)]


async def test_a_server_stays_by_hand_until_a_manager_chooses(world, admin):
    await ann_beats_bob(world)
    await come_back_at(world, MARCH)
    assert "ends when a manager starts the next" in text(await admin("show"))
    assert "Season 1" not in said(await world.command(world.ann, "leaderboard"))
    await admin(ends="quarterly")
    await admin(ends="by-hand")
    await come_back_at(world, MARCH + 100 * DAY)
    assert (world.posts(), season(world)) == ([], 1)

    question = await admin()
    assert world.channel.mention in text(question)
    await world.race(*[(admin.manager, question, "Start season 2")] * 2)
    assert (len(world.posts()), season(world)) == (1, 2)


async def test_long_downtime_ends_one_season_and_an_empty_one_ends_in_silence(world, admin):
    await admin(ends="monthly")
    await ann_beats_bob(world)
    await come_back_at(world, MARCH + 10 * DAY)
    assert (len(world.posts()), season(world)) == (1, 2)
    await come_back_at(world, MARCH + 31 * DAY)
    assert (len(world.posts()), season(world)) == (1, 3)


@pytest.mark.parametrize(
    "cut", [(SeasonQueries, "note_posted"), (SeasonQueries, "podiums"), (BoardQueries, "page")]
)
@pytest.mark.tuning(message_retry_seconds=(600,))
async def test_a_kill_at_any_step_leaves_one_end_and_one_podium(world, admin, monkeypatch, cut):
    async def die(*_):
        cuts.append(cut)
        raise StorageError("killed")

    cuts = []
    await admin(ends="monthly")
    await ann_beats_bob(world)
    with monkeypatch.context() as patch:
        patch.setattr(*cut, die)
        await come_back_at(world, FEBRUARY)
        await world.env.bot.close()
    await come_back_at(world, FEBRUARY + DAY)
    assert (len(cuts), len(world.posts()), season(world)) == (1, 1, 2)
    assert world.sql("SELECT name FROM season_places ORDER BY place") == [("Ann",), ("Bob",)]


async def test_a_podium_waits_for_another_channel_if_its_own_is_gone(world, admin):
    assert "I cannot post in" in text(await admin(channel=world.new_channel(attach_files=False)))
    await admin(ends="monthly", channel=(news := world.new_channel()))
    await ann_beats_bob(world)
    world.env.backend.delete_channel(news.id)
    await come_back_at(world, FEBRUARY)
    assert (world.posts(), season(world)) == ([], 2)
    assert "podium's channel is deleted" in text(await admin("show"))
    await admin(channel=world.channel)
    assert "Season 1 is over" in text(world.table())


async def test_the_daily_deal_has_a_podium_of_the_seasons_own_days(world, admin):
    async def top_three(question):
        asked.append((question.first_day, question.last_day))
        scores = [
            (1, world.cy.id, "*Cy*", 9),
            (1, world.ann.id, None, 9),
            (3, world.dee.id, "Dee", 9),
        ]
        return [Medallist(*each) for each in scores]

    asked = []
    await admin(ends="monthly")
    await ann_beats_bob(world)
    for midnight in (FEBRUARY, MARCH):
        await come_back_at(world, midnight - 60)
        world.env.bot.parts.get(Events).answer(DealPodium, top_three)
        await world.env.advance_time(60)
    assert asked == [(date.min, date(2026, 1, 31)), (date(2026, 2, 1), date(2026, 2, 28))]
    assert (
        "is over\n### The daily deal\n🥇 **Player** · 9\n🥇 **\\*Cy\\*** · 9\n🥉 **Dee**"
        in text(world.table())
    )
    assert "2 daily deal titles,** the latest: season 2" in said(
        await world.command(world.ann, "stats")
    )
