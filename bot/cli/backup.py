"""`bendomino backup FILE`."""

import argparse
import asyncio
from pathlib import Path

from bot.cli.errors import CommandError
from bot.cli.hosting import existing_database, setup_errors
from bot.storage.backends import sqlite, transfer
from bot.storage.backends.location import is_postgres_url
from bot.storage.errors import StorageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where to write the copy")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def run(arguments: argparse.Namespace) -> int:
    if is_postgres_url(arguments.file):
        raise CommandError("A backup is a file. To fill a PostgreSQL database, use bendomino copy.")
    destination = Path(arguments.file)
    with setup_errors():
        source = existing_database()
        if isinstance(source, Path) and str(destination.resolve()) in (
            f"{source.resolve()}{ending}" for ending in ("", *sqlite.ENDINGS)
        ):
            raise CommandError(f"{destination} belongs to the live database. Name another file.")
        if destination.is_dir():
            raise CommandError(f"{destination} is a folder. Name a file inside it.")
        if destination.exists() and not arguments.force:
            raise CommandError(f"{destination} exists. Name another file, or add --force.")
        try:
            asyncio.run(transfer.back_up(source, destination))
        except OSError as error:
            raise CommandError(f"Cannot write {destination}: {error.strerror}.") from None
        except StorageError as error:
            raise CommandError(f"Cannot copy {source} to {destination}: {error}.") from None
    print(f"Copied {source} to {destination}")
    return 0
