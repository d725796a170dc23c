"""`bendomino backup FILE`."""

import argparse
import sqlite3
from pathlib import Path

from bot.cli.errors import CommandError
from bot.cli.hosting import existing_database, setup_errors
from bot.storage.backup import copy_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="where to write the copy")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def run(arguments: argparse.Namespace) -> int:
    destination: Path = arguments.file
    with setup_errors():
        source = existing_database()
        own_files = [f"{source.resolve()}{ending}" for ending in ("", "-wal", "-shm", ".lock")]
        if str(destination.resolve()) in own_files:
            raise CommandError(f"{destination} belongs to the live database. Name another file.")
        if destination.is_dir():
            raise CommandError(f"{destination} is a folder. Name a file inside it.")
        if destination.exists() and not arguments.force:
            raise CommandError(f"{destination} exists. Name another file, or add --force.")
        try:
            copy_database(source, destination)
        except OSError as error:
            raise CommandError(f"Cannot write {destination}: {error.strerror}.") from None
        except sqlite3.Error as error:
            raise CommandError(f"Cannot copy {source} to {destination}: {error}.") from None
    print(f"Copied {source} to {destination}")
    return 0
