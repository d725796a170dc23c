from urllib.parse import parse_qs, urlsplit

import discord
import pytest

from bot.chat.settings_card import Topic
from tests.e2e.messages import answer, labels, parts, said, text


@pytest.fixture
def manager(world):
    return world.member("Max", manage_guild=True, manage_roles=True)


@pytest.fixture
async def card(world, manager):
    return answer(await manager.slash(world.channel, "bendomino-admin show"))


def take_from_the_bot(world, **permissions):
    backend = world.env.backend
    role = next(role for role in backend.guilds[world.guild.id].roles.values() if role.managed)
    left = role.permissions & ~discord.Permissions(**permissions).value
    backend.edit_role(world.guild.id, role.id, {"permissions": left})
    return left


async def test_every_setting_is_changed_on_it(world, manager, card):
    games = world.new_channel(create_public_threads=True)
    role = world.guild.create_role("Players", mentionable=True)
    world.env.backend.edit_role(world.guild.id, role.id, {"position": 0})
    steps = {
        Topic.MATCH: [("50", "to 50 points"), ("blitz", "50 points. Blitz")],
        Topic.CHANNELS: [(games, games.mention), ("Allow every channel", "anywhere")],
        Topic.THREADS: [("Turn on", "its own thread"), ("Turn off", "in the channel")],
        Topic.ZONE: [("Asia/Tokyo", "Asia/Tokyo, where it is 09:00")],
        Topic.LANGUAGE: [("en-US", "English")],
        Topic.DAILY: [(games, games.mention), ("18", "at 18:00"), ("Turn off", "off")],
        Topic.SEASONS: [(world.channel, world.channel.mention), ("quarterly", "every quarter")],
        Topic.NIGHT: [("6", f"every week in {games.mention}")],
        Topic.TOURNAMENTS: [
            ("Let anyone hold one", "anyone may"),
            (role, role.mention),
            ("Give no role", "none"),
        ],
        Topic.PING: [(role, role.mention), ("Turn off", "none")],
    }
    assert [each["value"] for each in parts(card, 3)[0]["options"]] == list(steps) == list(Topic)
    card = answer(await manager.slash(games, "bendomino-admin show"))
    for topic, changes in steps.items():
        await world.choose(manager, card, topic.value)
        for choice, outcome in changes:
            if not isinstance(choice, str):
                await manager.select(card, [choice], custom_id=parts(card, 6, 8)[0]["custom_id"])
            else:
                await (world.tap if choice in labels(card) else world.choose)(manager, card, choice)
            assert outcome in text(card)
        await world.tap(manager, card, "All settings")
        assert outcome in text(card)


async def test_its_controls_refuse_what_the_subcommands_refuse(world, manager, card):
    mods = world.guild.create_role("Mods", permissions=discord.Permissions(ban_members=True))
    for topic, choice, refusal in (
        (Topic.TOURNAMENTS, mods, "Ban Members"),
        (Topic.PING, world.guild.default_role, "cannot ping"),
        (Topic.DAILY, world.new_channel(embed_links=False), "cannot post"),
    ):
        await world.choose(manager, card, topic.value)
        picker = parts(card, 6, 8)[0]["custom_id"]
        assert refusal in said(await manager.select(card, [choice], custom_id=picker))
        await world.tap(manager, card, "All settings")
    await world.choose(manager, card, "zone")
    form = await world.tap(manager, card, "Another time zone")
    assert "do not know" in said(await manager.submit_modal(form, {"line": "Narnia"}))
    world.env.backend.guilds[world.guild.id].members[manager.id].role_ids.clear()
    assert "Manage Server" in said(await world.choose(manager, card, "Asia/Tokyo"))
    assert world.sql("SELECT 1 FROM servers WHERE time_zone != 'UTC'") == []


async def test_it_names_a_lacking_permission_with_a_link_that_loses_no_other(world, manager, card):
    assert "⚠️" not in text(card)
    kept = take_from_the_bot(world, create_events=True, manage_roles=True)
    await world.choose(manager, card, "night")
    await world.choose(manager, card, "4")
    await world.tap(manager, card, "All settings")
    assert "I lack **Create Events**" in text(card)
    assert "**Manage Roles**" not in text(card)
    (link,) = (each["url"] for each in parts(card, 2) if "url" in each)
    query = parse_qs(urlsplit(link).query)
    assert query["guild_id"] == [str(world.guild.id)]
    assert int(query["permissions"][0]) == kept | discord.Permissions(create_events=True).value

    await world.choose(manager, card, "threads")
    assert f"In {world.channel.mention} I lack **Create Public Threads**" in text(card)
    assert "Grant permissions" not in labels(card)
