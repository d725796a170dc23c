"""Brings a database to the newest schema. A revision's id is the number of the schema it makes."""

import logging
from pathlib import Path

from sqlalchemy import Connection

from bot.storage.errors import DatabaseRefusedError

FOLDER = Path(__file__).parent
VERSION_TABLE = "bendomino_version"

# How far a long revision has got.
progress_log = logging.getLogger(f"{__name__}.progress")
_log = logging.getLogger(__name__)


def newest(folder: Path = FOLDER) -> int:
    return max(int(script.name[:3]) for script in folder.glob("versions/[0-9]*.py"))


def refuse_newer(name: object, version: int, known: int) -> None:
    if version > known:
        raise DatabaseRefusedError(
            f"The database {name} was written by a newer version (schema {version}; this one "
            f"knows {known}). It was not touched. Upgrade Bendomino."
        )


def upgrade(connection: Connection, folder: Path = FOLDER) -> None:
    """Runs inside the caller's transaction, so that a crash leaves no half upgrade."""
    # Most starts need no upgrade, and are spared Alembic's time and memory.
    from alembic import command
    from alembic.config import Config

    _log.info("Bringing the database to schema %d", newest(folder))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    command.upgrade(config, "head")
