"""Times a leaderboard page on one very busy server: `python -m bench.leaderboard`."""

import argparse
import asyncio
import random
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median

from bot.features.standings.board_queries import BoardKey, BoardQueries, Order
from bot.features.standings.leaderboard import ALL_TIME, Filter, leaderboard_card
from bot.i18n.translator import ENGLISH
from bot.storage import results
from bot.storage.database import Database
from bot.storage.matches import MatchStore
from tests.seeding import LONG_AGO, finished

SERVER = 1
YEAR_SECONDS = 365 * 86_400


async def fill(store: MatchStore, matches: int, players: int) -> None:
    rng = random.Random(1)
    for number in range(matches):
        seated = rng.sample(range(1, players + 1), rng.randint(2, 4))
        placed = [(player, rng.randrange(100 - 25 * at)) for at, player in enumerate(seated)]
        at = LONG_AGO + YEAR_SECONDS * number / matches
        await store.create(finished(SERVER, placed, at))


async def measure(path: Path, matches: int, players: int) -> None:
    database = await Database.open(path)
    # Only the filling is hurried: what is measured below does not write.
    await database._writer.execute("PRAGMA synchronous = OFF")
    await fill(MatchStore(database), matches, players)
    await database.close()

    database = await Database.open(path)
    boards, rng = BoardQueries(database), random.Random(2)
    periods = {"all time": (0, ""), "month": (0, results.month_of(LONG_AGO + YEAR_SECONDS / 2))}
    print(f"{matches} finished matches among {players} players; ms for a page and the own row")
    print("period    order   median  worst")
    for (name, period), order in product(periods.items(), Order):
        key, timings = BoardKey(SERVER, results.PEOPLE_BOARD, *period), []
        for number in (1, *(rng.randint(1, players // 10) for _ in range(30))):
            began = time.perf_counter()
            page = await boards.page(key, order, number, rng.randint(1, players))
            leaderboard_card(ENGLISH, page, Filter(key.board, ALL_TIME, order), 1)
            timings.append(1000 * (time.perf_counter() - began))
        print(f"{name:9} {order:7} {median(timings):6.1f} {max(timings):6.1f}")
    await database.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--players", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder) / "bench.db", arguments.matches, arguments.players))
