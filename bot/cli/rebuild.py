"""`bendomino rebuild`: recomputes leaderboards and ratings from the stored results."""

import argparse
import asyncio

from bot.cli.hosting import existing_database, setup_errors
from bot.storage import results
from bot.storage.backends.location import Location
from bot.storage.database import Database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Stop the bot first. Nothing changes unless the whole rebuild succeeds."


def run(_arguments: argparse.Namespace) -> int:
    with setup_errors():
        matches = asyncio.run(_rebuild(existing_database()))
    print(f"Rebuilt the leaderboards and ratings. Finished matches: {matches}")
    return 0


async def _rebuild(location: Location) -> int:
    database = await Database.open(location)
    try:
        return await results.rebuild(database)
    finally:
        await database.close()
