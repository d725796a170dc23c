"""The CPU that a move costs here and in another checkout, both played at the same time."""

import argparse
import asyncio
import gc
import sys
import tempfile
from pathlib import Path

from bench.load_crowd import NETWORK_DELAY, Crowd
from bench.load_meter import Span, measure
from tests.loopback.process import Bot
from tests.loopback.server import Server

# Knows nothing of the bot but its entry point, so that it starts any release.
_LAUNCHER = """
import sys, discord, yarl
from bot.cli.main import main
discord.http.Route.BASE = "http://127.0.0.1:{port}/api/v10"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("ws://127.0.0.1:{port}/gateway")
sys.exit(main([]))
"""


async def cost(
    checkout: Path, tables: int, seconds: float, together: asyncio.Barrier
) -> tuple[Span, int]:
    """What was measured, and how many messages were sent or edited meanwhile."""
    with tempfile.TemporaryDirectory() as folder:
        async with Server() as server, Bot(server, Path(folder)) as bot:
            server.faults.delay = NETWORK_DELAY
            # Each release has a schema of its own, so the tables cannot be stored for it.
            crowd = Crowd(server.world, bot, tables, are_new=True)
            await crowd.seat()
            launcher = [sys.executable, "-c", _LAUNCHER.format(port=server.port)]
            await bot.start(launcher, PYTHONPATH=str(checkout))
            async with crowd.playing():
                await crowd.age_tables()
                await together.wait()
                span = await measure(bot, "", seconds)
                await together.wait()
            return span, sum(span.holds(each.at) for each in server.world.versions)


async def compare(checkouts: dict[str, Path], tables: int, seconds: float) -> None:
    together = asyncio.Barrier(len(checkouts))
    costs = await asyncio.gather(
        *(cost(checkout, tables, seconds, together) for checkout in checkouts.values())
    )
    print(f"{'':6}{'moves':>7}{'edits':>7}{'main':>7}{'drawing':>9}{'computers':>11}{'all':>7}")
    for name, (span, edits) in zip(checkouts, costs, strict=True):
        parts = (span.bot_cpu, span.drawing_cpu, span.thinking_cpu, span.all_cpu)
        main, drawing, thinking, total = (1000 * cpu / span.moves for cpu in parts)
        print(
            f"{name:6}{span.moves:7,}{edits / span.moves:7.2f}"
            f"{main:7.1f}{drawing:9.1f}{thinking:11.1f}{total:7.1f}"
        )
    other, this = (span.all_cpu / span.moves for span, _ in costs)
    print(f"\nEdits and milliseconds of CPU are for each move. Ratio: {this / other:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout, such as that of a release")
    parser.add_argument("--tables", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60.0)
    arguments = parser.parse_args()
    both = {"other": arguments.other.resolve(), "this": Path(__file__).resolve().parents[1]}
    # This process keeps all it sees, so collecting would only take the bots' cores.
    gc.disable()
    asyncio.run(compare(both, arguments.tables, arguments.seconds))
