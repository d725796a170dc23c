"""The timer that backs up a SQLite file each day, and looks for damage in it."""

import logging
from functools import partial
from pathlib import Path

from bot.runtime.background import Background
from bot.runtime.tuning import Tuning
from bot.storage.backends import backups
from bot.storage.backends.location import Location
from bot.storage.backends.private_files import in_thread
from bot.storage.errors import DatabaseRefusedError, StorageError

_LOOK_SECONDS = 3600.0

_log = logging.getLogger(__name__)


def start_daily_backups(database: Location, background: Background, tuning: Tuning) -> None:
    if isinstance(database, Path):
        _log.info("Daily backups go to %s", backups.make_folder(database))
        # A start reads little of a large file, so the first look reads it all.
        first = partial(_look, database, background, check=True)
        background.later(_look, tuning.first_backup_seconds, first)


async def _look(database: Path, background: Background, *, check: bool = False) -> None:
    background.later(_look, _LOOK_SECONDS, partial(_look, database, background))
    try:
        await in_thread(partial(backups.keep_up, database, check=check))
    except (OSError, StorageError, DatabaseRefusedError) as error:
        _log.error("The daily backup failed, and the earlier ones are kept: %s", error)
