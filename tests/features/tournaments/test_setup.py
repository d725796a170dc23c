import discord
import pytest
from simcord.actors import MemberActor

from bot.features.tournaments.card import tournament_card
from bot.features.tournaments.pairing.pairings import System
from bot.i18n.translator import ENGLISH
from bot.storage.tournament_models import Stage
from tests.e2e.messages import said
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
    assert "moderator's permissions" in await set_up(role=mods)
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


@pytest.mark.parametrize("system", System)
def test_the_largest_field_with_the_longest_names_fits_in_a_message(system):
    running = played(system, 128, 0, names=["*" * 32] * 128)
    signing_up = type(running)(1, running.plan, Stage.SIGN_UP, 0, running.entrants)
    for tournament in (signing_up, running, played(system, 128, 7, names=["*" * 32] * 128)):
        card = tournament_card(ENGLISH, tournament, {})
        assert sum(len(block) for block in card if isinstance(block, str)) < 3500
        assert all(len(block.alt) <= 1024 for block in card if hasattr(block, "alt"))
