"""A friend's DM, a group DM and a server without the bot, where it has only taps' tokens."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bench.soak import Plan, soak
from tests.e2e.test_schema import SCHEMA, complaints  # noqa: F401
from tests.loopback import screen
from tests.loopback.audit import audit
from tests.loopback.guests import KINDS, GuestParty
from tests.loopback.model import GUEST_FOLLOW_UPS
from tests.loopback.process import until
from tests.loopback.routes import Kind, register_commands
from tests.process import ageing
from tests.process.playing import catches_up, play_a_move, soon, stored_log, stored_match
from tests.process.test_planted_bugs import with_bugs


@pytest.fixture(autouse=True)
def only_tokens_are_used(server):
    yield
    used = {each.route.answer for each in server.served if each.route.kind is Kind.BOT}
    assert used <= {register_commands}
    assert all(len(i.follow_ups) <= GUEST_FOLLOW_UPS for i in server.world.interactions.values())


async def restart(bot, *statements):
    await bot.terminate()
    with closing(sqlite3.connect(bot.database)) as connection, connection:
        for statement in statements:
            connection.execute(statement)
    await bot.start()


async def answer(interaction, words):
    """The command's or the tap's own message that comes to say this."""

    def found():
        own = filter(None, [interaction.original, *interaction.follow_ups])
        return next((each for each in own if words in screen.text(each.shown)), None)

    await until(found)
    return found()


def tap(world, person, message, verb):
    return world.tap(person, message, screen.buttons(message.shown, verb)[0])


async def begun(world, bot, **terms):
    party = GuestParty.gather(world, target=500, **terms)
    await play_a_move(bot, party)
    return party


def on_turn(bot, party):
    return next(each for each in party.people if each.id == stored_match(bot, party).on_turn)


def timeouts(bot, party):
    return sum(cause == "timeout" for _, cause in stored_log(bot, party))


@pytest.mark.long
async def test_whole_matches_outlast_a_crash_and_expired_tokens(world, bot):
    await bot.start()
    parties = [GuestParty.gather(world, kind=kind) for kind in KINDS]
    parties.append(GuestParty.gather(world, 1, ("easy",)))
    for party in parties:
        party.retry_seconds = 0.7
    await soon(*(party.play_moves(2) for party in parties))
    await bot.kill()
    await bot.start()
    await soon(*(party.play_moves(2) for party in parties))
    world.expire_tokens(*(party.channel for party in parties))
    await soon(*(party.play() for party in parties))

    assert audit(world, bot.sql).found() == {}
    assert " ERROR " not in bot.log
    # Each chat has its own board, even where its id is a server's too.
    scopes = {scope for (scope,) in bot.sql("SELECT scope_id FROM standings")}
    assert scopes == {-party.channel.id for party in parties}
    party, other = parties[:2]
    (host, friend), chat = party.people, party.channel
    board = await answer(world.command(host, chat, "leaderboard"), host.name)
    assert friend.name in screen.text(board.shown)
    assert other.people[0].name not in screen.text(board.shown)
    review = tap(world, friend, party.table, "review")
    await until(lambda: review.follow_ups and review.follow_ups[0].shown.files)
    assert review.follow_ups[0].reader is friend

    question = await answer(world.command(host, chat, "forget"), "Delete your data?")
    await answer(tap(world, host, question, "forget"), "Your data is deleted")
    assert not bot.sql("SELECT 1 FROM seats WHERE user_id = ?", host.id)
    assert bot.sql("SELECT count(*) FROM results WHERE scope_id = ?", -chat.id) == [(2,)]
    await answer(tap(world, friend, party.table, "replay"), "A former player")


async def test_the_table_moves_to_a_newer_token_and_a_tap_revives_it(world, bot):
    bot.setup = bot.setup._replace(bugs=("tests.process.ageing:install",))
    await bot.start()
    party = await begun(world, bot)
    await catches_up(bot, party)
    (waiting,) = (each for each in party.people if each is not on_turn(bot, party))
    await soon(party.see(lambda: party.hand(waiting)))
    await soon(party.see(lambda: screen.buttons(party.hand(waiting).shown, "refresh")))
    first = party.table

    # A tap in a hand, when the table's own token has little time left.
    (bot.folder / ageing.SWITCH).touch()
    tap(world, waiting, party.hand(waiting), "refresh")
    await soon(party.see(lambda: party.table is not first and party.lasting == [party.table]))

    await restart(bot)
    stale = party.table
    await play_a_move(bot, party)
    await soon(party.see(lambda: party.table is not stale))
    tap(world, on_turn(bot, party), stale, "hand")
    await soon(party.see(lambda: stale not in party.lasting))
    await catches_up(bot, party)


async def test_only_someone_who_was_told_is_timed_out(world, bot):
    bot.setup = bot.setup._replace(turn_seconds=4.0)
    await bot.start()
    party = await begun(world, bot)
    await until(lambda: bot.sql("SELECT told FROM matches") == [(True,)])
    assert any(f"<@{on_turn(bot, party).id}>" in each.shown.content for each in party.lasting)
    world.expire_tokens(party.channel)
    await until(lambda: timeouts(bot, party))
    await until(lambda: bot.sql("SELECT alerted, told FROM matches") == [(True, False)])
    log, waiting = stored_log(bot, party), on_turn(bot, party)
    await asyncio.sleep(4.5)
    assert stored_log(bot, party) == log

    revived = tap(world, party.people[0], party.table, "rules")
    await answer(revived, f"<@{waiting.id}> It is your turn")
    await until(lambda: stored_log(bot, party) != log)
    assert revived.age > 4.0


async def test_a_slow_match_keeps_one_message_and_gives_way_when_abandoned(world, bot):
    await bot.start()
    party = GuestParty.gather(world, target=500)
    host = party.people[0]
    world.command(host, party.channel, "start", pace="slow", target=500)
    await soon(party.see(lambda: party.table))
    for _ in range(2):
        await play_a_move(bot, party)
        await until(lambda: bot.sql("SELECT told FROM matches") == [(True,)])
        await until(lambda: len(party.lasting) == 1)
        assert f"<@{on_turn(bot, party).id}> It is your turn" in screen.text(party.table.shown)
        world.expire_tokens(party.channel)
        await answer(tap(world, on_turn(bot, party), party.table, "hand"), "Your turn")
    await answer(world.command(host, party.channel, "start"), "already")

    await restart(bot, "UPDATE matches SET since = since - 1000")
    world.command(host, party.channel, "start")
    await soon(party.see(lambda: screen.is_lobby(party.table.shown)))
    assert bot.sql("SELECT status FROM matches ORDER BY id") == [("playing",), ("lobby",)]

    await restart(bot, "UPDATE matches SET since = since - 15 * 86400, told = 0 WHERE id = 1")
    await until(lambda: bot.sql("SELECT status FROM matches WHERE id = 1") == [("expired",)])


async def test_a_groups_lobby_tells_its_host_and_starts_when_full(world, bot):
    await bot.start()
    party = GuestParty.gather(world, 4)
    host, *others = party.people
    lobby = await answer(world.command(host, party.channel, "start"), "(host)")
    world.expire_tokens(party.channel)
    for person in others:
        await answer(tap(world, person, lobby, "join"), f"<@{host.id}> In your Bendomino lobby")

    await restart(bot, "UPDATE matches SET since = since - 100")
    await until(lambda: bot.sql("SELECT status FROM matches") == [("playing",)])
    tap(world, others[0], lobby, "join")

    await soon(party.see(lambda: screen.buttons(lobby.shown, "hand")))


async def test_only_the_players_commands_are_offered_in_any_chat(world, bot):
    await bot.start()

    where = {name: (c["integration_types"], c["contexts"]) for name, c in world.commands.items()}
    for name in ("bendomino", "Challenge to Bendomino"):
        assert where.pop(name) == ([0, 1], [0, 1, 2])
    assert where == dict.fromkeys(("bendomino-admin", "bendomino-tournament"), ([0], [0]))


async def test_where_replies_are_forced_private_only_what_needs_nobody_else_starts(world, bot):
    await bot.start()
    party = GuestParty.gather(world, 1, ("easy",), kind="server", target=500)
    (person,), chat = party.people, party.channel
    chat.muted.add(person)

    await answer(world.command(person, chat, "start"), "Use External Apps")
    assert bot.sql("SELECT 1 FROM matches") == []
    await play_a_move(bot, party)
    for command, verb in (("puzzle", "puzzle"), ("learn", "lesson")):
        asked = world.command(person, chat, command)
        await until(lambda a=asked, v=verb: a.original and screen.buttons(a.original.shown, v))
    assert party.lasting == []


@pytest.mark.skipif(not SCHEMA.exists(), reason="set DISCORD_OPENAPI to the schema")
async def test_a_guests_requests_fit_discords_schema(server, world, bot, complaints):  # noqa: F811
    requests = []
    server.on_request = lambda *request: requests.append(request)
    await bot.start()
    party = GuestParty.gather(world)
    world.command(party.people[0], party.channel, "start", pace="slow", target=500)
    await soon(party.see(lambda: party.table))
    await play_a_move(bot, party)
    await until(lambda: bot.sql("SELECT 1 FROM matches WHERE told"))

    host, friend = party.people
    for verb in ("accept", "decline"):
        asked = world.command(host, party.channel, "challenge", opponent=friend, pace="slow")
        offer = await answer(asked, "challenges you")
        tap(world, friend, offer, verb)
        await until(lambda o=offer: not (o.is_lasting and screen.buttons(o.shown, "accept")))

    assert [each for request in requests if request[2] for each in complaints(*request)] == []


async def test_a_rematch_leaves_the_result_where_it_is(world, bot):
    await bot.start()
    party = await begun(world, bot)
    host, friend = party.people
    question = await answer(world.command(host, party.channel, "resign"), "Resign this match?")
    tap(world, host, question, "resigned")
    await soon(party.see(lambda: screen.is_final(party.table.shown)))
    result = party.table

    for person in (host, friend):
        asked = tap(world, person, result, "rematch")
        await until(lambda a=asked: a.follow_ups)

    await soon(party.see(lambda: party.table is not result and screen.glimpse(party.table.shown)))
    assert bot.sql("SELECT status, by_token FROM matches") == [("finished", 1), ("playing", 1)]
    assert result in party.lasting
    assert screen.is_final(result.shown)


async def test_an_app_with_user_install_turned_off_still_starts(world, bot):
    world.allows_user_install = False
    await bot.start()

    assert world.commands["bendomino"]["integration_types"] == [0]
    assert "tick User Install" in bot.log


async def test_the_soak_finds_a_hand_under_a_group_dms_table(tmp_path, monkeypatch):
    monkeypatch.setattr("bench.soak.KINDS", ("group", "group"))
    setup = with_bugs("hand_under_a_guests_table")._replace(pauses=False)

    report = await soak(Plan.calm(matches=1, setup=setup, guest_share=1.0), tmp_path)

    assert "tiles_leaked" in report.findings.found()
