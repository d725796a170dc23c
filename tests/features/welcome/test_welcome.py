import discord
import pytest

from tests.e2e.messages import alts, answer, labels, moves, parts, said, text

pytestmark = pytest.mark.tuning(welcome_seconds=86_400)


async def test_it_is_posted_once_and_its_buttons_lead_somewhere(world):
    await world.env.settle()
    (welcome,) = world.posts()
    assert alts(welcome)
    assert labels(welcome) == ["Play", "Learn", "Home", "Set up the club"]
    assert moves(answer(await world.tap(world.ann, welcome, "Learn")))
    assert "Leaderboard" in labels(answer(await world.tap(world.ann, welcome, "Home")))
    assert "Manage Server" in said(await world.tap(world.ann, welcome, "Set up the club"))

    world.env.backend.delete_channel(world.channel.id)
    world.channel = world.new_channel()
    await world.restart(downtime=3600)
    await world.env.advance_time(1)
    assert world.posts() == []


async def test_play_starts_a_match(world):
    await world.env.settle()
    await world.tap(world.ann, world.table(), "Play")
    assert world.status() == "playing"


@pytest.mark.parametrize(("downtime", "posts"), [(3600, 1), (2 * 86_400, 0)])
async def test_an_invite_while_the_bot_was_down_is_answered_for_a_day(world, downtime, posts):
    await world.env.bot.close()
    guild = world.env.create_guild()
    read_only = {guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    may_send = {world.env.bot.user: discord.PermissionOverwrite(send_messages=True)}
    rules = guild.create_text_channel("rules", overwrites=read_only | may_send)
    general = guild.create_text_channel("general")
    await world.restart(downtime=downtime)
    await world.env.advance_time(1)
    assert (len(world.posts(rules)), len(world.posts(general))) == (0, posts)


async def test_it_waits_for_a_channel_in_which_it_may_post(world):
    guild = world.env.create_guild()
    shut = {world.env.bot.user: discord.PermissionOverwrite(send_messages=False)}
    guild.create_text_channel("shut", overwrites=shut)
    await world.env.settle()
    opened = guild.create_text_channel("open")
    await world.env.settle()
    assert len(world.posts(opened)) == 1


async def test_a_club_is_set_up_from_it(world):
    manager, games = world.member("Max", manage_guild=True), world.new_channel()
    await world.env.settle()
    card = answer(await world.tap(manager, world.table(), "Set up the club"))
    (picker,) = parts(card, 8)
    shut = world.new_channel(send_messages=False)
    assert "cannot post" in said(await manager.select(card, [shut], custom_id=picker["custom_id"]))
    await manager.select(card, [games], custom_id=picker["custom_id"])
    await world.choose(manager, card, "4")
    form = await world.tap(manager, card, "Another time zone")
    await manager.submit_modal(form, {"line": "München"})
    assert world.sql("SELECT 1 FROM daily_posts") == []
    await world.race(*[(manager, card, "Open the club")] * 2)

    friday_at_eight = 1_767_225_600 + (24 + 19) * 3600
    for line in (
        f"**Daily post:** in {games.mention} at 09:00 (Europe/Berlin)",
        "A new one begins every month",
        f"every week in {games.mention}. Next: <t:{friday_at_eight}:F>",
    ):
        assert line in text(card)
    await world.restart(downtime=9 * 3600)
    await world.env.advance_time(61)
    sign_up, daily = world.posts(games)
    assert "Repeats** every week" in text(sign_up)
    assert "Puzzle of" in text(daily)
