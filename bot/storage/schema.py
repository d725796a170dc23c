"""Which files are safe to open, and the numbered migrations that bring them up to date."""

import os
import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from bot.storage.errors import DatabaseRefusedError

APPLICATION_ID = int.from_bytes(b"Bend")

_RESTORE = "It was not touched. Restore a backup, or set BENDOMINO_DB to another file."


def migrations() -> list[str]:
    """Script n - 1 takes a database to version n."""
    scripts = (files("bot.storage") / "migrations").iterdir()
    return [
        script.read_text(encoding="utf-8")
        for script in sorted(scripts, key=lambda script: script.name)
        if script.name.endswith(".sql")
    ]


def upgrade_script(version: int) -> str:
    """One transaction with the new version number inside it, so a crash leaves no half upgrade."""
    scripts = migrations()
    return "\n".join(
        [
            "BEGIN IMMEDIATE;",
            *scripts[version:],
            f"PRAGMA application_id = {APPLICATION_ID};",
            f"PRAGMA user_version = {len(scripts)};",
            "COMMIT;",
        ]
    )


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def check_writable(path: Path) -> None:
    folder = path.resolve().parent
    if path.is_dir():
        raise DatabaseRefusedError(f"{path} is a folder. Set BENDOMINO_DB to a file inside it.")
    if not folder.is_dir():
        raise DatabaseRefusedError(
            f"The folder {folder} does not exist. Create it, or change BENDOMINO_DB."
        )
    for place in (folder, path):
        if place.exists() and not os.access(place, os.W_OK):
            raise DatabaseRefusedError(
                f"This user may not write to {place}. Allow it, or change BENDOMINO_DB."
            )


def checked_version(path: Path) -> int:
    """The file's schema version, 0 if it is new. Only reads; raises if it must not be used."""
    if not path.exists():
        return 0
    try:
        with closing(open_read_only(path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            (owner,) = connection.execute("PRAGMA application_id").fetchone()
            (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
            (health,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        raise DatabaseRefusedError(f"Cannot read the database {path}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise DatabaseRefusedError(
            f"The database {path} is corrupt ({error}). {_RESTORE}"
        ) from None
    if health != "ok":
        raise DatabaseRefusedError(f"The database {path} is corrupt. {_RESTORE}")
    if version > (known := len(migrations())):
        raise DatabaseRefusedError(
            f"The database {path} was written by a newer version (schema {version}; this one "
            f"knows {known}). It was not touched. Upgrade Bendomino."
        )
    if owner != APPLICATION_ID and (owner or version or tables):
        raise DatabaseRefusedError(f"{path} is another program's database. {_RESTORE}")
    return int(version)
