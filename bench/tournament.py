"""A whole tournament through the real process, against a loopback Discord with its rate limits.

A round starts at the organiser's tap, or when the last match of the round before ends.
"""

import argparse
import asyncio
import gc
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil

from tests.loopback.audit import audit
from tests.loopback.ledger import read_ledger
from tests.loopback.process import Bot
from tests.loopback.server import Server
from tests.loopback.tournament import Night, tournament_faults

TARGET_SECONDS = 15.0
_LAST_MESSAGES_SECONDS = 5.0


def hand_delays(server: Server, bot: Bot, night: Night) -> dict[int, list[float]]:
    """By round, how long after its start each player first had their hand."""
    to_monotonic = time.monotonic() - time.time()
    starts, round_of = defaultdict(float, {1: night.started_at}), {}
    for match_id, source, ended_at in bot.sql("SELECT id, source, since FROM matches"):
        number = round_of[match_id] = int(source.split(":")[2])
        starts[number + 1] = max(starts[number + 1], ended_at + to_monotonic)
    delays = defaultdict(list)
    for match in read_ledger(bot.sql, server.world.versions).matches:
        for user_id in match.user_ids:
            seen = (v.at for v, at in match.sightings if at and v.reader and v.reader.id == user_id)
            delays[round_of[match.id]].append(
                min(seen, default=float("inf")) - starts[round_of[match.id]]
            )
    return dict(sorted(delays.items()))


async def run(arguments: argparse.Namespace, folder: Path) -> bool:
    async with Server() as server, Bot(server, folder) as bot:
        world, closed = server.world, round(arguments.closed_dms * arguments.players)
        people = [world.add_user(accepts_dms=at >= closed) for at in range(arguments.players)]
        night = Night(world, people, system=arguments.system, think=arguments.think)
        night.retry_seconds = 10.0
        bot.setup = bot.setup._replace(pauses=False)
        await bot.start()
        server.faults.delay = (0.05, 0.15)
        await asyncio.wait_for(night.play(), 3600)
        seconds = time.monotonic() - night.started_at
        await asyncio.sleep(_LAST_MESSAGES_SECONDS)
        cpu = sum(sum(psutil.Process(each).cpu_times()[:2]) for each in bot.family)
        await bot.terminate()
        delays = hand_delays(server, bot, night)
        harm = [line for lines in audit(world, bot.sql).found().values() for line in lines]
        harm += tournament_faults(night, world, bot.sql)
        harm += [line for line in bot.log.splitlines() if " ERROR " in line]
    print(f"{len(people)} players, {closed} with closed DMs: {seconds:.0f} s, {cpu:.0f} s of CPU\n")
    print("Round  Hands  Median s  Last s")
    for number, each in delays.items():
        print(f"{number:5} {len(each):6} {statistics.median(each):9.1f} {max(each):7.1f}")
    counted = sum(not each.route.kind.is_exempt for each in server.served)
    refused = sum(each.status == 429 for each in server.served)
    print(f"\n{counted:,} counted requests, {refused} refused for a rate limit, {len(harm)} faults")
    print(*harm[:10], sep="\n")
    return not (harm or refused) and max(map(max, delays.values())) <= TARGET_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.tournament", description=__doc__)
    parser.add_argument("--players", type=int, default=128)
    parser.add_argument("--system", choices=("swiss", "knockout"), default="swiss")
    parser.add_argument("--closed-dms", type=float, default=0.0, metavar="SHARE")
    parser.add_argument("--think", type=float, default=1.0, help="mean seconds before a move")
    arguments = parser.parse_args()
    # This process keeps all it sees, and a pause to collect would be charged to the bot.
    gc.disable()
    with tempfile.TemporaryDirectory() as folder:
        return 0 if asyncio.run(run(arguments, Path(folder).resolve())) else 1


if __name__ == "__main__":
    sys.exit(main())
