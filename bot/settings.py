"""Settings, from the environment or from a .env file in the working directory."""

import difflib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bot.cluster.shards import ShardRange
from bot.runtime.env_file import EnvFileError, read_env_file
from bot.runtime.redaction import BOT_TOKEN, redacted
from bot.storage.backends.location import Location, is_postgres_url, parse_location

__all__ = ["Settings", "SettingsError", "load_settings"]

TOKEN = "DISCORD_TOKEN"
_DATABASE = "BENDOMINO_DB"
_HTTP = "BENDOMINO_HTTP"
_REQUESTS = "BENDOMINO_REQUESTS_PER_SECOND"
_SHARDS = "BENDOMINO_SHARDS"
_PRIVACY = "BENDOMINO_PRIVACY_URL"
_SUPPORT = "BENDOMINO_SUPPORT"
_OURS = (_DATABASE, _HTTP, _REQUESTS, _SHARDS, _PRIVACY, _SUPPORT)
_USUAL_REQUESTS = 50
# What Heroku and other hosts call the database that they attach.
_HOSTS_DATABASE = "DATABASE_URL"
_ALL = (*_OURS, TOKEN, _HOSTS_DATABASE)
DEFAULT_DATABASE = Path("bendomino.db")
# Anything shorter may be part of a path by chance, and is no real token.
_SHORTEST_SECRET = 16
_QUOTE_PAIRS = ('""', "''", "\u201c\u201d", "\u2018\u2019", "<>")
# Discord refuses a whole message for one link that is longer or malformed.
_LINK = r"(?=.{,512}$)https?://[A-Za-z\d\-]+(\.[A-Za-z\d\-]+)+(:\d{1,5})?([/?#][!-~]*)?"
_EMAIL = r"(?=.{,254}$)[\w.+'\-]+@[\w\-]+(\.[\w\-]+)+"

_WHERE_TO_GET_ONE = (
    "Open https://discord.com/developers/applications, choose your application, then Bot, then "
    f"Reset Token, and put {TOKEN}=<the token> in a file named .env in this folder."
)


class SettingsError(Exception):
    """A setting is missing or wrong. The message names it, and never holds a secret."""

    def __init__(self, message: str) -> None:
        super().__init__(redacted(message))


class NoTokenError(SettingsError):
    """And no sign of one under another name."""


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    database: Location = DEFAULT_DATABASE
    # The host and port at which /healthz and /metrics are served.
    http: tuple[str, int] | None = None
    # Discord's global limit for this bot, which its processes share.
    requests_per_second: int = _USUAL_REQUESTS
    # Unless set, this process runs every shard.
    shards: ShardRange | None = None
    # A sentence for each database setting that gave way to another.
    passed_over: tuple[str, ...] = field(default=(), compare=False)
    # For players: a link to the owner's privacy policy, and a link or an email address for help.
    privacy_url: str = ""
    support: str = ""


def load_settings(*, need_token: bool = True) -> Settings:
    """The environment wins over .env. Raises SettingsError."""
    try:
        from_file = read_env_file(Path(".env"), _ALL)
    except EnvFileError as error:
        raise SettingsError(str(error)) from None
    _refuse_misspelt(from_file)

    # For each setting, its different values with the one that wins last.
    given = {key: _values(key, from_file.get(key, [])) for key in _ALL}
    _refuse_misplaced(given)

    def value(key: str) -> str:
        return given[key][-1] if given[key] else ""

    if not value(_DATABASE) and not value(_HOSTS_DATABASE):
        _refuse_stray_database(from_file)
    database = _database(value(_DATABASE), value(_HOSTS_DATABASE))
    if not isinstance(database, Path):
        _refuse_unread(from_file)
    rest = _http(value(_HTTP)), _requests(value(_REQUESTS)), _shards(value(_SHARDS), database)
    privacy_url = _address(_PRIVACY, value(_PRIVACY), _LINK, "a link")
    support = _address(_SUPPORT, value(_SUPPORT), f"{_EMAIL}|{_LINK}", "an email address or a link")
    if need_token and not value(TOKEN):
        raise _no_token(from_file)
    token = parse_token(value(TOKEN), TOKEN, _WHERE_TO_GET_ONE) if need_token else ""
    return Settings(token, database, *rest, _passed_over(given), privacy_url, support)


def _values(key: str, in_file: list[str]) -> list[str]:
    values = [text for text in map(_unquoted, in_file) if text]
    if key in (_DATABASE, _HOSTS_DATABASE) and len(set(values)) > 1:
        raise SettingsError(f".env sets {key} twice, to different values. Delete one of the lines.")
    from_environment = _unquoted(os.environ.get(key, ""))
    return [*values, from_environment] if from_environment else values


def _refuse_misplaced(given: dict[str, list[str]]) -> None:
    """A token must not become a file's name, or be sent to another host as a name."""
    tokens = [text for text in given[TOKEN] if len(text) >= _SHORTEST_SECRET]
    for key, values in given.items():
        for text in values[-1:]:
            if joined := re.search(f"({'|'.join(_ALL)})=", text):
                raise SettingsError(
                    f"The value of {key} has {joined[0]} in it. Give each setting once, on a "
                    "line of its own."
                )
            if key != TOKEN and (BOT_TOKEN.search(text) or any(each in text for each in tokens)):
                raise SettingsError(f"{key} holds a bot's token, which belongs in {TOKEN} alone.")


