"""`bendomino demo`: the real bot in a simulated Discord, on loopback."""

import argparse
import asyncio
import logging
import os
import sys
import tempfile
import webbrowser
from importlib.util import find_spec
from pathlib import Path

from bot.cli.errors import CommandError
from bot.cli.logs import start_logging
from bot.cli.run import stop_signal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--daily", action="store_true", help="begin with the daily deal")


def run(arguments: argparse.Namespace) -> int:
    if not all(map(find_spec, ("simcord", "markdown_it"))):
        raise CommandError(
            'The demo needs a simulated Discord. In the project folder, run: pip install ".[demo]"'
        )
    with tempfile.TemporaryDirectory(prefix="bendomino-demo-") as folder:
        open_browser = not arguments.no_browser and _has_screen()
        asyncio.run(_serve(Path(folder) / "demo.db", open_browser, arguments.daily))
    return 0


def _has_screen() -> bool:
    # With no screen, webbrowser would start a text browser in this terminal.
    wanted = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, wanted))


async def _serve(database: Path, open_browser: bool, daily: bool) -> None:
    from bot.cli.demo_server import demo_server

    # After the import, during which the simulator makes discord.py log a false alarm.
    start_logging("no-token", logging.WARNING)
    stop = stop_signal()
    async with demo_server(database, daily=daily) as preview:
        print(f"The Bendomino demo is at {preview.url}")
        print("Switch between its four people to try a challenge, or as Manager a tournament.")
        print("Time stands still, and nothing is kept. Press Ctrl-C to stop.", flush=True)
        if open_browser:
            await asyncio.to_thread(webbrowser.open, preview.url)
        endings = [asyncio.create_task(stop.wait()), asyncio.create_task(preview.wait_closed())]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
