"""What a forwarded tap costs, and how work divides among several processes on PostgreSQL."""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import psutil  # type: ignore[import-untyped]

from tests.loopback import screen
from tests.loopback.fleet import Fleet
from tests.loopback.launcher import Setup
from tests.loopback.party import Party
from tests.loopback.server import Server
from tests.loopback.world import World
from tests.postgres import Postgres, create_database

_THINK_SECONDS = 2.0
_WARM_UP_SECONDS = 20.0
# Of the busiest process's CPU to the mean.
_MOST_UNEVEN = 1.2


class Work(NamedTuple):
    """The lists are by shard. CPU is in seconds, and includes a process's workers."""

    taps: list[int]
    cpu: list[float]
    database_cpu: float
    # From each tap to the edit of the hand that was tapped.
    delays: list[float]


async def measure(database: Postgres, shards: int, homes: list[int], seconds: float) -> Work:
    """Duels played in DMs, one in a server of its own on each of the `homes`."""
    with tempfile.TemporaryDirectory() as folder:
        async with Server(shards=shards) as server, Fleet(server, Path(folder)) as fleet:
            fleet.postgres, fleet.is_forked = create_database(database.port), False
            fleet.setup = Setup(login_seconds=0.2)
            await fleet.start()
            world, home_of = server.world, dict[int, int]()
            tables = [asyncio.create_task(_play(world, home, home_of)) for home in homes]
            await asyncio.sleep(_WARM_UP_SECONDS)
            began, before = time.monotonic(), _cpu(fleet)
            await asyncio.sleep(seconds)
            *cpu, database_cpu = (b - a for a, b in zip(before, _cpu(fleet), strict=True))
            for table in tables:
                table.cancel()
    taps, delays, edits = [0] * shards, [], defaultdict(list)
    for version in world.versions:
        edits[version.message_id].append(version.at)
    for tap in world.interactions.values():
        if tap.at > began and screen.aim_of(tap.custom_id):
            taps[home_of[tap.user.id]] += 1
            delays += [at - tap.at for at in edits[tap.message.id] if at > tap.at][:1]
    return Work(taps, cpu, database_cpu, delays)


async def _play(world: World, home: int, home_of: dict[int, int]) -> None:
    await asyncio.sleep(random.uniform(0, _WARM_UP_SECONDS / 2))
    while True:
        party = Party.gather(world, guild_id=world.add_guild(home), target=200)
        home_of |= {person.id: home for person in party.people}
        await party.play(think=lambda: asyncio.sleep(random.uniform(0, 2 * _THINK_SECONDS)))


def _cpu(fleet: Fleet) -> list[float]:
    """Each process's, and last that of their sessions on the database server."""
    sessions = fleet.sql(
        """SELECT pid FROM pg_stat_activity
           WHERE datname = current_database() AND starts_with(application_name, 'bendomino')"""
    )
    groups = [*(member.family for member in fleet.members), [pid for (pid,) in sessions]]
    return [sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in group) for group in groups]


async def forwarding(database: Postgres, tables: int, seconds: float) -> bool:
    """Two pairs of processes at once: one's matches are all on shard 0, and the other's none."""
    both = await asyncio.gather(*(measure(database, 2, [n] * tables, seconds) for n in (0, 1)))
    print("ms a tap      taps  CPU: shard 0  shard 1  database    all  hand: median     99%")
    totals = []
    for name, work in zip(("at home", "forwarded"), both, strict=True):
        taps = sum(work.taps)
        first, second, stored = (1000 * each / taps for each in (*work.cpu, work.database_cpu))
        totals.append(first + second + stored)
        cuts = [1000 * each for each in statistics.quantiles(work.delays, n=100)]
        print(
            f"{name:10} {taps:7,} {first:13.1f} {second:8.1f} {stored:9.1f} {totals[-1]:6.1f}"
            f" {cuts[49]:13.0f} {cuts[98]:7.0f}"
        )
    print(f"ratio {totals[1] / totals[0]:.2f}")
    return True


async def evenness(database: Postgres, tables: int, seconds: float) -> bool:
    work = await measure(database, 3, [0, 1, 2] * tables, seconds)
    print("shard    taps  CPU, s  share")
    for shard, (taps, cpu) in enumerate(zip(work.taps, work.cpu, strict=True)):
        print(f"{shard:5} {taps:7,} {cpu:7.1f} {cpu / sum(work.cpu):6.0%}")
    unevenness = max(work.cpu) / statistics.mean(work.cpu)
    print(f"busiest to mean {unevenness:.2f}, at most {_MOST_UNEVEN}")
    return unevenness <= _MOST_UNEVEN


if __name__ == "__main__":
    runs = {"forwarding": forwarding, "evenness": evenness}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=runs)
    parser.add_argument("--tables", type=int, default=15, help="for each process that has any")
    parser.add_argument("--seconds", type=float, default=120.0)
    arguments = parser.parse_args()
    with Postgres(durable=True) as postgres:
        run = runs[arguments.run](postgres, arguments.tables, arguments.seconds)
        sys.exit(0 if asyncio.run(run) else 1)
