"""Challenges and rematches in the real process: across a kill, and with only taps' tokens."""

import pytest

from tests.loopback import screen
from tests.loopback.guests import GuestParty
from tests.loopback.process import until
from tests.loopback.routes import Kind, register_commands
from tests.process.playing import play_a_move
from tests.process.test_anywhere import answer, tap


def offers(party):
    return [each for each in party.lasting if screen.buttons(each.shown, "accept")]


@pytest.mark.parametrize("kind", ["friend", "server"])
async def test_a_challenge_and_its_rematch_where_the_bot_is_a_guest(server, world, bot, kind):
    bot.is_forked = True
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
