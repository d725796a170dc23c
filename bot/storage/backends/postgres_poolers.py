"""Telling a pooler in transaction mode, which lends each transaction any session that is free.

The claim's locks and the other processes' messages belong to a session, so they would stay behind
with whoever borrows it next.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import asyncpg

from bot.storage.backends.location import PostgresUrl
from bot.storage.errors import DatabaseAwayError

_CAUSE = "That is a pooler in transaction mode, which cannot keep a second bot out."
_USE_ANOTHER = (
    "Use the database's direct address, or a pooler in session mode. For PgBouncer, that is the "
    "host and port under [databases] in pgbouncer.ini, or pool_mode = session."
)
_NEVER_RESET = (
    "That pooler hands a session on as it was left, with the bot's lock. Use the database's direct "
    "address, or set server_reset_query = DISCARD ALL."
)
_NONE_FREE = "it gave no session in time. If it is a pooler, the bot needs a pool_size of 5"
# Whichever order a pool lends in, the same one twice running or the two in turn will show it.
_ASKERS = (0, 0, 1, 1, 0, 1) * 2
_SESSION = "SELECT pg_backend_pid()"
_MARK = "SELECT set_config('bendomino.mark', '{}', false)"
_READ_MARK = "SELECT current_setting('bendomino.mark', true)"


def faults_of_address(url: PostgresUrl) -> Iterator[str]:
    """Where a host's address tells, and so does the one to use."""
    place = urlsplit(url.shown)
    host = place.hostname or ""
    if host.endswith(".neon.tech") and "-pooler." in host:
        yield f"{_CAUSE} Use Neon's direct host, {host.replace('-pooler.', '.')}."
    if host.endswith((".supabase.com", ".supabase.co")) and place.port == 6543:
        yield f"{_CAUSE} Use Supabase's port 5432 in place of 6543: {host}:5432."


async def faults_of_sessions(
    dial: Callable[[], Awaitable[asyncpg.Connection]], seconds: float
) -> list[str]:
    """Whether connections keep their sessions, and end them. It leaves nothing set or locked."""
    async with AsyncExitStack() as opened:

        async def connect() -> asyncpg.Connection:
            opened.callback((connection := await dial()).terminate)
            return connection

        async def ask(connection: asyncpg.Connection, query: str) -> object:
            try:
                return await connection.fetchval(query, timeout=seconds)
            except TimeoutError:
                raise DatabaseAwayError(_NONE_FREE) from None

        first = await connect()
        # A pooler or proxy makes up the number that it gives at login.
        if await ask(first, _SESSION) == first.get_server_pid():
            return []
        pair = first, await connect()
        seen = {(at, await ask(pair[at], _SESSION)) for at in _ASKERS}
        if not len(seen) == len({session for _, session in seen}) == 2:
            return [_CAUSE, _USE_ANOTHER]
        await ask(first, _MARK.format("left"))
        await first.close(timeout=seconds)
        if await ask(heir := await connect(), _READ_MARK) == "left":
            await ask(heir, _MARK.format(""))
            return [_NEVER_RESET]
    return []
