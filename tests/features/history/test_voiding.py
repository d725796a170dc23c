import asyncio

import discord
import pytest

from bot.chat import recounts
from bot.chat.outgoing.reply import Reply
from bot.storage.corrections import Corrections
from bot.storage.errors import DatabaseBusyError
from tests.e2e.messages import answer, labels, said, text


@pytest.mark.long
async def test_a_manager_voids_a_match_from_its_replay_and_undoes_it(world):
    manager = world.member("Manager", manage_guild=True)
    await world.quick_match(world.ann, world.bob)
    await world.add_finished_matches([[(world.ann.id, 100), (world.cy.id, 0)]])
    before = said(await world.command(world.ann, "leaderboard"))
    assert "Void match" not in labels(answer(await world.tap(world.ann, world.table(), "Replay")))

    card = answer(await world.tap(manager, world.table(), "Replay"))
    for _ in ("ask", "confirm"):
        await world.tap(manager, card, "Void match")
    board = said(await world.command(world.ann, "leaderboard"))
    assert "**Ann** · **You** · rating 1053?\n-# 1 win · 1 match" in board
    assert "Bob" not in board
    stats = said(await world.command(world.bob, "stats", player=world.ann))
    assert "1 win in 1 match" in stats
    assert "**Against you:** no matches" in stats
    newer, voided = said(await world.command(world.bob, "history")).split("**1.**")
    assert ("voided" in voided, "🏆" in voided, "voided" in newer) == (True, False, False)
    assert "has voided this match" in said(await world.tap(world.bob, world.table(), "Replay"))

    await world.tap(manager, card, "Undo")
    assert "counts again" in text(card)
    assert said(await world.command(world.ann, "leaderboard")) == before


async def test_the_command_finds_a_match_by_name_and_only_in_its_own_server(world):
    manager = world.member("Manager", manage_guild=True)
    await world.add_finished_matches([[(1, 100), (2, 0)], [(3, 100), (2, 5)]])
    (found,) = await manager.autocomplete(world.channel, "bendomino-admin void", "match", "p3")
    assert (found["value"], found["name"]) == (2, "Match 2 · 14 Nov 2023 · P3 100 · P2 5")
    card = answer(await manager.slash(world.channel, "bendomino-admin void", match=2))
    assert "P3" in text(card)

    world.env.backend.edit_member(world.guild.id, manager.id, {"role_ids": []})
    assert "Manage Server" in said(await world.tap(manager, card, "Void match"))
    elsewhere = world.env.create_guild("Elsewhere")
    role = elsewhere.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    stranger, channel = (
        elsewhere.add_member(manager.user, roles=[role]),
        elsewhere.create_text_channel("games"),
    )
    assert "no such finished match" in said(
        await stranger.slash(channel, "bendomino-admin void", match=2)
    )
    assert world.sql("SELECT 1 FROM results WHERE voided") == []


def rated(world):
    return sorted(world.sql("SELECT DISTINCT user_id FROM ratings"))


async def two_matches_and_the_question(world):
    manager = world.member("Manager", manage_guild=True)
    await world.add_finished_matches([[(1, 100), (2, 0)], [(3, 100), (2, 5)]])
    return manager, answer(await manager.slash(world.channel, "bendomino-admin void", match=1))


async def test_a_recount_that_a_kill_left_is_finished_at_the_next_start(world):
    await world.add_finished_matches([[(1, 100), (2, 0)], [(3, 100), (2, 5)]])
    await world.env.bot.parts.get(Corrections).set_voided(world.guild.id, 1, True)
    assert (1,) in rated(world)
    await world.restart()
    await world.env.advance_time(1)
    assert rated(world) == [(2,), (3,)]


async def test_a_recount_that_fails_is_finished_with_no_other_tap(world, monkeypatch):
    manager, card = await two_matches_and_the_question(world)
    recount = Corrections.recount

    async def fail_once(*_):
        monkeypatch.setattr(Corrections, "recount", recount)
        raise DatabaseBusyError("locked")

    monkeypatch.setattr(Corrections, "recount", fail_once)
    await world.tap(manager, card, "Void match")
    assert rated(world) == [(2,), (3,)]


async def test_a_long_recount_shows_its_progress_and_then_the_answer(world, monkeypatch):
    manager, card = await two_matches_and_the_question(world)
    recount, update, shown, was_shown = Corrections.recount, Reply.update, [], asyncio.Event()

    async def note(self, content):
        await update(self, content)
        shown.append((text(card), labels(card)))
        was_shown.set()

    async def slowly(self, scope_id):
        await was_shown.wait()
        await recount(self, scope_id)

    monkeypatch.setattr(recounts, "_FIRST_PROGRESS_SECONDS", 0)
    monkeypatch.setattr(Reply, "update", note)
    monkeypatch.setattr(Corrections, "recount", slowly)
    await world.tap(manager, card, "Void match")
    assert ("ratings again: 0%" in shown[0][0], shown[0][1]) == (True, [])
    assert "The match is voided" in text(card)
