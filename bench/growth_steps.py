"""What bench.growth has one checkout's code do, each in a process of its own. Prints figures."""

import asyncio
import gc
import sys
import time
from statistics import median

from bot.settings import parse_location  # type: ignore[attr-defined]  # Its own module has moved.
from bot.storage import results, schema
from bot.storage.corrections import Corrections
from bot.storage.database import Database
from bot.storage.matches import MatchStore

_WRITE_EVERY_SECONDS = 0.05
_WRITES_ALONE = 21


async def migrate(where: str) -> list[float]:
    began, spent = time.perf_counter(), time.process_time()
    await (await Database.open(parse_location(where))).close()
    return [time.perf_counter() - began, time.process_time() - spent]


async def rebuild(where: str) -> list[float]:
    database = await Database.open(parse_location(where))
    await results.rebuild(database)
    await database.close()
    return []


async def start(where: str) -> list[float]:
    """Milliseconds of CPU to open the database and find the running matches."""
    costs = []
    for _ in range(3):
        began = time.process_time()
        database = await Database.open(parse_location(where))
        store = MatchStore(database)
        await asyncio.gather(store.open_matches(), store.unshown(), store.last_alive())
        costs.append(1000 * (time.process_time() - began))
        await database.close()
    return [median(costs)]


async def void(where: str, server: str) -> list[float]:
    """Meanwhile a write is made again and again, as a move would be. Its CPU is taken off."""
    database, waits = await Database.open(parse_location(where)), []
    corrections = Corrections(database)
    # As `bendomino run` sets them.
    gc.freeze()
    gc.set_threshold(10_000)

    async def correct() -> None:
        await corrections.set_voided(int(server), 1, True)
        if hasattr(corrections, "recount"):
            await corrections.recount(int(server))

    async def write() -> float:
        """From when it is due, so that time in which the loop was held up counts too."""
        due = time.perf_counter() + _WRITE_EVERY_SECONDS
        await asyncio.sleep(_WRITE_EVERY_SECONDS)
        await database.write(schema.heartbeat.update().values(at=due))
        return 1000 * (time.perf_counter() - due)

    costs = []
    for _ in range(_WRITES_ALONE):
        began = time.process_time()
        await write()
        costs.append(time.process_time() - began)
    began = time.process_time()
    voiding = asyncio.create_task(correct())
    while not voiding.done():
        waits.append(await write())
    await voiding
    spent = time.process_time() - began - len(waits) * median(costs)
    await database.close()
    waits.sort()
    return [spent, waits[len(waits) * 99 // 100], waits[-1]]


if __name__ == "__main__":
    steps = {step.__name__: step for step in (migrate, rebuild, start, void)}
    print(*asyncio.run(steps[sys.argv[1]](*sys.argv[2:])))
