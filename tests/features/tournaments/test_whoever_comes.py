"""Reminders, moving the start, small fields, coming back, the role and Discord's event."""

from datetime import datetime

import discord
import pytest

from bot.chat.incoming.person_limit import NOTIFICATIONS, PersonLimits
from bot.features.tournaments.store import TournamentStore
from bot.storage.errors import StorageError
from tests.e2e.messages import answer, labels, moves, said, text

HOUR, WEEK = 3600, 7 * 86_400


def starts(world):
    return [at for (at,) in world.sql("SELECT starts_at FROM tournaments ORDER BY id")]


def events(world):
    return list(world.env.backend.guilds[world.guild.id].scheduled_events.values())


async def move(night, words, confirm="Move the start"):
    panel = await night.organise()
    form = await night.world.tap(night.organiser, panel, labels(panel)[0])
    result = await night.organiser.submit_modal(form, {"line": words})
    return await night.world.tap(night.organiser, panel, confirm) if confirm else result


async def come_back_at(world, moment):
    await world.restart(downtime=moment - world.env.now().timestamp())
    await world.env.advance_time(1)


@pytest.mark.tuning(message_retry_seconds=(600,))
async def test_one_reminder_comes_despite_a_kill_and_two_people_get_a_field(
    world, night, monkeypatch
):
    async def die(*_, **__):
        raise StorageError("killed")

    await night.create(start="in 3 days")
    await night.join(world.ann, world.bob, world.cy)
    await come_back_at(world, starts(world)[0] - 660)
    assert world.pings() == []
    with monkeypatch.context() as patch:
        patch.setattr(TournamentStore, "note_told", die)
        await world.env.advance_time(60)
        (reminder,) = night.mentions
        await world.tap(world.cy, reminder, "I cannot come")
    await world.restart(downtime=300)
    (ping,) = world.pings()
    assert ping.startswith(f"{world.ann.mention} {world.bob.mention} {world.cy.mention}\n")

    await world.env.advance_time(300)
    assert night.tables() == [("Ann", "3"), ("Bob", "4")]
    assert night.mentions == []
    assert "Ann `0 : 0` Computer 3" in night.text
    assert "Computer 3" in text(world.dm(world.ann))
    assert "Medium computer" not in text(world.dm(world.ann))


async def test_computers_never_play_alone_or_against_the_organisers_word(world, night):
    await night.create(start="in 5 minutes")
    await night.organise("Fill to 4 with computers")
    await night.create(start="in 6 minutes")
    await night.join(world.ann)
    await night.organise("Cancel if too few come")
    assert "needs at least three" in night.text
    await world.env.advance_time(400)
    assert world.sql("SELECT stage FROM tournaments") == [("too-few",)] * 2


async def test_a_moved_start_is_told_once_and_next_week_keeps_its_time(world, night):
    await night.create(start="20:00", weekly=True, computers=False)
    await night.join(world.ann)
    (usual,) = starts(world)
    assert "could not read" in said(await move(night, "soonish", None))
    await move(night, "21:00", "Move this week's")
    await move(night, "22:00", "Move this week's")
    await world.restart()
    (word,) = night.mentions
    assert f"has moved: it starts <t:{usual + 2 * HOUR:.0f}:F>" in word.content
    assert len(world.pings()) == 2
    await come_back_at(world, usual + 2 * HOUR)
    assert starts(world)[1] == usual + WEEK

    await move(night, "Saturday 18:00", "Move every week's")
    await come_back_at(world, moved := starts(world)[1])
    assert starts(world)[2] == moved + WEEK


async def test_a_start_can_be_moved_only_by_an_organiser_and_only_so_often(world, night):
    await night.create()
    for hour in range(1, 6):
        await move(night, f"in {hour} hours")
    assert "moved 5 times" in said(await move(night, "in 6 hours"))
    await night.create()
    for _ in range(NOTIFICATIONS.times - 5):
        assert world.env.bot.parts.get(PersonLimits).may_notify(night.organiser.id)
    assert "many times in a row" in said(await move(night, "in 1 hour"))
    panel = await night.organise()
    form = await world.tap(night.organiser, panel, "Set a start time")
    world.env.backend.guilds[world.guild.id].members[night.organiser.id].role_ids.clear()
    world.sql("UPDATE tournaments SET organiser_id = 1")
    assert "Only the organiser" in said(await night.organiser.submit_modal(form, {"line": "9:00"}))


async def test_start_on_an_old_sign_up_offers_to_remind_first(world, night):
    await night.create()
    await night.join(world.ann, world.bob, world.cy)
    await world.restart(downtime=3 * 86_400)
    question = answer(await night.tap(night.organiser, "Start"))
    await world.race(*[(night.organiser, question, "Remind all, and start in 10 minutes")] * 2)
    assert (len(world.pings()), night.tables()) == (1, [])
    await world.env.advance_time(601)
    assert night.tables() == [("Ann", "Bob")]