def _refuse_stray_database(from_file: dict[str, list[str]]) -> None:
    """With no database set, one under another name was surely meant to be used."""
    from_environment = {key: [text] for key, text in os.environ.items()}
    for key, values in (from_environment | from_file).items():
        may_be_meant = key in from_file or _likeness(key, _HOSTS_DATABASE) >= 0.75
        if may_be_meant and is_postgres_url(_unquoted(values[-1])):
            raise SettingsError(
                f"{key} holds a PostgreSQL URL, but is not a setting. Rename it to {_DATABASE}, "
                f"or set {_DATABASE}={DEFAULT_DATABASE} to use a file."
            )


def _passed_over(given: dict[str, list[str]]) -> tuple[str, ...]:
    ours, hosts = given[_DATABASE], given[_HOSTS_DATABASE]
    key = _DATABASE if ours else _HOSTS_DATABASE
    remarks = []
    if ours and hosts and ours[-1] != hosts[-1]:
        remarks.append(f"{_HOSTS_DATABASE} is not used, as {_DATABASE} is set.")
    if len(set(given[key])) > 1:
        remarks.append(f"{key} in .env is not used, as the environment sets it too.")
    return tuple(remarks)


def _unquoted(text: str) -> str:
    text = text.strip().strip("\u200b\ufeff")
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTE_PAIRS else text


def _refuse_misspelt(file_keys: Collection[str]) -> None:
    # Running on would quietly start a new, empty database. In the environment only a near miss
    # counts, as a host may add variables of its own, such as BENDOMINO_SERVICE_PORT.
    for key in (*file_keys, *os.environ):
        is_ours = key in file_keys and key.upper().startswith("BENDOMINO_")
        is_near_miss = _likeness(key, _DATABASE) >= 0.8 or any(
            _likeness(key, setting) >= 0.9 for setting in (_REQUESTS, _SHARDS, _PRIVACY)
        )
        if key not in _OURS and (is_ours or is_near_miss):
            source = ".env" if key in file_keys else "the environment"
            raise SettingsError(
                f"{key} in {source} is not a setting. The settings are {', '.join(_OURS)} "
                f"and {TOKEN}."
            )


def _refuse_unread(from_file: Mapping[str, list[str]]) -> None:
    # PostgreSQL's driver reads only the real environment.
    for key, values in from_file.items():
        if values[-1] and re.match(r"PG(SSL|GSS|REQUIRE|CHANNEL)", key) and key not in os.environ:
            raise SettingsError(
                f"{key} in .env would not be read. Write it as an option of the database's URL, "
                "such as ?sslmode=require, or set it in the environment."
            )


def _likeness(key: str, setting: str) -> float:
    return difflib.SequenceMatcher(None, key.upper(), setting).ratio()


def _no_token(keys: Iterable[str]) -> SettingsError:
    unset = f"{TOKEN} is not set."
    for key in keys:
        if key != TOKEN and _likeness(key, TOKEN) > 0.55:
            return SettingsError(
                f"{unset} Your .env has {key}: rename it to {TOKEN} if that is the bot's token."
            )
    if not Path(".env").exists() and Path(".env.txt").exists():
        return SettingsError(f"{unset} This folder has .env.txt: rename it to .env.")
    return NoTokenError(f"{unset} {_WHERE_TO_GET_ONE}")


def parse_token(text: str, name: str = "That", advice: str = "") -> str:
    token = re.sub(r"^bot\s+", "", _unquoted(text.removeprefix(f"{TOKEN}=")), flags=re.IGNORECASE)
    if not token:
        problem = "is empty"
    elif not re.fullmatch(r"[\w.\-]+", token, flags=re.ASCII):
        problem = "has a space or another character that no token has"
    elif token.isdecimal():
        problem = "is all digits, like an application id rather than a token"
    else:
        return token
    raise SettingsError(f"{name} {problem}. {advice}".rstrip())


def _address(key: str, text: str, pattern: str, kind: str) -> str:
    if text and not re.fullmatch(pattern, text):
        raise SettingsError(
            f"{key} must be {kind} that begins with https://, has no space and no password, and "
            "is at most 512 characters long."
        )
    return text


def _database(chosen: str, hosts: str) -> Location:
    if chosen:
        return _location(_DATABASE, chosen)
    if not hosts:
        return DEFAULT_DATABASE
    if not is_postgres_url(hosts):
        raise SettingsError(
            f"{_HOSTS_DATABASE} is set, but does not begin with postgresql://. Correct it, or if "
            f"it is another program's, set {_DATABASE}={DEFAULT_DATABASE}."
        )
    if DEFAULT_DATABASE.exists():
        raise SettingsError(
            f"{_HOSTS_DATABASE} is set and this folder has {DEFAULT_DATABASE}, so either may be "
            f"the database. Set {_DATABASE} to the one to use, or move the file away."
        )
    return _location(_HOSTS_DATABASE, hosts)


def _location(key: str, text: str) -> Location:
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
