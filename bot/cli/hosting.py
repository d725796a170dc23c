"""What the hosting commands share, such as what they say when the set-up is wrong."""

import asyncio
import logging
import signal
import sys
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from bot.cli.errors import CommandError
from bot.settings import SettingsError, load_settings
from bot.storage import migrations
from bot.storage.backends.location import Location, parse_location
from bot.storage.backends.sqlite_files import checked_version
from bot.storage.errors import DatabaseRefusedError, StorageError

T = TypeVar("T")


@contextmanager
def setup_errors() -> Iterator[None]:
    try:
        yield
    except (SettingsError, DatabaseRefusedError) as error:
        raise CommandError(str(error)) from None
    except StorageError as error:
        raise CommandError(f"The database failed: {error}.") from None


def existing_database() -> Location:
    database = load_settings(need_token=False).database
    if isinstance(database, Path) and not database.is_file():
        if not database.exists():
            # Says so if there used to be one.
            checked_version(database, migrations.newest())
        raise CommandError(
            f"There is no database at {in_full(database)}. Run this in the bot's folder, or set "
            "BENDOMINO_DB."
        )
    return database


def in_full(database: Location) -> str:
    return str(database.absolute() if isinstance(database, Path) else database)


def named_location(name: str, text: str) -> Location:
    try:
        return parse_location(text)
    except ValueError as error:
        raise CommandError(f"{name} {error}.") from None


@contextmanager
def copying(source: Location, target: Location) -> Iterator[None]:
    """A source of an earlier version is first upgraded, in a spare copy, which can take minutes."""
    migrations.progress_log.setLevel(logging.INFO)
    migrations.progress_log.addHandler(shown := logging.StreamHandler(sys.stdout))
    try:
        yield
    except OSError as error:
        raise CommandError(f"Cannot write {target} from {source}: {error.strerror}.") from None
    except StorageError as error:
        raise CommandError(f"Nothing was copied from {source} to {target}: {error}.") from None
    finally:
        migrations.progress_log.removeHandler(shown)


def run_until_stopped(work: Awaitable[T]) -> T:
    """SIGTERM and a closed terminal stop it as Ctrl-C does, so that it tidies up."""

    async def stoppable() -> T:
        task = asyncio.ensure_future(work)
        # Only the main thread hears signals, and on Windows only Ctrl-C.
        with suppress(NotImplementedError, RuntimeError):
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, task.cancel)
            # Unless it was started with nohup.
            if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
                loop.add_signal_handler(signal.SIGHUP, task.cancel)
        return await task

    try:
        return asyncio.run(stoppable())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
