"""`bendomino rebuild`: recomputes leaderboards and ratings from the stored results."""

import argparse
import asyncio
from pathlib import Path

from bot.cli.hosting import existing_database, setup_errors
from bot.storage import migrations, results
from bot.storage.backends import transfer
from bot.storage.backends.location import Location
from bot.storage.backends.sqlite_files import backups_folder
from bot.storage.database import Database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Stop the bot first. Nothing changes unless the whole rebuild succeeds."


def run(_arguments: argparse.Namespace) -> int:
    with setup_errors():
        matches = asyncio.run(_rebuild(existing_database()))
    print(f"Rebuilt the leaderboards and ratings. Finished matches: {matches}")
    return 0


async def _rebuild(location: Location) -> int:
    version = await Database(location).backend.checked_version()
    # Only a file can be backed up before its upgrade.
    if not isinstance(location, Path) or not version:
        transfer.require_newest(location, version)
    database = await Database.open(location)
    try:
        if isinstance(location, Path) and version < migrations.newest():
            print(f"Upgraded the database. Its backup is in {backups_folder(location)}")
        return await results.rebuild(database)
    finally:
        await database.close()