@pytest.mark.only_on("sqlite")
async def test_a_no_show_comes_back_for_the_next_round_of_a_swiss(world, night):
    ann, bob, cy, dee = world.ann, world.bob, world.cy, world.dee
    await night.begin(ann, bob, cy, dee)
    while ("Ann", "Cy") in night.tables():
        for player in (ann, bob, dee):
            while moves(panel := world.dm(player)):
                await world.tap(player, panel, moves(panel)[0])
        await world.env.advance_time(61)
    assert "Cy did not come" in night.text
    hand = world.dm(cy)
    assert "unless you tap **Come back**" in text(hand)
    stale = answer(await night.tap(cy, "My match"))
    await world.tap(cy, hand, "Come back")
    assert "you play on" in text(world.dm(cy))
    assert "Come back" not in labels(world.dm(cy))
    assert "already in" in said(await world.tap(cy, stale, "Come back"))
    await night.play_round()
    assert "Cy" in {name for table in night.tables() for name in table}


async def test_the_role_is_pinged_once_a_tournament_and_once_an_hour(world, night):
    await night.create(start="in 5 hours")
    assert "Ping the role" not in labels(await night.organise())
    role = world.guild.create_role("Players", mentionable=True)
    await world.member("Max", manage_guild=True).slash(
        world.channel, "bendomino-admin ping", role=role
    )
    first, second = await night.organise(), await night.organise()
    await night.create(start="in 6 hours")
    other = await night.organise()
    await world.tap(night.organiser, first, "Ping the role")
    assert "just now" in said(await world.tap(night.organiser, other, "Ping the role"))
    await world.restart(downtime=HOUR)
    assert "once is all" in said(await world.tap(night.organiser, second, "Ping the role"))
    (ping,) = world.pings()
    assert ping.startswith(role.mention)
    assert "You are in" in said(await world.tap(world.ann, night.mentions[0], "Join"))


async def test_discords_event_follows_the_start_and_goes_at_the_end(world, night, monkeypatch):
    record = TournamentStore.record

    async def die_before_storing_it(*given, **changes):
        if "event_id" in changes:
            raise StorageError("killed")
        await record(*given, **changes)

    with monkeypatch.context() as patch:
        patch.setattr(TournamentStore, "record", die_before_storing_it)
        await night.create(start="20:00", name="Cup")
        await world.env.bot.close()
    await world.restart()
    await move(night, "21:00")
    (event,) = events(world)
    assert event.name == "Bendomino: Cup"
    assert datetime.fromisoformat(event.scheduled_start_time).timestamp() == starts(world)[0]
    before = len(world.env.http_requests)
    await night.join(world.ann, world.bob, world.cy)
    assert not [r for r in world.env.http_requests[before:] if "scheduled" in r.path]
    await world.tap(night.organiser, answer(await night.tap(night.organiser, "Start")), "Start now")
    assert event.status == discord.EventStatus.active.value
    await night.play_out()
    assert events(world) == []


async def test_no_event_tells_of_a_private_channel_or_comes_back_once_deleted(world, night):
    backend, guild = world.env.backend, world.guild
    own_role = next(role for role in backend.guilds[guild.id].roles.values() if role.managed)
    granted = own_role.permissions
    without = granted & ~discord.Permissions(create_events=True).value
    backend.edit_role(guild.id, own_role.id, {"permissions": without})
    await night.create(start="20:00")
    assert events(world) == []
    backend.edit_role(guild.id, own_role.id, {"permissions": granted})
    await world.env.settle()
    (event,) = events(world)
    backend.delete_scheduled_event(guild.id, event.id)
    await move(night, "21:00")

    sees = discord.PermissionOverwrite(view_channel=True)
    hidden = {guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    world.channel = guild.create_text_channel(
        "staff", overwrites=hidden | {night.organiser: sees, world.env.bot.user: sees}
    )
    await night.create(start="20:00")
    assert (len(starts(world)), events(world)) == (2, [])


async def test_that_days_post_and_home_name_it(world, night):
    await night.create(start="Saturday 20:00", name="Cup")
    news, manager = world.new_channel(), world.member("Max", manage_guild=True)
    await manager.slash(news, "bendomino-admin daily", hour=9)
    for hours in (9, 24, 24):
        await world.restart(downtime=hours * HOUR)
        await world.env.advance_time(61)
    assert ["Cup" in text(post) for post in world.posts(news)] == [True, False, True]
    home = answer(await world.command(world.ann, "home"))
    await world.tap(world.ann, home, "Join")
    assert "### 1 player\nAnn" in night.text
    assert "Go to tournament" in labels(answer(await world.command(world.ann, "home")))
