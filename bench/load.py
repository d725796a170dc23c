"""Measure the real process under load, against a loopback Discord. Each scenario is one run.

live      the tables move every 10 s, in a process that has already ended --finished matches
limit     the same tables move faster and faster, until the delays miss their targets
overload  they move as fast as --peak tables would, and then at their usual pace again
surge     more people ask for tables, 15 a second, until --peak have asked in all
restart   the bot is stopped and started again under them
deal      the same tables, in turn alone and beside 10,000 daily deals a day
stored    the bot starts on a database full of unfinished matches
memory    one process ends 2,000 matches
"""

import argparse
import asyncio
import gc
import itertools
import random
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from bench import load_memory, load_stored
from bench.load_crowd import MIX, NETWORK_DELAY, Crowd
from bench.load_meter import Span, delays, measure
from bench.load_report import Figures, print_figures
from bench.load_verdict import harm_done
from tests.loopback.daily import DailyPlayer
from tests.loopback.ledger import read_ledger
from tests.loopback.process import Bot, until
from tests.loopback.server import Server
from tests.loopback.world import World

Scenario = Callable[[Bot, Crowd], AsyncIterator[Span]]

_LIMIT_STEPS = (1, 7 / 6, 8 / 6, 9 / 6, 10 / 6, 2)
# The last taps measured must meet the same load as the others, until their tables show them.
_TABLES_SHOWN_A_SECOND = 44
_RUN_ON_SECONDS = 3.0
_QUIET_SECONDS = 2.5
# An attempt is its command and about 35 taps, with two to spare.
_DEAL_TAPS_A_SECOND = 10_000 * 38 / 86_400
_DEALS_AT_ONCE = 4
_DEAL_SPAN_SECONDS = 30
# Time for the tables, and for the alerts that go before them, but not for a turn to run out.
_DRAIN_SECONDS = 80.0


async def live(bot: Bot, crowd: Crowd) -> AsyncIterator[Span]:
    if not crowd.stored:
        yield await measure(bot, "first 15 min", 40)
    await crowd.age_tables()
    yield await measure(bot, "steady state", 60)


async def limit(bot: Bot, crowd: Crowd) -> AsyncIterator[Span]:
    """Opening more tables would itself use up the requests, so a faster pace stands in for them."""
    await crowd.age_tables()
    for factor in _LIMIT_STEPS:
        crowd.move_like(crowd.tables * factor)
        yield await measure(bot, f"as {crowd.tables * factor:.0f}", 18)


async def overload(bot: Bot, crowd: Crowd, peak: int) -> AsyncIterator[Span]:
    await crowd.age_tables()
    yield await measure(bot, "before", 10)
    crowd.move_like(peak)
    yield await measure(bot, f"as {peak}", 30)
    crowd.move_like(crowd.tables)
    for start in range(0, 60, 15):
        yield await measure(bot, f"+{start} s", 15)


async def surge(bot: Bot, crowd: Crowd) -> AsyncIterator[Span]:
    arriving, began = asyncio.create_task(crowd.surge()), time.monotonic()
    while not arriving.done():
        yield await measure(bot, f"+{time.monotonic() - began:.0f} s", 40)
    yield await measure(bot, "after", 40)


async def restart(bot: Bot, crowd: Crowd, is_killed: bool) -> AsyncIterator[Span]:
    yield await measure(bot, "before", 30)
    await (bot.kill() if is_killed else bot.terminate())
    await bot.start()
    for start in range(0, 90, 15):
        yield await measure(bot, f"+{start} s", 15)


async def deal(bot: Bot, crowd: Crowd, world: World) -> AsyncIterator[Span]:
    """Every attempt goes its own way, and they end as often as they would in the long run."""
    channel, dice, is_on = world.add_channel(world.add_guild()), random.Random(1), asyncio.Event()
    is_on.set()
    cues: asyncio.Queue[None] = asyncio.Queue()

    async def beat_time() -> None:
        while await is_on.wait():
            cues.put_nowait(None)
            await asyncio.sleep(dice.expovariate(_DEAL_TAPS_A_SECOND))

    async def play(first_seed: int) -> None:
        for seed in itertools.count(first_seed, _DEALS_AT_ONCE):
            await DailyPlayer(world, channel, seed, copies=False).play(cues.get)

    players = [asyncio.create_task(play(number)) for number in range(_DEALS_AT_ONCE)]
    players.append(asyncio.create_task(beat_time()))
    await asyncio.sleep(_DEAL_SPAN_SECONDS)
    for _ in range(3):
        is_on.clear()
        yield await measure(bot, "alone", _DEAL_SPAN_SECONDS)
        is_on.set()
        yield await measure(bot, "with deals", _DEAL_SPAN_SECONDS)
    for player in players:
        player.cancel()
    taps = sum(each.user.plays_daily for each in world.interactions.values())
    print(f"The daily deals had {taps / 4 / _DEAL_SPAN_SECONDS:.1f} taps a second.\n")


