from datetime import UTC, datetime

import discord
import pytest
from simcord.actors import MemberActor
from simcord.backend.serializers import guild_create_payload

from bot.features.tournaments.card import tournament_card
from bot.features.tournaments.models import Stage
from bot.features.tournaments.pairing.pairings import System
from bot.i18n.translator import ENGLISH
from tests.e2e.messages import answer, said, text
from tests.features.tournaments.fields import played


@pytest.fixture
def set_up(world):
    owner = MemberActor(world.env, world.guild, world.guild.owner)

    async def set_up(by=owner, **options):
        return said(await by.slash(world.channel, "bendomino-admin tournaments", **options))

    return set_up


async def test_who_may_hold_one_and_how_many(world, night, set_up):
    assert "Manage Events or Manage Server" in said(await night.create(world.ann))
    assert "anyone may hold one" in await set_up(anyone=True)
    await night.create(world.ann)
    assert "already organise" in said(await night.create(world.ann))
    for _ in range(4):
        await night.create()
    assert "5 open tournaments" in said(await night.create())


async def test_the_champions_role_passes_on_and_is_no_way_to_power(world, night, set_up):
    guild, roles = world.guild, world.env.backend.guilds[world.guild.id].members
    crown = guild.create_role("Champion")
    mods = guild.create_role("Mods", permissions=discord.Permissions(ban_members=True))
    assert "(Ban Members)" in await set_up(role=mods)
    assert "by hand" in await set_up(world.member("Max", manage_guild=True), role=crown)
    assert "each new champion takes over" in await set_up(role=crown)

    def holders(role=crown):
        return [each.name for each in night.players if role.id in roles[each.id].role_ids]

    for players in ((world.ann, world.bob, world.cy), (world.bob, world.ann, world.cy)):
        night.players.clear()
        await night.begin(*players, system="knockout")
        await night.play_out()
        assert holders() == [players[0].name]
    await set_up(role=(laurels := guild.create_role("Laurels")))
    night.players.clear()
    await night.begin(world.bob, world.ann, world.cy, system="knockout")
    await night.play_out()
    assert (holders(), holders(laurels)) == ([], ["Bob"])
    await set_up(no_role=True)
    assert holders(laurels) == []


async def test_a_role_is_refused_for_any_permission_not_known_to_be_harmless(world, set_up):
    guild, allow = world.guild, discord.PermissionOverwrite
    for name in ("mention_everyone", "manage_nicknames", "mute_members", "move_members"):
        role = guild.create_role(name, permissions=discord.Permissions(**{name: True}))
        assert name.replace("_", " ").title() in await set_up(role=role)
    newer = guild.create_role("Newer", permissions=discord.Permissions(1 << 60))
    assert "more than a prize" in await set_up(role=newer)
    for everyone, own, is_refused in (
        (allow(), allow(manage_messages=True), True),
        (allow(view_channel=False), allow(view_channel=True), True),
        (allow(send_messages=False), allow(send_messages=True), True),
        (allow(), allow(send_messages=True, manage_messages=False), False),
    ):
        role = guild.create_role("Crown", permissions=discord.Permissions(attach_files=True))
        channel = guild.create_text_channel(
            "staff", overwrites={guild.default_role: everyone, role: own}
        )
        await world.env.settle()
        assert (channel.mention in await set_up(role=role)) == is_refused


@pytest.mark.parametrize("way", ["permission", "channel", "while down"])
async def test_a_role_that_gains_powers_is_taken_back(world, night, set_up, way):
    backend, crown = world.env.backend, world.guild.create_role("Champion")
    await set_up(role=crown)
    await night.begin(world.ann, world.bob, world.cy, system="knockout")
    await night.play_out()
    champion = backend.guilds[world.guild.id].members[world.ann.id]
    assert crown.id in champion.role_ids
    kicks = discord.Permissions(kick_members=True).value
    if way == "permission":
        backend.edit_role(world.guild.id, crown.id, {"permissions": kicks})
    elif way == "channel":
        pins = discord.PermissionOverwrite(manage_messages=True)
        world.guild.create_text_channel("news", overwrites={crown: pins})
    else:
        backend.get_role(world.guild.id, crown.id).permissions = kicks
        await world.restart()
        # Discord brings each server back as available, where simcord has the bot join it again.
        server = guild_create_payload(backend, backend.guilds[world.guild.id])
        backend.emit("GUILD_CREATE", {**server, "unavailable": False})
    await world.env.advance_time(2)
    assert crown.id not in champion.role_ids
    assert "give it to nobody" in await set_up()


async def test_nothing_is_posted_until_the_organiser_has_seen_the_time(world, night):
    manager = world.member("Manager", manage_guild=True)

    async def ask(start, **options):
        create = "bendomino-tournament create"
        return answer(await night.organiser.slash(world.channel, create, start=start, **options))

    asked = await ask("in 5 minutes")
    assert "UTC" in text(asked)
    await world.env.advance_time(301)
    assert "has passed" in said(await world.tap(night.organiser, asked, "Create"))
    await world.tap(night.organiser, await ask("20:00"), "Cancel")

    await manager.slash(world.channel, "bendomino-admin timezone", zone="München")
    name = "Cup: " + "x" * 27
    asked = await ask("03/02 20:00", name=name, weekly=True, system="knockout", target=500)
    starts_at = datetime(2026, 3, 2, 19, tzinfo=UTC).timestamp()
    assert f"<t:{starts_at:.0f}:F>" in text(asked)
    assert "2 Mar 2026 20:00 (Europe/Berlin)" in text(asked)
    assert world.posts() == world.sql("SELECT 1 FROM tournaments") == []
    await world.restart()
    await world.race(*[(night.organiser, asked, "Create")] * 2)
    assert len(world.posts()) == 1
    assert world.sql("SELECT title, system, target, starts_at, weekly FROM tournaments") == [
        (name, "knockout", 500, starts_at, True)
    ]


@pytest.mark.parametrize("system", System)
def test_the_largest_field_with_the_longest_names_fits_in_a_message(system):
    running = played(system, 128, 0, names=["*" * 32] * 128)
    signing_up = type(running)(1, running.plan, Stage.SIGN_UP, 0, running.entrants)
    for tournament in (signing_up, running, played(system, 128, 7, names=["*" * 32] * 128)):
        card = tournament_card(ENGLISH, tournament, {})
        assert sum(len(block) for block in card if isinstance(block, str)) < 3500
        assert all(len(block.alt) <= 1024 for block in card if hasattr(block, "alt"))
