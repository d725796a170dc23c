"""`bendomino backup FILE`."""

import argparse
from pathlib import Path

from bot.cli.errors import CommandError
from bot.cli.hosting import (
    copying,
    existing_database,
    named_location,
    run_until_stopped,
    setup_errors,
)
from bot.settings import DEFAULT_DATABASE
from bot.storage.backends import sqlite_files as files
from bot.storage.backends import transfer
from bot.storage.backends.location import Location


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where to write the copy")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def run(arguments: argparse.Namespace) -> int:
    destination = named_location("FILE", arguments.file)
    if not isinstance(destination, Path):
        raise CommandError("A backup is a file. To fill a PostgreSQL database, use bendomino copy.")
    with setup_errors():
        source = existing_database()
        _refuse_live(destination, source)
        if destination.exists() and not arguments.force:
            raise CommandError(f"{destination} exists. Name another file, or add --force.")
        with copying(source, destination):
            run_until_stopped(transfer.back_up(source, destination))
    print(f"Copied {source} to {destination}")
    return 0


def _refuse_live(destination: Path, source: Location) -> None:
    files.check_name(destination)
    if isinstance(source, Path):
        if destination.resolve() == source.resolve():
            raise CommandError(f"{destination} is the live database. Name another file.")
    elif destination.resolve() == DEFAULT_DATABASE.resolve():
        raise CommandError(
            f"{destination} would be taken for the live database. Name another file."
        )
    # SQLite would play such a journal into the backup.
    if any(files.size(files.beside(destination, ending)) for ending in files.JOURNALS):
        raise CommandError(f"{destination} is another live database. Name another file.")
    if files.beside(destination, ".lock").exists():
        with files.held_by_this_process(destination):
            pass
