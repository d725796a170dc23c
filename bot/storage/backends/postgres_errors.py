"""PostgreSQL's failures, in the bot's terms and in words that never hold a password or a row."""

import socket
import ssl

import asyncpg
from sqlalchemy.exc import DBAPIError

from bot.storage.errors import (
    ConflictError,
    DatabaseAwayError,
    DatabaseBusyError,
    DiskFullError,
    StorageError,
)

KNOWN = (
    DBAPIError,
    OSError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)

# By the start of the SQLSTATE code. 25006 is a server that has become a read-only standby.
_BY_CODE = {
    "08": DatabaseAwayError,
    "23": ConflictError,
    "25006": DatabaseAwayError,
    "40": DatabaseBusyError,
    "53100": DiskFullError,
    "55P03": DatabaseBusyError,
    "57P": DatabaseAwayError,
}
_NO_CONNECTION = {
    asyncpg.InvalidPasswordError: "the user or the password is wrong",
    asyncpg.InvalidCatalogNameError: "the server has no database of that name",
    socket.gaierror: "no host of that name was found",
    ConnectionRefusedError: "nothing answers at that host and port",
    FileNotFoundError: "a certificate or socket that the URL names does not exist",
    TimeoutError: "the server did not answer in time",
    ssl.SSLCertVerificationError: "the server's certificate fails the check that sslmode asks for",
}


def as_storage_error(error: Exception) -> StorageError:
    if not isinstance(error, DBAPIError) or error.connection_invalidated:
        return DatabaseAwayError("the connection was lost")
    code = getattr(error.orig, "sqlstate", None) or ""
    kind = next((kind for start, kind in _BY_CODE.items() if code.startswith(start)), StorageError)
    # Class 22 quotes the value that it refuses.
    return kind("a value does not fit its column" if code[:2] == "22" else _gist(error.orig))


def why_no_connection(error: Exception) -> str:
    for kind, reason in _NO_CONNECTION.items():
        if isinstance(error, kind):
            return reason
    if "rejected SSL upgrade" in str(error):
        return "the server has no TLS, which sslmode asks for"
    if "root certificate file" in str(error):
        return "sslmode needs sslrootcert=FILE, or sslrootcert=system for a public authority"
    return _gist(error)


def _gist(error: BaseException | None) -> str:
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
