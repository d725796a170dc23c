"""The CPU that a move costs here and in another checkout, both played at the same time."""

import argparse
import asyncio
import gc
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from bench.load_crowd import NETWORK_DELAY, TABLES_PER_SERVER, Crowd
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


class Cost(NamedTuple):
    span: Span
    edits: int
    uploaded_bytes: int


async def cost(checkout: Path, load: argparse.Namespace, together: asyncio.Barrier) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        async with Server() as server, Bot(server, Path(folder)) as bot:
            server.faults.delay = NETWORK_DELAY
            # Each release has a schema of its own, so the tables cannot be stored for it.
            crowd = Crowd(server.world, bot, load.tables, are_new=True, per_server=load.per_server)
            await crowd.seat()
            launcher = [sys.executable, "-c", _LAUNCHER.format(port=server.port)]
            await bot.start(launcher, PYTHONPATH=str(checkout))
            async with crowd.playing():
                await crowd.age_tables()
                await together.wait()
                span = await measure(bot, "", load.seconds)
                await together.wait()
            edits = sum(span.holds(each.at) for each in server.world.versions)
            return Cost(
                span, edits, sum(each.size for each in server.served if span.holds(each.at))
            )


async def compare(checkouts: dict[str, Path], load: argparse.Namespace) -> None:
    together = asyncio.Barrier(len(checkouts))
    costs = await asyncio.gather(
        *(cost(checkout, load, together) for checkout in checkouts.values())
    )
    print(
        f"{'':6}{'moves':>7}{'edits':>7}{'kB':>6}{'main':>7}{'drawing':>9}{'computers':>11}{'all':>7}"
    )
    for name, (span, edits, uploaded) in zip(checkouts, costs, strict=True):
        parts = (span.bot_cpu, span.drawing_cpu, span.thinking_cpu, span.all_cpu)
        main, drawing, thinking, total = (1000 * cpu / span.moves for cpu in parts)
        print(
            f"{name:6}{span.moves:7,}{edits / span.moves:7.2f}{uploaded / span.moves / 1000:6.0f}"
            f"{main:7.1f}{drawing:9.1f}{thinking:11.1f}{total:7.1f}"
        )
    other_cpu, cpu = (each.span.all_cpu / each.span.moves for each in costs)
    other_upload, upload = (each.uploaded_bytes / each.span.moves for each in costs)
    print("\nEdits, kB uploaded and milliseconds of CPU are for each move.")
    print(f"This over the other: CPU {cpu / other_cpu:.2f}, upload {upload / other_upload:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout, such as that of a release")
    parser.add_argument("--tables", type=int, default=300)
    parser.add_argument("--per-server", type=int, default=TABLES_PER_SERVER, help="tables")
    parser.add_argument("--seconds", type=float, default=60.0)
    arguments = parser.parse_args()
    both = {"other": arguments.other.resolve(), "this": Path(__file__).resolve().parents[1]}
    # This process keeps all it sees, so collecting would only take the bots' cores.
    gc.disable()
    asyncio.run(compare(both, arguments))
