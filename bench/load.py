"""Measure the real process under load, against a loopback Discord. Each scenario is one run.

live      the tables move every 10 s, first newly opened and then in their steady state
limit     the same tables move faster and faster, until the delays miss their targets
overload  they move three times as fast for a while, and then at their usual pace again
restart   the bot is stopped and started again under them
stored    the bot starts on a database full of unfinished matches
"""

import argparse
import asyncio
import gc
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from bench import load_stored
from bench.load_crowd import MIX, SECONDS_PER_MOVE, Crowd
from bench.load_meter import Span, delays, measure
from bench.load_report import Figures, print_figures
from tests.loopback.audit import audit
from tests.loopback.ledger import read_ledger
from tests.loopback.process import Bot, until
from tests.loopback.server import Server

Scenario = Callable[[Bot, Crowd, int], AsyncIterator[Span]]

_LIMIT_STEPS = (1, 7 / 6, 8 / 6, 9 / 6, 10 / 6, 2)
# The last taps measured must meet the same load as the others.
_RUN_ON_SECONDS = 3.0
_QUIET_SECONDS = 2.5


async def live(bot: Bot, crowd: Crowd, _tables: int) -> AsyncIterator[Span]:
    yield await measure(bot, "first 15 min", 40)
    await crowd.age_tables()
    yield await measure(bot, "steady state", 60)


async def limit(bot: Bot, crowd: Crowd, tables: int) -> AsyncIterator[Span]:
    """Opening more tables would itself use up the requests, so a faster pace stands in for them."""
    await crowd.age_tables()
    for factor in _LIMIT_STEPS:
        crowd.seconds_per_move = SECONDS_PER_MOVE / factor
        yield await measure(bot, f"as {tables * factor:.0f}", 18)


async def overload(bot: Bot, crowd: Crowd, _tables: int) -> AsyncIterator[Span]:
    await crowd.age_tables()
    yield await measure(bot, "before", 10)
    crowd.seconds_per_move = SECONDS_PER_MOVE / 3
    yield await measure(bot, "3 times", 30)
    crowd.seconds_per_move = SECONDS_PER_MOVE
    for start in range(0, 60, 15):
        yield await measure(bot, f"+{start} s", 15)


async def restart(bot: Bot, crowd: Crowd, _tables: int) -> AsyncIterator[Span]:
    """A restart loses every token, so it is dearer than the steady state until all have tapped."""
    await bot.terminate()
    await bot.start()
    for start in range(0, 120, 20):
        yield await measure(bot, f"+{start} s", 20)


SCENARIOS: dict[str, Scenario] = {each.__name__: each for each in (live, limit, overload, restart)}


async def run_scenario(server: Server, bot: Bot, scenario: Scenario, tables: int) -> bool:
    crowd = Crowd(server.world, tables)
    await bot.start()
    print(f"{tables} tables: {MIX}. The bot is process {bot.process.pid}.\n", flush=True)
    async with crowd.playing():
        spans = [span async for span in scenario(bot, crowd, tables)]
        await asyncio.sleep(_RUN_ON_SECONDS)
    await until(lambda: time.monotonic() - server.served[-1].at > _QUIET_SECONDS or _is_late(spans))
    await bot.terminate()
    return _report(server, bot, spans)


def _is_late(spans: list[Span]) -> bool:
    # By now idle tables are sending alerts, so the bot may never fall quiet.
    return time.monotonic() > spans[-1].end + 25


def _report(server: Server, bot: Bot, spans: list[Span]) -> bool:
    world = server.world
    matches = read_ledger(bot.sql, world.versions).matches
    taps = list(delays(matches, list(world.interactions.values())))
    table_edits = [
        version.at
        for match in matches
        for version, position in match.sightings
        if position and version.reader is None
    ]
    print_figures([Figures.of(span, taps, server.served, table_edits) for span in spans])
    findings = audit(world, bot.sql)
    harm = {
        "acknowledged taps never saved": sum(
            not tap.is_saved and tap.acknowledged < float("inf") for tap in taps
        ),
        "moves lost": len(findings.moves_lost),
        "moves doubled": len(findings.moves_doubled),
        "tiles leaked": len(findings.tiles_leaked),
        "errors logged": bot.log.count(" ERROR "),
    }
    print(f"\nIn the whole run, of {len(taps):,} moves tapped at {len(matches)} tables:")
    for name, count in harm.items():
        print(f"{name:32}{count:>10}")
    return not any(harm.values())


async def run(name: str, size: int | None, folder: Path) -> bool:
    async with Server() as server, Bot(server, folder) as bot:
        if name == "stored":
            return await load_stored.run(server, bot, size or 10_000)
        return await run_scenario(server, bot, SCENARIOS[name], size or 300)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scenario", nargs="?", choices=[*SCENARIOS, "stored"], default="live")
    parser.add_argument("--tables", type=int, help="300, or for `stored` 10,000")
    parser.add_argument("--disk", type=Path, help="a folder on the disk to commit to")
    arguments = parser.parse_args()
    # This process keeps all it sees, and a pause to collect would be charged to the bot.
    gc.disable()
    with tempfile.TemporaryDirectory(dir=arguments.disk) as folder:
        is_sound = asyncio.run(run(arguments.scenario, arguments.tables, Path(folder).resolve()))
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
