"""What the hosting commands say when the set-up is wrong."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import discord

from bot.chat.outgoing.troubles import NETWORK_ERRORS
from bot.cli.errors import CommandError
from bot.settings import SettingsError, load_settings
from bot.storage.backends.location import Location, PostgresUrl
from bot.storage.errors import DatabaseRefusedError, StorageError

_AUTHENTICATION_FAILED = 4004
_WRONG_SHARDS = (4010, 4011)
_REJECTED = (
    "Discord rejected DISCORD_TOKEN. Open https://discord.com/developers/applications, choose "
    "your application, then Bot, then Reset Token, and put the new token in your .env."
)


@contextmanager
def setup_errors() -> Iterator[None]:
    try:
        yield
    except (SettingsError, DatabaseRefusedError) as error:
        raise CommandError(str(error)) from None
    except StorageError as error:
        raise CommandError(f"The database failed: {error}.") from None


@contextmanager
def discord_errors() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise CommandError(_REJECTED) from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise CommandError(_REJECTED) from None
        if error.code in _WRONG_SHARDS:
            raise CommandError(
                "Discord refused this count of shards. In BENDOMINO_SHARDS, allow at least one "
                "for every 2,500 servers."
            ) from None
        raise CommandError(f"Discord closed the connection with code {error.code}.") from None
    except discord.HTTPException as error:
        raise CommandError(f"Discord answered {error.status}. Try again in a while.") from None
    except NETWORK_ERRORS as error:
        raise CommandError(
            f"Cannot reach Discord ({type(error).__name__}). Check the network and try again."
        ) from None


def existing_database() -> Location:
    database = load_settings(need_token=False).database
    if isinstance(database, Path) and not database.is_file():
        raise CommandError(
            f"There is no database at {in_full(database)}. Run this in the bot's folder, or set "
            "BENDOMINO_DB."
        )
    return database


def in_full(database: Location) -> str:
    return str(database.absolute() if isinstance(database, Path) else database)


def data_loss_warning(database: Location) -> str | None:
    """A Procfile host wipes its disk at every restart, unless something keeps the data."""
    if "DYNO" not in os.environ or isinstance(database, PostgresUrl):
        return None
    path = database.resolve()
    is_replicated = any(path.with_name(f".{path.name}-litestream").glob("*")) or (
        _parent_program() == "litestream"
    )
    is_on_volume = path.parent.exists() and path.parent.stat().st_dev not in (
        Path(path.anchor).stat().st_dev,
        Path.cwd().stat().st_dev,
    )
    if is_replicated or is_on_volume:
        return None
    return (
        f"DYNO is set, so this host may wipe its disk daily, and with it {path}: every match "
        "and score would be lost. Attach PostgreSQL, or put BENDOMINO_DB on a volume (see "
        "docs/hosting.md)."
    )


def _parent_program() -> str:
    try:
        return Path(f"/proc/{os.getppid()}/comm").read_text().strip()
    except OSError:
        return ""
