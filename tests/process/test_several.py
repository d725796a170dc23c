"""Two processes: a person's servers, DMs and settings may each belong to either."""

import asyncio
import math
import time
from collections import Counter
from itertools import pairwise

import pytest

from bot.features.offers.offering import OPEN_PER_PERSON
from bot.tables.admission import TABLES_PER_PERSON
from tests.loopback import screen
from tests.loopback.party import Party
from tests.loopback.process import until
from tests.loopback.routes import register_commands
from tests.process.playing import catches_up, harm_done, play_a_move, soon, stored_log
from tests.process.test_anywhere import answer, tap

MANAGE_SERVER = 1 << 5


@pytest.fixture
def shards():
    return 2


def person_at(world, shard):
    """Someone whose own DM belongs to this shard."""
    while world.gateway.shard_of((person := world.add_user()).id) != shard:
        world.new_id()
    return person


def channel_at(world, shard):
    return world.add_channel(world.add_guild(shard))


async def replies(*interactions):
    def said(each):
        return screen.text(each.original.shown).strip() if each.original else ""

    def is_settled(each):
        # Catching up after the start may post a new lobby first, and its placeholder then goes.
        was_replaced = each.original and each.original.id not in each.original.channel.messages
        return was_replaced or said(each) not in ("", "One moment…")

    await until(lambda: all(map(is_settled, interactions)))
    return [said(each) for each in interactions]


async def settings_come_to_say(world, person, channel, words):
    """A change is answered before the other process has heard of it."""
    while True:
        card = await answer(world.command(person, channel, "settings"), "Text mode is")
        if words in screen.text(card.shown):
            return


async def test_a_match_is_played_and_ended_from_dms_that_another_process_hears(
    server, world, fleet
):
    await fleet.start()
    assert [each.route.answer for each in server.served].count(register_commands) == 1
    one, two = person_at(world, 0), person_at(world, 1)
    party = Party(world, channel_at(world, 1), [one, two], target=500)
    for _ in range(3):
        await play_a_move(fleet, party)
    await catches_up(fleet, party)
    assert harm_done(world, fleet) == {}

    world.delete(deleted := party.hand(one))
    await soon(party.see(lambda: party.hand(one) not in (None, deleted)))

    # The setting is changed in one process, and the hand is drawn in the other.
    await answer(world.command(one, one.dm, "settings", language="de", auto_draw=False), "Deutsch")
    await until(
        lambda: any("Deine Steine" in screen.text(m.shown) for m in one.dm.messages.values())
    )
    assert fleet.sql("SELECT auto_draw FROM seats ORDER BY seat") == [(False,), (True,)]
    await answer(world.command(one, channel_at(world, 0), "hand"), "Deine Steine")

    tap(world, two, await answer(world.command(two, two.dm, "resign"), "Resign"), "resigned")
    await until(lambda: any(screen.is_final(m.shown) for m in two.dm.messages.values()))
    result = next(m for m in two.dm.messages.values() if screen.is_final(m.shown))
    tap(world, two, result, "rematch")
    await until(lambda: fleet.sql("SELECT 1 FROM offers WHERE message_id != 0"))
    (offer,) = (m for m in party.channel.messages.values() if screen.buttons(m.shown, "accept"))
    tap(world, one, offer, "accept")
    await until(lambda: fleet.sql("SELECT scope_id FROM matches WHERE source = 'rematch:1'"))
    assert " ERROR " not in fleet.log


async def test_a_persons_own_dm_can_belong_to_any_process(world, fleet):
    await fleet.start()
    person = person_at(world, 1)
    party = Party(world, person.dm, [person], ["easy"], target=500)
    await soon(party.play(until=lambda: fleet.sql("SELECT 1 FROM log WHERE cause = 'chosen'")))

    # A practice match of shard 0's server has its Rematch tapped in a DM of shard 1's.
    other = person_at(world, 1)
    channel = channel_at(world, 0)
    world.command(other, channel, "solo", level="easy")
    await until(lambda: fleet.sql("SELECT 1 FROM matches WHERE id = 2"))
    left = world.command(other, other.dm, "leave")
    await answer(left, "You left")
    world.tap(other, left.original, "bd:rematch:2")
    await until(lambda: fleet.sql("SELECT 1 FROM matches WHERE scope_id = ?", other.id))
    await until(lambda: any(screen.glimpse(m.shown) for m in other.dm.messages.values()))
    assert " ERROR " not in fleet.log


