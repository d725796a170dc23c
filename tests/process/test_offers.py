"""Challenges and rematches in the real process: across a kill, and with only taps' tokens."""

import pytest

from tests.loopback import payloads, screen
from tests.loopback.guests import GuestParty
from tests.loopback.process import until
from tests.loopback.routes import Kind, register_commands
from tests.process.playing import play_a_move
from tests.process.test_anywhere import answer, tap


def offers(party):
    return [each for each in party.lasting if screen.buttons(each.shown, "accept")]


@pytest.mark.parametrize("kind", ["friend", "server"])
async def test_a_challenge_and_its_rematch_where_the_bot_is_a_guest(server, world, bot, kind):
    await bot.start()
    party = GuestParty.gather(world, kind=kind)
    (installer, friend), chat = party.people, party.channel
    await answer(world.command(installer, chat, "find"), "only in a server that has added me")
    if kind == "server":
        chat.muted.add(installer)
        refused = world.command(installer, chat, "challenge", opponent=friend)
        await answer(refused, "Use External Apps")
        chat.muted.clear()
    await answer(world.command(installer, chat, "challenge", opponent=friend), "challenges you")
    await bot.kill()
    world.expire_tokens(chat)
    await bot.start()

    (offer,) = offers(party)
    tap(world, friend, offer, "accept")
    await until(lambda: party.table and party.lasting == [party.table])
    await play_a_move(bot, party)
    question = await answer(world.command(installer, chat, "resign"), "Resign")
    tap(world, installer, question, "resigned")
    await until(lambda: screen.is_final(party.table.shown))

    result = party.table
    await answer(tap(world, friend, result, "rematch"), "offers a rematch")
    tap(world, installer, result, "rematch")
    await until(lambda: party.table is not result and not offers(party))
    assert bot.sql("SELECT source, status FROM matches ORDER BY id") == [
        ("challenge:1", "finished"),
        ("rematch:1", "playing"),
    ]
    used = {each.route.answer for each in server.served if each.route.kind is Kind.BOT}
    assert used == {register_commands}
    assert " ERROR " not in bot.log


async def test_in_a_taken_chat_a_challenge_gets_a_table_of_its_own(world, bot):
    await bot.start()
    party = GuestParty.gather(world, target=500)
    await play_a_move(bot, party)
    (installer, _), chat, third = party.people, party.channel, world.add_user(accepts_dms=False)
    taken = party.table
    asked = world.command(installer, chat, "challenge", opponent=third, pace="slow")

    accepted = tap(world, third, await answer(asked, "challenges you"), "accept")

    await answer(accepted, "Your tiles")
    await until(lambda: party.table is not taken and party.lasting == [taken, party.table])
    assert screen.names(party.table.shown, third)
    assert bot.sql("SELECT status FROM matches") == [("playing",)] * 2


async def test_accept_finds_a_match_that_a_kill_left_with_no_table(world, bot):
    bot.setup = bot.setup._replace(bugs=("tests.process.bugs:new_tables_never_shown",))
    await bot.start()
    party = GuestParty.gather(world)
    (installer, friend), chat = party.people, party.channel
    asked = world.command(installer, chat, "challenge", opponent=friend)
    offer = await answer(asked, "challenges you")
    tap(world, friend, offer, "accept")
    await until(lambda: bot.sql("SELECT 1 FROM matches"))
    await bot.kill()
    bot.setup = bot.setup._replace(bugs=())
    await bot.start()
    assert party.lasting == [offer]

    await answer(tap(world, friend, offer, "accept"), "Your tiles")

    await until(lambda: party.table and party.lasting == [party.table])


async def test_an_offer_that_discord_makes_private_unannounced_is_taken_back(world, bot):
    await bot.start()
    party = GuestParty.gather(world, kind="server")
    (installer, friend), chat = party.people, party.channel

    asked = world.command(installer, chat, "challenge", opponent=friend)
    # After the command has gone out with every permission.
    chat.muted.add(installer)

    await answer(asked, "Use External Apps")
    assert bot.sql("SELECT 1 FROM offers") == []


async def test_a_rematch_counts_for_a_server_that_has_since_added_the_bot(world, bot):
    await bot.start()
    party = GuestParty.gather(world, kind="server", target=500)
    await play_a_move(bot, party)
    (installer, friend), chat = party.people, party.channel
    question = await answer(world.command(installer, chat, "resign"), "Resign")
    tap(world, installer, question, "resigned")
    await until(lambda: screen.is_final(party.table.shown))
    result, chat.installer = party.table, None
    world.guilds[chat.guild_id] = [chat]
    world.gateway.dispatch(chat.guild_id, "GUILD_CREATE", payloads.guild(chat.guild_id, [chat]))

    await answer(tap(world, friend, result, "rematch"), "offers a rematch")
    await answer(tap(world, installer, result, "rematch"), "Your tiles")

    assert bot.sql("SELECT scope_id FROM matches ORDER BY id") == [(-chat.id,), (chat.guild_id,)]
