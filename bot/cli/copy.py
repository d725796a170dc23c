"""`bendomino copy SOURCE TARGET`."""

import argparse
import sys
from pathlib import Path

from bot.cli.errors import CommandError
from bot.cli.hosting import copying, named_location, run_until_stopped, setup_errors
from bot.storage.backends import transfer

_BAR_WIDTH = 24


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a SQLite file or a postgresql:// URL")
    parser.add_argument("target", metavar="TARGET", help="a new file, or an empty database's URL")
    parser.epilog = "Stop the bot first. SOURCE is kept, and TARGET is filled whole or not at all."


def run(arguments: argparse.Namespace) -> int:
    source = named_location("SOURCE", arguments.source)
    target = named_location("TARGET", arguments.target)
    if isinstance(source, Path) and not source.is_file():
        raise CommandError(f"There is no database at {source.absolute()}.")
    with setup_errors(), copying(source, target):
        rows = run_until_stopped(transfer.copy(source, target, show_progress))
    print(f"Copied and verified {rows:,} rows. To play on, set BENDOMINO_DB to {target}")
    return 0


def show_progress(table: str, done: int, total: int) -> None:
    # A terminal gets one line for each table, whose bar fills up.
    line = f"{table}: {done:,} of {total:,}"
    if sys.stdout.isatty():
        bar = "#" * (_BAR_WIDTH * done // total)
        print(f"\r[{bar:{_BAR_WIDTH}}] {line}", end="\n" if done == total else "", flush=True)
    elif done == total:
        print(line, flush=True)
