import re

import pytest

from tests.e2e.messages import answer, said, text


@pytest.fixture
def admin(world):
    manager = world.member("Manager", manage_guild=True)

    async def run(name, channel=None, **options):
        return await manager.slash(channel or world.channel, f"bendomino-admin {name}", **options)

    run.manager = manager
    return run


async def test_only_managers_see_the_command(world, admin):
    assert "bendomino-admin show" in admin.manager.available_commands(world.channel)
    assert "bendomino-admin show" not in world.ann.available_commands(world.channel)
    command = world.env.backend.find_command("bendomino-admin", None)
    world.guild.set_command_permissions(int(command["id"]), {world.ann: True})
    assert "Manage Server" in said(await world.ann.slash(world.channel, "bendomino-admin season"))


async def test_defaults_apply_unless_start_says_otherwise(world, admin):
    assert "to 30 points. Slow" in said(await admin("defaults", target=30, pace="slow"))
    await world.lobby(world.ann)
    assert "First to 30 · Slow" in text(world.table())
    other = world.new_channel()
    await world.lobby(world.ann, channel=other, target=50, pace="live")
    assert "First to 50 · Live" in text(world.table(other))


async def test_matches_can_be_kept_to_channels(world, admin):
    games = world.new_channel()
    assert games.mention in said(await admin("channels", add=games))
    for command in ("start", "solo"):
        assert f"start yours in {games.mention}" in said(await world.command(world.ann, command))
    await world.lobby(world.ann, channel=games)
    assert "anywhere" in said(await admin("channels", remove=games))
    await world.lobby(world.ann)
    assert len(world.sql("SELECT * FROM matches")) == 2


async def test_deleted_channels_drop_off_the_list(world, admin):
    first, second = world.new_channel(), world.new_channel()
    for channel in (first, second):
        await admin("channels", add=channel)
    world.env.backend.delete_channel(first.id)
    assert said(await world.command(world.ann, "start")).endswith(f"yours in {second.mention}.")
    assert first.mention not in said(await admin("show"))

    await world.env.bot.close()
    world.env.backend.delete_channel(second.id)
    await world.restart()
    assert "deleted, so matches may start anywhere" in said(await admin("show"))
    await world.lobby(world.ann)
    assert "Ann (host)" in text(world.table())


async def test_each_match_can_open_its_own_thread(world, admin):
    assert "**Create Public Threads**" in said(await admin("threads", on=True))
    parent = world.new_channel(create_public_threads=True)
    assert "opens its own thread" in said(await admin("threads", parent, on=True))
    assert "**Create Public Threads**" in said(await world.command(world.ann, "start"))

    for host in (world.ann, world.cy):
        await world.command(host, "start", parent)
    first, second = parent.threads
    assert second.mention in text(world.table(parent))
    await world.tap(world.bob, world.table(first), "Join")
    await world.tap(world.ann, world.table(first), "Start")
    await world.move(world.ann, world.bob, channel=first)
    assert "Cy (host)" in text(world.table(second))


async def test_a_new_season_archives_the_board_and_deletes_nothing(world, admin):
    await world.quick_match(world.ann, world.bob)
    old = said(await world.command(world.ann, "leaderboard")).split("\n", 2)[2]
    question, again = answer(await admin("season")), answer(await admin("season"))
    await world.tap(admin.manager, question, "Start season 2")
    assert "already begun" in said(await world.tap(admin.manager, again, "Start season 2"))

    assert "Nobody is on this board" in said(await world.command(world.ann, "leaderboard"))
    archived = said(await world.command(world.ann, "leaderboard", season=1))
    assert re.sub(r"-# Season 1 ended on .*\n", "", archived).endswith(old)
    assert "no season 3" in said(await world.command(world.ann, "leaderboard", season=3))
    await world.quick_match(world.ann, world.bob)
    assert "rating 1053? (+53)" in text(world.table())
    assert "2 matches" in said(await world.command(world.ann, "leaderboard", period="all"))
    assert "2 matches" in said(await world.command(world.ann, "leaderboard", period="month"))


async def test_the_time_zone_is_found_by_its_city(world, admin):
    assert "**Time zone:** UTC, where it is 00:00 now" in said(await admin("show"))
    offered = await admin.manager.autocomplete(
        world.channel, "bendomino-admin timezone", "zone", "new y"
    )
    assert [(each["value"], each["name"]) for each in offered] == [
        ("America/New_York", "America/New York, where it is 19:00 now")
    ]
    assert "Asia/Kolkata, where it is 05:30" in said(await admin("timezone", zone=" kolkata"))
    for unknown in ("Narnia", "../../etc/passwd", "Etc/GMT+2", "Europe", "x" * 5000):
        assert "do not know that time zone" in said(await admin("timezone", zone=unknown))
    await world.restart()
    assert "Asia/Kolkata" in said(await admin("show"))
