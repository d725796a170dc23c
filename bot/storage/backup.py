"""A consistent copy of a database that may be in use."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.storage import migrations, sqlite


def copy_database(source: Path, destination: Path) -> None:
    """The copy is one self-contained file, and takes its name only once it is whole and checked."""
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".backup-") as folder:
        partial = Path(folder) / destination.name
        with (
            closing(sqlite.open_read_only(source)) as live,
            closing(sqlite3.connect(partial)) as copy,
        ):
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        sqlite.checked_version(partial, migrations.newest())
        partial.replace(destination)
