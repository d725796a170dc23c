import random
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from bot.engine.lattice import Bend
from bot.engine.moves import Action, Lay, Side
from bot.engine.tiles import Tile
from bot.storage import migrations, schema
from bot.storage.database import Database
from bot.storage.errors import UnreadableMatchError
from bot.storage.matches import MatchStore
from bot.storage.models import Cause, Entry, Status
from bot.storage.packed_log import pack, unpack
from tests.seeding import finished
from tests.stored_logs import stored_logs

TILES = sorted({Tile.of(one, other) for one in range(7) for other in range(7)})
MOVES = [Lay(tile, side, bend) for tile in TILES for side in Side for bend in (None, *Bend)]
ENTRIES = [
    Entry(str(move), cause)
    for move in (*MOVES, *Action)
    for cause in Cause
    if cause is not Cause.DEAL
]


def some_log(dice, moves):
    deal = Entry(" ".join(map(str, dice.sample(TILES, len(TILES)))), Cause.DEAL)
    return (deal, *dice.sample(ENTRIES, moves))


def test_every_entry_comes_back():
    log = some_log(random.Random(1), len(ENTRIES)) + some_log(random.Random(2), 0) * 2
    assert unpack(pack(log)) == log


def test_what_was_stored_reads_the_same_for_ever():
    assert unpack(bytes.fromhex("ddcb1549051a26f238be4d9aacc64f2440bc9e52694dd3f6d8")) == (
        (" ".join(f"{low}-{high}" for high in range(7) for low in range(high + 1)), "deal"),
        ("0-0 A", "chosen"),
        ("6-6 B right", "computer"),
        ("draw", "chosen"),
        ("draw", "forced"),
        ("pass", "forced"),
        ("0-0 B left", "timeout"),
    )


@pytest.mark.parametrize(
    "odd",
    [("6-3 a", "chosen"), ("3-6", "chosen"), ("draw", "x"), ("0-0 0-1", "deal"), (7, "deal")],
)
def test_what_would_not_come_back_the_same_is_not_packed(odd):
    assert pack([("draw", "chosen"), odd]) is None


@pytest.mark.parametrize("status", [Status.FINISHED, Status.STOPPED])
async def test_a_log_is_packed_with_the_move_that_closes_its_match(place, database, status):
    store, log = MatchStore(database), some_log(random.Random(1), 30)
    change = finished(1, [(1, 100), (2, 0)])._replace(result=None, entries=log[:-1])
    info = await store.create(change._replace(info=replace(change.info, status=Status.PLAYING)))
    assert place.sql("SELECT 1 FROM packed_logs") == []

    info = replace(info, status=status, revision=1)
    await store.save(change._replace(info=info, first_sequence=30, entries=log[-1:]))
    assert place.sql("SELECT 1 FROM log") == []
    assert await store.load(info.id) == (info, log)

    info = replace(info, has_table=False, revision=2)
    await store.save(change._replace(info=info, first_sequence=31, entries=()))
    assert await store.load(info.id) == (info, log)

    ((packed,),) = place.sql("SELECT entries FROM packed_logs")
    place.sql("UPDATE packed_logs SET entries = ?", packed[:20] + packed[21:])
    with pytest.raises(UnreadableMatchError):
        await store.load(info.id)


@pytest.fixture(params=["sqlite_place", "postgres_place"])
async def unpacked(request, tmp_path):
    """At revision 020, with its logs. Match 2 is running, and match 3 has been tampered with."""
    place, dice = request.getfixturevalue(request.param), random.Random(1)
    later = shutil.ignore_patterns("02[1-9]_*", "0[3-9]?_*")
    revisions = shutil.copytree(migrations.FOLDER, tmp_path / "revisions", ignore=later)
    logs = {number: list(some_log(dice, 60)) for number in range(1, 251)}
    logs[3][5] = Entry("6-3 a", Cause.CHOSEN)
    alike = dict.fromkeys(("scope_id", "channel_id", "turn_number", "since", "revision"), 1)
    alike |= {"in_dm": False, "alerted": False, "rules": "{}", "pace": "live"}
    heads = [alike | {"id": id_, "status": "playing" if id_ == 2 else "finished"} for id_ in logs]
    rows = [
        {"match_id": id_, "sequence": at, **entry._asdict()}
        for id_, log in logs.items()
        for at, entry in enumerate(log)
    ]
    dice.shuffle(rows)
    database = await Database.open(place.location, revisions=revisions)
    async with database.transaction() as connection:
        await connection.execute(schema.matches.insert(), heads)
        await connection.execute(schema.log.insert(), rows)
    await database.close()
    return place, logs


def size_of_rows(place):
    if place.is_sqlite:
        return place.location.stat().st_size
    return place.sql("SELECT pg_total_relation_size('log')")[0][0]


def test_an_upgrade_may_be_killed_at_any_step_and_loses_nothing(unpacked):
    place, logs = unpacked
    before = size_of_rows(place)
    command = [sys.executable, "-m", "tests.storage.dying_upgrade", place.setting]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert int(ran.stdout) >= 7
    assert "Packing old matches: 0 of 249" in ran.stderr
    assert stored_logs(place.sql) == logs
    assert sorted(place.sql("SELECT DISTINCT match_id FROM log")) == [(2,), (3,)]
    assert size_of_rows(place) < 0.7 * before
