"""Settings, from the environment or from a .env file in the working directory."""

import difflib
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bot.runtime.env_file import EnvFileError, read_env_file

__all__ = ["Settings", "SettingsError", "load_settings"]

_TOKEN = "DISCORD_TOKEN"
_DATABASE = "BENDOMINO_DB"
_DEFAULT_DATABASE = Path("bendomino.db")
_QUOTE_PAIRS = ('""', "''", "\u201c\u201d", "\u2018\u2019", "<>")

_WHERE_TO_GET_ONE = (
    "Open https://discord.com/developers/applications, choose your application, then Bot, then "
    f"Reset Token, and put {_TOKEN}=<the token> in a file named .env in this folder."
)


class SettingsError(Exception):
    """A setting is missing or wrong. The message names it, and never holds the token."""


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    database: Path = _DEFAULT_DATABASE


def load_settings(*, need_token: bool = True) -> Settings:
    """The environment wins over .env. Raises SettingsError."""
    try:
        from_file = read_env_file(Path(".env"))
    except EnvFileError as error:
        raise SettingsError(str(error)) from None
    _refuse_misspelt(from_file)

    def value(key: str) -> str:
        return _unquoted(os.environ.get(key, "")) or _unquoted(from_file.get(key, ""))

    database = _database(value(_DATABASE))
    if not need_token:
        return Settings("", database)
    if not value(_TOKEN):
        raise SettingsError(f"{_TOKEN} is not set. {_why_no_token(from_file)}")
    return Settings(_token(value(_TOKEN)), database)


def _unquoted(text: str) -> str:
    text = text.strip().strip("\u200b\ufeff")
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTE_PAIRS else text


def _refuse_misspelt(file_keys: Collection[str]) -> None:
    # Running on would quietly start a new, empty database. In the environment only a near miss
    # counts, as a host may add variables of its own, such as BENDOMINO_SERVICE_PORT.
    for key in (*file_keys, *os.environ):
        is_ours = key in file_keys and key.upper().startswith("BENDOMINO_")
        if key != _DATABASE and (is_ours or _likeness(key, _DATABASE) >= 0.8):
            source = ".env" if key in file_keys else "the environment"
            raise SettingsError(
                f"{key} in {source} is not a setting. The settings are {_DATABASE} and {_TOKEN}."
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


def _database(text: str) -> Path:
    if not text:
        return _DEFAULT_DATABASE
    if text == ":memory:" or "://" in text or any(letter < " " for letter in text):
        raise SettingsError(f"{_DATABASE} must be the path of a file, such as bendomino.db.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path.expanduser raises on "~name"
