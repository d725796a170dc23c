"""Databases that released versions wrote. Every later version must open them and play on.

Never change or regenerate one. In each, the server is 1, the channel with the running match 2, the
one with a lobby 3, and the people are Ann 11, Bob 12 and Cy 13.
"""

import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.app import tuned_bot
from bot.storage.backends import transfer
from tests.e2e.messages import answer, moves, said, text
from tests.games import DATA

ID_COLUMNS = ("scope_id", "guild_id", "channel_id", "user_id")


def renumber(path, ids):
    """The simulator picks its own ids."""
    with closing(sqlite3.connect(path)) as connection, connection:
        columns = connection.execute(
            "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c"
        ).fetchall()
        for table, column in columns:
            if column in ID_COLUMNS:
                update = f"UPDATE {table} SET {column} = ?2 WHERE {column} = ?1"
                connection.executemany(update, ids.items())


@pytest.mark.parametrize("name", ["version-1.0.0.db"])
async def test_a_released_database_opens_whole_and_plays_on(world, place, name, tmp_path):
    ann, bob, cy, lobby = world.ann, world.bob, world.cy, world.new_channel()
    await world.env.bot.close()
    file = place.location if place.is_sqlite else tmp_path / name
    shutil.copy(DATA / name, file)
    ids = {1: world.guild, 2: world.channel, 3: lobby, 11: ann, 12: bob, 13: cy}
    renumber(file, {old: new.id for old, new in ids.items()})
    if not place.is_sqlite:
        await transfer.copy(file, place.location, lambda *_: None)
    await world.env.restart_bot(tuned_bot(world.settings, world.tuning))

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
