"""Settings, from the environment or from a .env file in the working directory."""

import difflib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bot.cluster.shards import ShardRange
from bot.runtime.env_file import EnvFileError, read_env_file
from bot.storage.backends.location import Location, is_postgres_url, parse_location

__all__ = ["Settings", "SettingsError", "load_settings"]

_TOKEN = "DISCORD_TOKEN"
_DATABASE = "BENDOMINO_DB"
_HTTP = "BENDOMINO_HTTP"
_REQUESTS = "BENDOMINO_REQUESTS_PER_SECOND"
_SHARDS = "BENDOMINO_SHARDS"
_OURS = (_DATABASE, _HTTP, _REQUESTS, _SHARDS)
_USUAL_REQUESTS = 50
# What Heroku and other hosts call the database that they attach.
_HOSTS_DATABASE = "DATABASE_URL"
_DEFAULT_DATABASE = Path("bendomino.db")
_QUOTE_PAIRS = ('""', "''", "\u201c\u201d", "\u2018\u2019", "<>")

_WHERE_TO_GET_ONE = (
    "Open https://discord.com/developers/applications, choose your application, then Bot, then "
    f"Reset Token, and put {_TOKEN}=<the token> in a file named .env in this folder."
)


class SettingsError(Exception):
    """A setting is missing or wrong. The message names it, and never holds a secret."""


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    database: Location = _DEFAULT_DATABASE
    # The host and port at which /healthz and /metrics are served.
    http: tuple[str, int] | None = None
    # Discord's global limit for this bot, which its processes share.
    requests_per_second: int = _USUAL_REQUESTS
    # Unless set, this process runs every shard.
    shards: ShardRange | None = None


def load_settings(*, need_token: bool = True) -> Settings:
    """The environment wins over .env. Raises SettingsError."""
    try:
        from_file = read_env_file(Path(".env"))
    except EnvFileError as error:
        raise SettingsError(str(error)) from None
    _refuse_misspelt(from_file)

    def value(key: str) -> str:
        return _unquoted(os.environ.get(key, "")) or _unquoted(from_file.get(key, ""))

    database = _database(value(_DATABASE), value(_HOSTS_DATABASE))
    if not isinstance(database, Path):
        _refuse_unread(from_file)
    rest = _http(value(_HTTP)), _requests(value(_REQUESTS)), _shards(value(_SHARDS), database)
    if not need_token:
        return Settings("", database, *rest)
    if not value(_TOKEN):
        raise SettingsError(f"{_TOKEN} is not set. {_why_no_token(from_file)}")
    return Settings(_token(value(_TOKEN)), database, *rest)


def _unquoted(text: str) -> str:
    text = text.strip().strip("\u200b\ufeff")
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTE_PAIRS else text


def _refuse_misspelt(file_keys: Collection[str]) -> None:
    # Running on would quietly start a new, empty database. In the environment only a near miss
    # counts, as a host may add variables of its own, such as BENDOMINO_SERVICE_PORT.
    for key in (*file_keys, *os.environ):
        is_ours = key in file_keys and key.upper().startswith("BENDOMINO_")
        is_near_miss = _likeness(key, _DATABASE) >= 0.8 or any(
            _likeness(key, setting) >= 0.9 for setting in (_REQUESTS, _SHARDS)
        )
        if key not in _OURS and (is_ours or is_near_miss):
            source = ".env" if key in file_keys else "the environment"
            raise SettingsError(
                f"{key} in {source} is not a setting. The settings are {', '.join(_OURS)} "
                f"and {_TOKEN}."
            )


def _refuse_unread(from_file: Mapping[str, str]) -> None:
    # PostgreSQL's driver reads only the real environment.
    for key, text in from_file.items():
        if text and re.match(r"PG(SSL|GSS|REQUIRE|CHANNEL)", key) and key not in os.environ:
            raise SettingsError(
                f"{key} in .env would not be read. Write it as an option of the database's URL, "
                "such as ?sslmode=require, or set it in the environment."
            )


def _likeness(key: str, setting: str) -> float:
    return difflib.SequenceMatcher(None, key.upper(), setting).ratio()


def _why_no_token(keys: Iterable[str]) -> str:
    for key in keys:
        if key != _TOKEN and _likeness(key, _TOKEN) > 0.55:
            return f"Your .env has {key}: rename it to {_TOKEN} if that is the bot's token."
    if not Path(".env").exists() and Path(".env.txt").exists():
        return "This folder has .env.txt: rename it to .env."
    return _WHERE_TO_GET_ONE


def _token(text: str) -> str:
    token = re.sub(r"^bot\s+", "", text, flags=re.IGNORECASE)
    if not re.fullmatch(r"[\w.\-]+", token, flags=re.ASCII):
        problem = "has a space or another character that no token has"
    elif token.isdecimal():
        problem = "is all digits, like an application id rather than a token"
    else:
        return token
    raise SettingsError(f"{_TOKEN} {problem}. {_WHERE_TO_GET_ONE}")


def _database(chosen: str, hosts: str) -> Location:
    if chosen:
        key, text = _DATABASE, chosen
    elif is_postgres_url(hosts) and not _DEFAULT_DATABASE.exists():
        key, text = _HOSTS_DATABASE, hosts
    else:
        return _DEFAULT_DATABASE
    try:
        return parse_location(text)
    except ValueError as error:
        raise SettingsError(f"{key} {error}.") from None


def _requests(text: str) -> int:
    if text and not re.fullmatch(r"[1-9]\d{0,5}", text, re.ASCII):
        raise SettingsError(
            f"{_REQUESTS} must be a whole number: the limit that Discord has granted this bot, "
            f"which is {_USUAL_REQUESTS} unless you asked for more."
        )
    return int(text or _USUAL_REQUESTS)


def _shards(text: str, database: Location) -> ShardRange | None:
    if not text:
        return None
    try:
        shards = ShardRange.parse(text)
    except ValueError as error:
        raise SettingsError(f"{_SHARDS} {error}.") from None
    if isinstance(database, Path):
        raise SettingsError(
            f"{_SHARDS} needs PostgreSQL, as processes cannot share a SQLite file. Set {_DATABASE} "
            f"to a postgresql:// URL, or unset {_SHARDS}."
        )
    return shards


def _http(text: str) -> tuple[str, int] | None:
    if not text:
        return None
    address = re.fullmatch(r"(?:([\w.\-]+):|\[([\da-fA-F:.]+)\]:)?(\d{1,5})", text, re.ASCII)
    if not address or not 0 < int(address[3]) < 2**16:
        raise SettingsError(f"{_HTTP} must be an address and a port, such as 127.0.0.1:9100.")
    return address[1] or address[2] or "127.0.0.1", int(address[3])