async def test_a_persons_limits_hold_when_both_processes_are_asked_at_once(world, fleet):
    await fleet.start()
    person, asker = world.add_user(), world.add_user()
    asker.permissions = MANAGE_SERVER
    channels = [channel_at(world, number % 2) for number in range(TABLES_PER_PERSON + 6)]

    said = await replies(*(world.command(person, each, "start") for each in channels))
    # Some are refused sooner, for opening so many at once.
    refused = [each for each in said if "the most for one person" in each or "in a row" in each]
    assert len(refused) == 6
    assert any("the most for one person" in each for each in refused)
    assert fleet.sql("SELECT count(*) FROM matches") == [(TABLES_PER_PERSON,)]

    asked = [world.command(asker, c, "challenge", opponent=world.add_user()) for c in channels[:8]]
    await replies(*asked)
    assert fleet.sql("SELECT count(*) FROM offers") == [(OPEN_PER_PERSON,)]

    refusals = Counter()
    for channel in channels[:14]:
        tried = world.command(asker, channel, "create", "bendomino-tournament", start="???")
        refusals["many times in a row" in (await replies(tried))[0]] += 1
    assert refusals == {False: 12, True: 2}


async def test_a_wait_ends_when_its_person_plays_in_another_process(world, fleet):
    await fleet.start()
    party = Party.gather(world, guild_id=world.add_guild(0), target=500)
    world.command(party.people[0], channel_at(world, 1), "find")
    await until(lambda: fleet.sql("SELECT 1 FROM offers WHERE message_id != 0"))

    await play_a_move(fleet, party)

    await until(lambda: not fleet.sql("SELECT 1 FROM offers WHERE state = 'open'"))


async def test_forget_reaches_every_process_or_none(world, fleet):
    await fleet.start()
    person = person_at(world, 0)
    parties = [
        Party(world, channel_at(world, shard), [person, world.add_user(), world.add_user()])
        for shard in (0, 1)
    ]
    for party in parties:
        # A party takes any hand in a DM for its own, so only the last sends one.
        person.accepts_dms = party is parties[-1]
        await soon(party.play(until=lambda party=party: party.hand(party.people[2])))
        await until(lambda: person.sent_to_table_at < math.inf)
    await answer(world.command(person, person.dm, "settings", text_mode=True), "Text mode is on")
    await soon(settings_come_to_say(world, person, parties[1].channel, "Text mode is on"))
    question = await answer(world.command(person, person.dm, "forget"), "Delete your data?")

    await fleet.members[1].kill()
    await answer(tap(world, person, question, "forget"), "I am restarting")
    assert fleet.sql("SELECT away FROM seats WHERE user_id = ?", person.id) == [(False,)] * 2

    fleet.members[1] = await fleet.spawn("1/2")
    await until(lambda: "Ready in" in fleet.members[1].log)
    await answer(world.command(person, parties[1].channel, "settings"), "Text mode is on")
    await answer(tap(world, person, question, "forget"), "Your data is deleted")

    assert fleet.sql("SELECT away, name FROM seats WHERE user_id < 0") == [(True, "")] * 2
    await until(lambda: not any(screen.names(each.table.shown, person) for each in parties))
    await answer(world.command(person, parties[1].channel, "settings"), "Text mode is off")
    assert " ERROR " not in fleet.log


async def test_each_server_gets_its_daily_post_once(world, fleet):
    await fleet.start()
    assert await fleet.terminate() == 0
    hour = time.gmtime().tm_hour
    due = [channel_at(world, shard) for shard in (0, 1)]
    for channel in due:
        row = channel.guild_id, channel.id, hour
        fleet.sql("INSERT INTO daily_posts VALUES (?, ?, ?, 0, 0)", *row)

    await fleet.start()
    await until(lambda: all(channel.messages for channel in due))
    assert await fleet.terminate() == 0

    assert [len(channel.messages) for channel in due] == [1, 1]


async def test_processes_take_turns_to_log_in_and_heed_each_others_refusals(server, world, fleet):
    fleet.setup = fleet.setup._replace(login_seconds=2.0)
    await fleet.start()
    (gap,) = (later - first for first, later in pairwise(world.gateway.logins_at))
    assert gap > 1.0

    parties = [Party.gather(world, guild_id=world.add_guild(shard)) for shard in (0, 1)]
    server.faults.global_limit.last(60)
    opening = asyncio.create_task(parties[0].play())
    await until(lambda: any(each.status == 429 for each in server.served))
    server.faults.global_limit.last(0)
    await soon(parties[1].play(until=lambda: stored_log(fleet, parties[1])))
    await asyncio.sleep(1)
    opening.cancel()

    # A DM is a counted request, and the wait that Discord named is not over.
    assert not any(person.dm.messages for person in parties[1].people)


async def test_counts_that_disagree_are_refused(world, fleet):
    await fleet.start()
    odd = await fleet.spawn("2/3")

    assert await soon(odd.process.wait()) == [1]
    assert "BENDOMINO_SHARDS is 2/3 here, but a running process has a count of 2" in odd.log
    assert world.gateway.heard["identify"] == 2

    # With none running any count is taken, and one that Discord refuses costs one login.
    assert await fleet.terminate() == 0
    odd = await fleet.spawn("2/3")
    assert await soon(odd.process.wait()) == [1]
    assert "Discord refused this count of shards" in odd.log
    assert world.gateway.heard["identify"] == 3
