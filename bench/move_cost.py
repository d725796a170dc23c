"""The CPU that a move costs here and in another checkout, both played at the same time."""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

import psutil  # type: ignore[import-untyped]

from tests.loopback.party import Party
from tests.loopback.process import Bot
from tests.loopback.server import Server

_TABLES = 6
_THINK_SECONDS = 0.8
_WARM_UP_SECONDS = 15.0
# Knows nothing of the bot but its entry point, so that it starts any release.
_LAUNCHER = """
import sys, discord, yarl
from bot.cli.main import main
discord.http.Route.BASE = "http://127.0.0.1:{port}/api/v10"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("ws://127.0.0.1:{port}/gateway")
sys.exit(main([]))
"""


async def cost(checkout: Path, seconds: float) -> tuple[int, float]:
    """The moves, tapped or automatic, and the CPU seconds of the bot and its workers."""
    with tempfile.TemporaryDirectory() as folder:
        async with Server() as server, Bot(server, Path(folder)) as bot:
            launcher = [sys.executable, "-c", _LAUNCHER.format(port=server.port)]
            await bot.start(launcher, PYTHONPATH=str(checkout))
            tables = [asyncio.create_task(_play(server, number)) for number in range(_TABLES)]
            await asyncio.sleep(_WARM_UP_SECONDS)
            moves_before, cpu_before = _read(bot)
            await asyncio.sleep(seconds)
            moves, cpu = _read(bot)
            for table in tables:
                table.cancel()
    return moves - moves_before, cpu - cpu_before


async def _play(server: Server, number: int) -> None:
    while True:
        party = Party.gather(server.world, 2 + number % 3, target=100, seed=number)
        await party.play(think=lambda: asyncio.sleep(_THINK_SECONDS))


def _read(bot: Bot) -> tuple[int, float]:
    ((moves,),) = bot.sql("SELECT count(*) FROM log WHERE cause != 'deal'")
    return moves, sum(sum(psutil.Process(each).cpu_times()[:2]) for each in bot.family)


async def compare(checkouts: dict[str, Path], seconds: float) -> None:
    costs = await asyncio.gather(*(cost(checkout, seconds) for checkout in checkouts.values()))
    for name, (moves, cpu) in zip(checkouts, costs, strict=True):
        print(f"{name:5} {moves:6,} moves {1000 * cpu / moves:6.1f} ms of CPU each")
    (other_moves, other_cpu), (moves, cpu) = costs
    print(f"ratio {cpu / moves / (other_cpu / other_moves):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout, such as that of a release")
    parser.add_argument("--seconds", type=float, default=150.0)
    arguments = parser.parse_args()
    both = {"other": arguments.other.resolve(), "this": Path(__file__).resolve().parents[1]}
    asyncio.run(compare(both, arguments.seconds))
