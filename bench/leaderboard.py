"""Times a leaderboard page on one very busy server: `python -m bench.leaderboard`."""

import argparse
import asyncio
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median

from sqlalchemy import func, select

from bench.history import FIRST_PERSON, SERVER, YEAR_SECONDS, fill
from bot.features.standings.board_queries import BoardKey, BoardQueries, Order
from bot.features.standings.leaderboard import ALL_TIME, Filter, leaderboard_card
from bot.i18n.translator import ENGLISH
from bot.storage import results
from bot.storage.backends import transfer
from bot.storage.backends.location import Location, parse_location
from bot.storage.database import Database
from bot.storage.totals import month_of
from tests import postgres
from tests.databases import Place
from tests.seeding import LONG_AGO


@contextmanager
def timed(what: str) -> Iterator[None]:
    began, spent = time.perf_counter(), time.process_time()
    yield
    took, cost = time.perf_counter() - began, time.process_time() - spent
    print(f"{what} in {took:.0f} s, with {cost:.0f} s of this process's CPU")


def cpu_seconds(server: int | None) -> float:
    """Of this process and of PostgreSQL's, which other work on the machine hardly disturbs."""
    nanoseconds = int(Path(f"/proc/{server}/schedstat").read_text().split()[0]) if server else 0
    return time.process_time() + nanoseconds / 1e9


async def measure(location: Location, players: int) -> None:
    database = await Database.open(location)
    boards, rng = BoardQueries(database), random.Random(2)
    periods = {"all time": (0, ""), "month": (0, month_of(LONG_AGO + YEAR_SECONDS / 2))}
    server = None
    if not isinstance(location, Path):
        ((server,),) = await database.rows(select(func.pg_backend_pid()))
    print("period    order   median  worst  CPU median  worst")
    for (name, period), order in product(periods.items(), Order):
        key, timings, costs = BoardKey(SERVER, results.PEOPLE_BOARD, *period), [], []
        for number in (1, *(rng.randint(1, players // 10) for _ in range(30))):
            began, spent = time.perf_counter(), cpu_seconds(server)
            page = await boards.page(key, order, number, FIRST_PERSON + rng.randrange(players))
            leaderboard_card(ENGLISH, page, Filter(key.board, ALL_TIME, order), 1)
            timings.append(1000 * (time.perf_counter() - began))
            costs.append(1000 * (cpu_seconds(server) - spent))
        elapsed = f"{median(timings):6.1f} {max(timings):6.1f}"
        print(f"{name:9} {order:7} {elapsed} {median(costs):11.1f} {max(costs):6.1f}")
    await database.close()


async def prepare(path: Path, matches: int, players: int) -> None:
    database = await Database.open(path)
    fill(Place(path), matches, players)
    await results.rebuild(database)
    await database.close()


def run(path: Path, matches: int, players: int) -> None:
    print(f"{matches} finished matches among {players} players; ms for a page and the own row")
    asyncio.run(prepare(path, matches, players))
    asyncio.run(measure(path, players))
    if not postgres.programs():
        print("PostgreSQL's server is not installed.")
        return
    with postgres.Postgres(durable=True) as server:
        url = parse_location(postgres.create_database(server.port))
        with timed("Copied to PostgreSQL"):
            asyncio.run(transfer.copy(path, url, lambda *_: None))
        asyncio.run(measure(url, players))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--players", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder) / "bench.db", arguments.matches, arguments.players)