async def run_scenario(
    server: Server, bot: Bot, scenario: Scenario, crowd: Crowd, finished: int
) -> bool:
    world = server.world
    endings = await load_memory.store_endings(world, bot, finished) if finished else []
    await crowd.seat()
    await bot.start()
    print(f"{crowd.tables} tables: {MIX}. The bot is process {bot.process.pid}.\n", flush=True)
    if finished:
        await load_memory.finish(world, endings)
        await _fall_quiet(server)
        ((ended,),) = bot.sql("SELECT count(*) FROM matches WHERE status = 'finished'")
        print(f"It has ended {ended:,} matches.", flush=True)
        world.versions.clear()
        world.interactions.clear()
    server.faults.delay = NETWORK_DELAY
    async with crowd.playing():
        spans = [span async for span in scenario(bot, crowd)]
        await asyncio.sleep(max(_RUN_ON_SECONDS, crowd.tables / _TABLES_SHOWN_A_SECOND))
    await _fall_quiet(server)
    await bot.terminate()
    return _report(server, bot, spans, crowd)


async def _fall_quiet(server: Server) -> None:
    with suppress(TimeoutError):
        await until(
            lambda: time.monotonic() - server.served[-1].at > _QUIET_SECONDS, _DRAIN_SECONDS
        )


def _report(server: Server, bot: Bot, spans: list[Span], crowd: Crowd) -> bool:
    world = server.world
    # Those that a surge has opened were stored with no log.
    playing = bot.sql("SELECT id FROM matches WHERE status = 'playing'") if crowd.stored else []
    stored = {match_id: 0 for (match_id,) in playing} | crowd.stored or None
    matches = read_ledger(bot.sql, world.versions, only=stored).matches
    taps = list(delays(matches, list(world.interactions.values())))
    table_edits = [
        version.at
        for match in matches
        for version, position in match.sightings
        if position and version.reader is None
    ]
    watched = set(crowd.watched_channels)
    print_figures([Figures.of(span, taps, server.served, table_edits, watched) for span in spans])
    harm = harm_done(world, bot, crowd.tables, spans[0].start, stored)
    print(f"\nIn the whole run, of {len(taps):,} moves tapped at {len(matches)} tables:")
    for name, sentences in harm.items():
        print(f"{name.replace('_', ' '):32}{len(sentences):>10}  {''.join(sentences[:1])}")
    return not any(harm.values())


async def run(arguments: argparse.Namespace, folder: Path) -> bool:
    scenarios: dict[str, Scenario] = {
        "live": live,
        "limit": limit,
        "overload": partial(overload, peak=arguments.peak),
        "surge": surge,
        "restart": partial(restart, is_killed=arguments.kill),
    }
    async with Server() as server, Bot(server, folder) as bot:
        bot.setup = bot.setup._replace(draws=not arguments.no_drawing)
        if arguments.scenario == "memory":
            return await load_memory.run(server, bot, arguments.tables or 2000)
        if arguments.scenario == "stored":
            return await load_stored.run(server, bot, arguments.tables or 10_000)
        scenarios["deal"] = partial(deal, world=server.world)
        crowd = Crowd(server.world, bot, arguments.tables or 300, are_new=arguments.new)
        if arguments.scenario == "surge":
            crowd.expect(arguments.peak - crowd.tables)
        finished = 2000 if arguments.scenario == "live" and not arguments.new else 0
        finished = finished if arguments.finished is None else arguments.finished
        return await run_scenario(server, bot, scenarios[arguments.scenario], crowd, finished)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = ["live", "limit", "overload", "surge", "restart", "deal", "stored", "memory"]
    parser.add_argument("scenario", nargs="?", choices=names, default="live")
    parser.add_argument("--tables", type=int, help="300; for `stored` 10,000; for `memory` 2,000")
    parser.add_argument("--peak", type=int, default=1200, help="tables, for `overload` and `surge`")
    parser.add_argument("--kill", action="store_true", help="`restart` after a SIGKILL")
    ages = parser.add_mutually_exclusive_group()
    ages.add_argument("--finished", type=int, help="matches to end first: 2,000 for `live`")
    ages.add_argument("--new", action="store_true", help="open the tables through their lobbies")
    parser.add_argument("--disk", type=Path, help="a folder on the disk to commit to")
    parser.add_argument("--no-drawing", action="store_true", help="send captions as pictures")
    arguments = parser.parse_args()
    # This process keeps all it sees, and a pause to collect would be charged to the bot.
    gc.disable()
    with tempfile.TemporaryDirectory(dir=arguments.disk) as folder:
        is_sound = asyncio.run(run(arguments, Path(folder).resolve()))
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
