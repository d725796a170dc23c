"""Where a database is: a SQLite file, or a PostgreSQL URL whose password never shows."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from bot.runtime.redaction import BOT_TOKEN

_URL = re.compile(
    r"""postgres(?:ql)?://
    # Up to the last @ outside the options, as people paste passwords without escaping them.
    (?:(?P<user>[^:/?]*)(?::(?P<password>(?:(?![?&]\w+=).)*))?@)?
    (?P<place>[^@?\#]*)(?:\?(?P<options>.*))?""",
    re.VERBOSE | re.IGNORECASE,
)
_LIKE_A_URL = re.compile(r"://|^postgres(ql)?[:+]|:[^\\/].*@|\bpassword\s*=", re.IGNORECASE)
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_EXAMPLE = "postgresql://user:password@host:5432/name"
# What people type for a database that would otherwise become a new file of that name.
_SLIPS = (
    (BOT_TOKEN.pattern, "holds a bot's token"),
    (
        r"\$[{(A-Za-z_]|%[A-Za-z_]{3,}%|\{\{|`|^~|^[A-Z_]+_(URL|DB)$",
        "has a variable that was not expanded",
    ),
    (r"[A-Z_]{2}=|(?i:\b(host|server|dbname|database|user|pwd)\s*=)", "has another setting in it"),
    (r"\s#", "has a comment in it"),
    (r"^[\w.+\-]{2,}:", "looks like an address"),
    (r"[/\\]$", "names a folder"),
    (r"""^["'<]|["'>]$""", "has a stray quote or bracket"),
    (r"(?i)^(-|none|null|undefined|true|false|postgres(ql)?|sqlite3?)$", "is not a file's name"),
)


@dataclass(frozen=True)
class PostgresUrl:
    shown: str
    dsn: str = field(repr=False)
    password: str = field(repr=False)

    def __str__(self) -> str:
        return self.shown


Location = Path | PostgresUrl


def is_postgres_url(text: str) -> bool:
    return text.lower().startswith(("postgres://", "postgresql://"))


def parse_location(text: str) -> Location:
    """Raises ValueError with the rest of a sentence about the text, which it never quotes."""
    is_printable = all(letter >= " " for letter in text)
    if is_printable and is_postgres_url(text):
        url = _postgres_url(text)
        if re.search(rf"=|\$[{{(]|{BOT_TOKEN.pattern}", url.shown):
            raise ValueError("has another setting in it, or a variable that was not expanded")
        return url
    if not is_printable or text in ("", ":memory:") or _LIKE_A_URL.search(text):
        raise ValueError(
            f"must be the path of a file, such as bendomino.db, or a URL such as {_EXAMPLE}"
        )
    path = os.path.expanduser(text)  # noqa: PTH111 - Path.expanduser raises on "~name"
    for pattern, problem in _SLIPS:
        if re.search(pattern, path):
            raise ValueError(f"{problem}. Give a path such as club.db, or a URL such as {_EXAMPLE}")
    try:
        with suppress(FileNotFoundError):
            Path(path).stat()
    except OSError as error:
        raise ValueError(f"cannot be used as a path: {error.strerror}") from None
    except UnicodeError:
        raise ValueError("has a letter that this system's locale lacks") from None
    return Path(path)


def _postgres_url(text: str) -> PostgresUrl:
    malformed = ValueError(f"is not a well-formed URL such as {_EXAMPLE}")
    if not (parts := _URL.fullmatch(text)):
        raise malformed
    try:
        pairs = parse_qsl(parts["options"] or "", keep_blank_values=True, strict_parsing=True)
        options = dict(pairs)
        place = urlsplit(f"//{parts['place']}")
        if place.port == 0 or not (place.hostname or "host" in options):
            raise malformed
    except ValueError:
        raise malformed from None
    if options.get("sslmode", "prefer") not in _SSL_MODES:
        raise ValueError(f"has an sslmode that is none of {', '.join(_SSL_MODES)}")
    password = options.pop("password", None) or unquote(parts["password"] or "")
    user = f"{quote(unquote(parts['user']), safe='')}@" if parts["user"] else ""
    shown = f"postgresql://{user}{parts['place']}"
    return PostgresUrl(shown, f"{shown}?{urlencode(options)}", password)
