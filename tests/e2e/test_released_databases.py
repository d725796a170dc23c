"""Databases that released versions wrote. Every later version must open them and play on.

Never change or regenerate one. In version-1.0.0.db the server is 1, the channel with the running
match 2, the one with a lobby 3, and the people are Ann 11, Bob 12 and Cy 13. Beside each later
one is a .jsonl file: its ids and its time, and then the messages that the release left in Discord.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from bot.app import tuned_bot
from bot.storage.backends import transfer
from bot.storage.database import Database
from tests.e2e.messages import answer, labels, moves, said, text
from tests.features.practice.test_practice import solve
from tests.games import DATA

ID_COLUMNS = ("scope_id", "guild_id", "channel_id", "user_id", "organiser_id")


def renumber(path, ids):
    """The simulator picks its own ids."""
    with closing(sqlite3.connect(path)) as connection, connection:
        columns = connection.execute(
            "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c"
        ).fetchall()
        for table, column in columns:
            if column in ID_COLUMNS:
                update = f"UPDATE {table} SET {column} = ?2 WHERE {column} = ?1"
                # In two steps, as one person's new id may be another's old one.
                connection.executemany(update, [(old, -old) for old in ids])
                connection.executemany(update, [(-old, new) for old, new in ids.items()])


async def upgrade(world, place, name, ids, tmp_path):
    """Starts the bot, which has been closed, on a released database."""
    file = place.location if place.is_sqlite else tmp_path / name
    shutil.copy(DATA / name, file)
    renumber(file, {old: new.id for old, new in ids.items()})
    if not place.is_sqlite:
        await transfer.copy(file, place.location, lambda *_: None)
    await world.env.restart_bot(tuned_bot(world.settings, world.tuning))


async def test_version_1_opens_whole_and_plays_on(world, place, tmp_path):
    ann, bob, cy, lobby = world.ann, world.bob, world.cy, world.new_channel()
    await world.env.bot.close()
    ids = {1: world.guild, 2: world.channel, 3: lobby, 11: ann, 12: bob, 13: cy}
    await upgrade(world, place, "version-1.0.0.db", ids, tmp_path)

    board = said(await world.command(ann, "leaderboard"))
    assert "1\\. **Bob** · rating 1030?\n-# 1 win · 2 matches · 50% · 59 points" in board
    assert "**Cy**" in said(await world.command(cy, "leaderboard", board="easy"))
    assert "Text mode is on" in said(await world.command(cy, "settings"))
    assert (await world.exported(ann))[1].scores == (17, 59)
    await world.command(cy, "table", lobby)
    assert "Cy (host)" in text(world.table(lobby))
    assert "First to 50" in text(world.table(lobby))

    assert moves(answer(await world.command(bob, "hand"))) == [
        "2-2 A left",
        "2-2 A right",
        "2-5 A",
        "3-5 B",
        "Draw",
    ]
    await world.command(ann, "table")
    await world.play_out(ann, bob)
    assert "3 matches" in said(await world.command(ann, "stats"))


@pytest.fixture
async def club(world, place, tmp_path):
    """A minute after release df82e2a was stopped: its people, its channels, and what it posted.

    `old` has, for each of them, the last card that the release left there.
    """
    lines = (DATA / "release-df82e2a.jsonl").read_text(encoding="utf-8").splitlines()
    left, *messages = map(json.loads, lines)
    known = {each.name: each for each in (world.ann, world.bob, world.cy, world.dee)}
    known["Olga"] = world.member("Olga", manage_guild=True)
    people = {name: known.get(name) or world.member(name) for name in left["people"]}
    places = {
        name: people[name].user.dm_channel if name in people else world.new_channel()
        for name in left["places"]
    }
    ids = {left["guild"]: world.guild}
    ids |= {left["people"][name]: each for name, each in people.items()}
    ids |= {left["places"][name]: each for name, each in places.items()}
    bot_id, backend, old = world.env.bot.user.id, world.env.backend, {}
    await world.env.bot.close()
    await world.env.advance_time(left["now"] + 60 - world.env.now().timestamp())
    for each in messages:
        name, message_id = each.pop("place"), each.pop("id")
        message = backend.prepare_message(places[name].id, bot_id, **each)
        message.id = message_id
        backend.commit_message(message, broadcast=False)
        if not each["content"] or name == "offer":
            old[name] = places[name].history()[-1]
    await upgrade(world, place, "release-df82e2a.db", ids, tmp_path)
    return SimpleNamespace(people=people, places=places, old=old)


async def tap_old(world, person, message, custom_id):
    """As from a phone that still shows what the release posted, whatever has become of it."""
    stored = world.env.backend.get_message(message.channel.id, message.id)
    current, stored.components = stored.components, [c.to_dict() for c in message.components]
    if custom_id in str(current):
        stored.components = current
    result = await world._actor(person, message).click(message, custom_id=custom_id)
    assert result.acknowledged
    return result


async def test_df82e2as_match_lobby_offer_and_wait_carry_on(world, club):
    ann, bob, cy, dee, old = world.ann, world.bob, world.cy, world.dee, club.old
    # Nothing is posted again, and nobody is notified again.
    assert world.pings() == []
    assert [len(world.posts(club.places[n])) for n in ("match", "lobby", "offer")] == [2, 1, 1]

    channel = club.places["match"]
    await tap_old(world, ann, old["Ann"], "bd:move:3:5:0-1 B")
    assert world.table(channel).id == old["match"].id
    assert "Ann laid 0-1" in text(world.table(channel))
    assert "1-1, 1-2, 1-3, 1-4" in said(await tap_old(world, bob, old["match"], "bd:hand:3"))
    await world.play_out(ann, bob, channel=channel)
    assert "2 matches" in said(await world.command(ann, "stats"))

    assert "Cy has gone quiet" in text(world.table(club.places["lobby"]))
    await tap_old(world, bob, old["lobby"], "bd:join:2")
    await tap_old(world, dee, old["lobby"], "bd:start:2")
    seated = "SELECT status, name FROM matches JOIN seats ON id = match_id WHERE id = ?"
    assert sorted(world.sql(seated, 2)) == [("playing", n) for n in ("Ann", "Bob", "Cy", "Dee")]

    await tap_old(world, dee, old["offer"], "bd:accept:1")
    assert "First to 50" in text(world.table(club.places["offer"]))
    await world.move(cy, dee, channel=club.places["offer"])

    await world.command(club.people["Olga"], "find", club.places["wait"], pace="slow")
    ((newest,),) = world.sql("SELECT max(id) FROM matches")
    assert sorted(world.sql(seated, newest)) == [("playing", "Ida"), ("playing", "Olga")]


async def test_df82e2as_waiting_card_still_plays_the_computer_and_stops_the_wait(world, club):
    ida, card = club.people["Ida"], club.old["wait"]
    assert "First to 30 · Slow" in said(await world.command(ida, "home"))
    assert "Your tiles" in said(await tap_old(world, ida, card, "bd:meanwhile"))
    await tap_old(world, ida, card, "bd:unwait")
    assert world.posts(club.places["wait"]) == []
    assert "You are waiting" not in said(await world.command(ida, "home"))


async def test_df82e2as_wait_for_any_pace_is_live_and_a_used_one_is_dropped(sqlite_place):
    shutil.copy(DATA / "release-df82e2a.db", sqlite_place.location)
    sqlite_place.sql("INSERT INTO servers (guild_id, target, pace) VALUES (5, 50, 'slow')")
    sqlite_place.sql("INSERT INTO waits VALUES (8, 5, 6, 7, 'Any', NULL, 2e9)")
    sqlite_place.sql("INSERT INTO waits VALUES (9, 5, 6, 8, 'Used', 'slow', 2e9)")
    sqlite_place.sql("UPDATE matches SET source = 'find:9' WHERE id = 1")
    await (await Database.open(sqlite_place.location)).close()
    offered = "SELECT name, pace, rules FROM offers JOIN offer_seats ON id = offer_id"
    assert sqlite_place.sql(f"{offered} WHERE scope_id = 5") == [("Any", "live", '{"target": 50}')]


async def test_df82e2as_tournament_is_played_to_its_title(world, club):
    eve, fay, gus = map(club.people.get, ("Eve", "Fay", "Gus"))
    channel, old = club.places["tournament"], club.old
    assert "Hal" in said(await tap_old(world, eve, old["tournament"], "bd:t-standings:1"))
    await tap_old(world, fay, old["Fay"], "bd:move:5:1:4-6 A")
    assert "laid 4-6" in text(world.dm(gus, channel))

    await world.tap(gus, answer(await tap_old(world, gus, old["Gus"], "bd:resign:5")), "Resign")
    await world.resign(fay, channel)

    assert "Eve is the champion" in text(world.table(channel))
    assert "Winter Cup" in text(world.table(channel))


async def test_df82e2as_boards_streaks_exclusion_and_daily_post_carry_on(world, club):
    ann, bob, daily = world.ann, world.bob, club.places["daily"]
    assert "1 win · 1 match · 100% · 34 points" in said(await world.command(ann, "leaderboard"))
    assert "Text mode is on" in said(await world.command(world.cy, "settings"))
    assert "excluded" in said(
        await tap_old(world, club.people["Jo"], club.old["lobby"], "bd:join:2")
    )
    assert "Streak: 2 days" in said(await tap_old(world, ann, club.old["daily"], "bd:today"))
    # Bob had laid one tile of today's.
    panel = answer(await tap_old(world, bob, club.old["daily"], "bd:today"))
    assert "Undo" in labels(panel)
    await world.tap(bob, panel, "Undo")
    assert "1 undo · 🔥 2 days" in text(await solve(world, bob, panel))

    await world.env.advance_time(61)
    assert len(world.posts(daily)) == 1
    await world.restart(downtime=86_400)
    await world.env.advance_time(61)
    _, post = world.posts(daily)
    assert "2 people here solved" in text(post)
    assert "💍 Ann · 🔥 2 days\n💍 Bob · 🔥 2 days" in text(post)
