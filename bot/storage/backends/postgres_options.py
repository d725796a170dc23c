"""A URL's options and the PG* variables, as arguments for the driver.

asyncpg passes over the variables that it does not know. It sends such options to the server, after
the password, and a pooler may drop them. So each that concerns security is refused here.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from bot.storage.backends.location import PostgresUrl

CONNECT_SECONDS = 10.0

_VERIFY = "sslmode=verify-full&sslrootcert=system"
_CHECK_INSTEAD = (
    f"Remove it and any sslmode, and give the URL the options {_VERIFY}, which check the server's "
    "certificate instead. If that is not from a public authority, name its authority's file in "
    "place of system."
)
_LAX_MODES = (None, "allow", "prefer")
_LOOKS_LIKE_SECURITY = re.compile(r"ssl|tls|gss|krb|require|channel|scram|oauth", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"[?;]\w+=")


class _Lacking(NamedTuple):
    """A setting of libpq's that asyncpg lacks, and its values that ask for nothing."""

    variable: str
    harmless: tuple[str, ...] = ()
    advice: str = "Remove it."


_HONOURED = {
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "sslcrl": "PGSSLCRL",
    "sslcert": "PGSSLCERT",
    "sslkey": "PGSSLKEY",
    "sslpassword": "",
    "sslnegotiation": "PGSSLNEGOTIATION",
    "ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION",
    "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
    "krbsrvname": "PGKRBSRVNAME",
    "gsslib": "PGGSSLIB",
}
_LACKING = {
    "channel_binding": _Lacking("PGCHANNELBINDING", ("prefer", "disable"), _CHECK_INSTEAD),
    "gssencmode": _Lacking("PGGSSENCMODE", ("prefer", "disable"), _CHECK_INSTEAD),
    "require_auth": _Lacking("PGREQUIREAUTH", (), _CHECK_INSTEAD),
    "requirepeer": _Lacking("PGREQUIREPEER"),
    "requiressl": _Lacking("PGREQUIRESSL", ("0",), "Write sslmode=require in the URL instead."),
    "ssl": _Lacking("", (), "Write sslmode=require instead, or sslmode=disable for no TLS."),
    "sslcertmode": _Lacking("PGSSLCERTMODE", ("allow",)),
    "sslcompression": _Lacking("PGSSLCOMPRESSION", ("0",)),
    "sslcrldir": _Lacking("PGSSLCRLDIR", (), "Name one file with sslcrl instead."),
    "sslsni": _Lacking("PGSSLSNI", ("1",)),
    "gssdelegation": _Lacking("PGGSSDELEGATION", ("0",)),
    "hostaddr": _Lacking("PGHOSTADDR", (), "Name the server in the URL's host instead."),
    # Its file could hold any of the others.
    "service": _Lacking("PGSERVICE", (), "Write the service's settings in the URL instead."),
}
_VARIABLES = _HONOURED | {name: each.variable for name, each in _LACKING.items()}
# The system's authorities come as a ready-made TLS context, which takes no other setting.
_NOT_WITH_SYSTEM = ("sslcrl", "sslcert", "ssl_min_protocol_version", "ssl_max_protocol_version")


class Options:
    def __init__(self, url: PostgresUrl, environment: Mapping[str, str]) -> None:
        self._url = url
        self._in_url = dict(parse_qsl(url.dsn.partition("?")[2], keep_blank_values=True))
        inherited = {name: environment.get(key) for name, key in _VARIABLES.items() if key}
        self._all = {name: value for name, value in inherited.items() if value} | self._in_url
        self._trusts_system = self._all.get("sslrootcert") == "system"

    def for_driver(self) -> dict[str, Any]:
        """Only if there are no `faults`."""
        passed = {name: value for name, value in self._in_url.items() if name not in _LACKING}
        seconds = int(passed.pop("connect_timeout", 0))
        return {
            "dsn": f"{self._url.shown}?{urlencode(passed)}",
            "password": self._url.password or None,
            "timeout": seconds or CONNECT_SECONDS,
            "ssl": True if self._trusts_system else None,
        }

    def faults(self) -> Iterator[str]:
        """Sentences that say what to write instead. They quote no value, as one may be secret."""
        for name, value in self._all.items():
            if not value:
                yield f"{self._named(name)} has no value."
            elif name in self._in_url and _RUN_TOGETHER.search(value):
                yield f"{self._named(name)} runs into the next option. Put & between them."
            elif lacking := _LACKING.get(name):
                if value not in lacking.harmless:
                    yield f"The bot cannot honour {self._named(name)}. {lacking.advice}"
            elif name not in _HONOURED and _LOOKS_LIKE_SECURITY.search(name):
                yield f"{self._named(name)} is none of the settings {', '.join(_HONOURED)}."
            elif name == "connect_timeout" and not value.isdecimal():
                yield f"{self._named(name)} must be a number of seconds."
        yield from self._unchecked_certificates()

    def _unchecked_certificates(self) -> Iterator[str]:
        mode = self._all.get("sslmode")
        if self._trusts_system:
            if mode not in (None, "verify-full"):
                yield f"The system's authorities need the full check: write {_VERIFY}."
            for name in filter(self._all.get, _NOT_WITH_SYSTEM):
                yield f"{self._named(name)} needs sslrootcert to name a file, not system."
        elif "sslrootcert" in self._all:
            if mode in _LAX_MODES:
                yield f"{self._named('sslrootcert')} checks nothing without sslmode=verify-full."
        elif "sslcrl" in self._all and mode in (*_LAX_MODES, "require"):
            yield f"{self._named('sslcrl')} checks nothing without sslmode=verify-full."

    def _named(self, name: str) -> str:
        return f"{name} in the URL" if name in self._in_url else _VARIABLES[name]
