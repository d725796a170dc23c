"""`bendomino restore [FILE]`."""

import argparse
from pathlib import Path

from bot.cli.copy import show_progress
from bot.cli.errors import CommandError
from bot.cli.hosting import copying, named_location, run_until_stopped, setup_errors
from bot.settings import load_settings
from bot.storage import migrations
from bot.storage.backends import backups, transfer
from bot.storage.backends import sqlite_files as files
from bot.storage.backends.location import Location
from bot.storage.backends.private_files import in_thread
from bot.storage.errors import DatabaseRefusedError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        help="a backup; without it, the newest automatic one replaces a lost or spoilt database",
    )
    parser.epilog = (
        "Stop the bot first. A SQLite file that is replaced is kept among the backups. "
        "A PostgreSQL database must be empty."
    )


def run(arguments: argparse.Namespace) -> int:
    with setup_errors():
        database = load_settings(need_token=False).database
        backup = _newest(database) if arguments.file is None else _named(arguments.file, database)
        replaced = None
        with copying(backup, database):
            if isinstance(database, Path):
                replaced = run_until_stopped(in_thread(lambda: backups.restore(backup, database)))
            else:
                run_until_stopped(transfer.copy(backup, database, show_progress, claim=False))
    print(f"Restored {database} from {backup}")
    if replaced:
        print(f"The file that it replaced is kept for {backups.KEPT_DAYS} days as {replaced}")
    return 0


def _named(text: str, database: Location) -> Path:
    backup = named_location("FILE", text)
    if not isinstance(backup, Path):
        raise CommandError("A backup is a file. To copy from PostgreSQL, use bendomino copy.")
    if isinstance(database, Path):
        if backup.resolve() == database.resolve():
            raise CommandError(f"{backup} is the live database. Name a backup.")
        if not backup.exists() and (automatic := files.backups_folder(database) / backup).exists():
            backup = automatic
    if not backup.is_file():
        raise CommandError(f"There is no backup at {backup.absolute()}.")
    return backup


def _newest(database: Location) -> Path:
    if not isinstance(database, Path) or not (backup := backups.newest_sound(database)):
        raise CommandError(f"{database} has no automatic backup that can be used. Name a FILE.")
    try:
        files.used_version(database, migrations.newest())
    except DatabaseRefusedError:
        return backup
    names = ", ".join(path.name for path in backups.newest_first(database))
    raise CommandError(
        f"{database} is sound, and was not touched. To go back all the same, name one of: {names}"
    )
