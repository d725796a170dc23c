"""What a long history costs, here and in another checkout: `python -m bench.growth CHECKOUT`.

Each figure comes from a process of its own, which runs this file on one checkout's code.
"""

import argparse
import asyncio
import gc
import os
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

from sqlalchemy import Table

from bot.storage import results, schema
from bot.storage.corrections import Corrections
from bot.storage.database import Database
from bot.storage.matches import MatchStore
from tests import postgres
from tests.seeding import LONG_AGO

SERVER = 1
YEAR_SECONDS = 365 * 86_400
ALIKE = {"scope_id": SERVER, "status": "finished", "season": 1, "rated": True, "board": "people"}
ALIKE |= {"time_zone": "UTC", "length": 1.0}
SMALL = 1000
# About as many rows as a played match has.
LOG = """WITH RECURSIVE moves(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM moves WHERE n < 219)
         INSERT INTO log SELECT id, n, 'play ' || (id + n) % 7 || '-' || n % 7 || ' head left',
         'person' FROM matches CROSS JOIN moves WHERE id <= ?"""
MOST_LOGGED = 20_000


async def fill(path: Path, matches: int, players: int) -> None:
    """Results are written in bulk and then totalled, as saving each would take minutes."""
    rng = random.Random(1)
    rows: dict[Table, list[dict[str, object]]] = defaultdict(list)
    for number in range(1, matches + 1):
        at = LONG_AGO + YEAR_SECONDS * number / matches
        rows[schema.matches].append({"id": number, "since": at})
        for seat, player in enumerate(rng.sample(range(1, players + 1), rng.randint(2, 4))):
            who = {"match_id": number, "seat": seat, "user_id": player}
            rows[schema.seats].append(who | {"name": f"P{player}"})
            outcome = {"place": seat + 1, "won": not seat, "points": rng.randrange(100 - 25 * seat)}
            rows[schema.results].append(who | outcome | {"finished_at": at})
    database = await Database.open(path)
    async with database.transaction() as connection:
        for table, particular in rows.items():
            given = {"id", *particular[0]}
            rest = {c.name: c.type.python_type() for c in table.c if c.name not in given}
            rest |= {c.name: None for c in table.c if c.nullable and c.name not in given}
            rest |= {name: value for name, value in ALIKE.items() if name in rest}
            await connection.execute(table.insert().values(rest), particular)
    await results.rebuild(database)
    await database.close()


async def prepare(path: str, matches: str) -> list[float]:
    await fill(Path(path), int(matches), int(matches) // 10)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(LOG, [MOST_LOGGED])
    return [os.stat(path).st_size / 1e6]  # noqa: PTH116


async def start(path: str) -> list[float]:
    """Milliseconds of CPU to open the database and find the running matches."""
    costs = []
    for _ in range(3):
        began = time.process_time()
        database = await Database.open(Path(path))
        await MatchStore(database).open_matches()
        costs.append(1000 * (time.process_time() - began))
        await database.close()
    return [median(costs)]


async def void(path: str) -> list[float]:
    """Meanwhile a write is made again and again, as a move would be."""
    database, waits, began = await Database.open(Path(path)), [], time.process_time()
    corrections = Corrections(database)
    # As `bendomino run` sets them.
    gc.freeze()
    gc.set_threshold(10_000)

    async def correct() -> None:
        await corrections.set_voided(SERVER, 1, True)
        if hasattr(corrections, "recount"):
            await corrections.recount(SERVER)

    voiding = asyncio.create_task(correct())
    while not voiding.done():
        # From when it is due, so that time in which the loop was held up counts too.
        due = time.perf_counter() + 0.05
        await asyncio.sleep(0.05)
        await database.write(schema.heartbeat.update().values(at=due))
        waits.append(1000 * (time.perf_counter() - due))
    await voiding
    await database.close()
    waits.sort()
    return [time.process_time() - began, waits[len(waits) * 99 // 100], waits[-1]]


STEPS = {step.__name__: step for step in (prepare, start, void)}


def python(checkout: Path, *arguments: object) -> str:
    command = [sys.executable, "-P", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    return subprocess.check_output(command, env=environment, text=True, timeout=1800)


def step(checkout: Path, *arguments: object) -> list[float]:
    said = python(checkout, __file__, "--step", *arguments)
    return [float(figure) for figure in said.splitlines()[-1].split()]


def copy(checkout: Path, source: object, target: object) -> list[float]:
    """Seconds for the whole command: elapsed, and of its own CPU."""
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    python(checkout, "-m", "bot", "copy", source, target)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return [time.perf_counter() - began, sum(after[:2]) - sum(before[:2])]


def compare(checkouts: list[Path], folder: Path, matches: int, copied: int) -> None:
    def row(names: list[str], measure: Callable[[Path, Path], list[float]]) -> None:
        both = [measure(checkout, folder / str(at)) for at, checkout in enumerate(checkouts)]
        for name, other, this in zip(names, *both, strict=True):
            print(f"{name:52}{other:10.1f}{this:10.1f}{this / other:8.3f}", flush=True)

    print(f"{'':52}{'other':>10}{'this':>10}{'ratio':>8}")
    for n in sorted({SMALL, copied, matches} - {0}):
        row([f"{n:,} matches, MB"], lambda c, at, n=n: step(c, "prepare", f"{at}-{n}.db", n))
        row(["  start, ms of CPU"], lambda c, at, n=n: step(c, "start", f"{at}-{n}.db"))
    if matches:
        names = ["void the oldest, s of CPU", "  another write, ms: 99th percentile", "  longest"]
        row(names, lambda c, at: step(c, "void", f"{at}-{matches}.db"))
    if not copied:
        return
    with postgres.Postgres(durable=True) as server:
        urls = {checkout: postgres.create_database(server.port) for checkout in checkouts}
        ways: dict[str, Callable[[Path, Path], list[float]]] = {
            "SQLite to PostgreSQL": lambda c, at: copy(c, f"{at}-{copied}.db", urls[c]),
            "PostgreSQL to SQLite": lambda c, at: copy(c, urls[c], f"{at}-back.db"),
        }
        for way, measure in ways.items():
            row([f"copy {copied:,}, {way}, s", "  of the command's CPU"], measure)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--step"]:
        print(*asyncio.run(STEPS[sys.argv[2]](*sys.argv[3:])))
        sys.exit()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout, such as that of a release")
    parser.add_argument("--matches", type=int, default=100_000, help="0 leaves out the voiding")
    parser.add_argument("--copied", type=int, default=5000, help="0 leaves out the copying")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pair = [given.other.resolve(), Path(__file__).resolve().parents[1]]
        compare(pair, Path(scratch), given.matches, given.copied)
