"""A PostgreSQL database: connecting to it, and waiting for a claim on it."""

import asyncio
import logging
import os
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import asyncpg
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import REGCLASS
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.cluster.postgres_wire import Wire
from bot.cluster.shards import ShardRange
from bot.storage import migrations
from bot.storage.backends import postgres_errors, postgres_poolers
from bot.storage.backends.location import PostgresUrl
from bot.storage.backends.postgres_claim import Claim
from bot.storage.backends.postgres_options import CONNECT_SECONDS, Options
from bot.storage.errors import (
    DatabaseAwayError,
    DatabaseBusyError,
    DatabaseRefusedError,
    StorageError,
)
from bot.storage.schema import metadata

_WAITING_SECONDS = 0.5
_RETRY_SECONDS = 0.1
# After an outage, the process that had the claim gets to it first.
_GIVE_WAY_SECONDS = 5.0
# Rewriting a table delays a start: by about a tenth of a second at this size.
_REWRITTEN_BYTES = 8_000_000
# Cutting a file short would need an exclusive lock too.
_WITHOUT_LOCKING = "INDEX_CLEANUP ON, TRUNCATE OFF"
_SETTINGS = {
    # With these, the server drops the lock of a machine that has vanished within about 25 seconds.
    "tcp_keepalives_idle": 10,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 3,
    "tcp_user_timeout": 25_000,
    # A move is shown only once it is safe, whatever the server's default.
    "synchronous_commit": "on",
    # A plan made for the average server can be ruinous for a large one.
    "plan_cache_mode": "force_custom_plan",
}

_OWN_TABLES = sa.text(
    """SELECT relname FROM pg_class JOIN pg_namespace AS space ON space.oid = relnamespace
       WHERE nspname = current_schema() AND relkind = 'r' AND NOT EXISTS (
           SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')"""
)
# A table's comment names its file, so the mark lapses with any rewrite, the owner's included.
_MARK = "'Deleted rows may linger in file ' || relfilenode"
_MARK_OF = sa.text(f"SELECT {_MARK} FROM pg_class WHERE oid = to_regclass(:name)")
_MARKED = sa.text(
    f"""{_OWN_TABLES} AND obj_description(pg_class.oid, 'pg_class') = {_MARK}
        AND pg_total_relation_size(pg_class.oid) < {_REWRITTEN_BYTES}"""
)
# Supabase grants each new table to the roles of its web API, whose key is public.
_OPEN_TO_THE_WEB = sa.text(
    """SELECT DISTINCT relname, rolname
       FROM pg_class, aclexplode(relacl) JOIN pg_roles ON pg_roles.oid = grantee
       WHERE rolname IN ('anon', 'authenticated') AND rolname != current_user
       AND pg_table_is_visible(pg_class.oid)
       AND (relname = ANY(:ours) OR relname LIKE 'bendomino%')"""
).bindparams(ours=list(metadata.tables))

_log = logging.getLogger(__name__)


class PostgresServer:
    def __init__(
        self,
        url: PostgresUrl,
        busy_seconds: float,
        revisions: Path,
        on_lost: Callable[[], None],
        shards: ShardRange | None,
    ) -> None:
        self._url = url
        self._options = Options(url, os.environ)
        self._busy_seconds = busy_seconds
        self._revisions = revisions
        self._on_lost = on_lost
        self._claim = Claim(shards)
        # So that many people at once take only one more connection.
        self._flushing = asyncio.Lock()
        self.wire = Wire(self._new_session, self._claim) if shards else None
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._dial,
            poolclass=sa.NullPool,
            hide_parameters=True,
        )

    async def checked_version(self) -> int:
        with self._refusals():
            await self._check_address()
            async with aclosing(await self.connect(writes=False)) as connection:
                return await self._version(connection)

    @asynccontextmanager
    async def claimed(self, *, wait: bool) -> AsyncIterator[AsyncConnection]:
        with self._refusals():
            await self._check_address()
            writer = await self._locked()
        if writer is None and not wait:
            raise DatabaseRefusedError(
                f"Another Bendomino process is already using {self._url}. Stop that one first."
            )
        if writer is None:
            shards = self._claim.shards
            what = f"shards {shards} of {self._url}" if shards else self._url
            _log.info("Another Bendomino process is using %s. Waiting for it to go.", what)
        while writer is None:
            try:
                with self.storage_errors():
                    writer = await self._locked(keep_trying=True)
            except (DatabaseAwayError, DatabaseBusyError):
                await self._await_server()
        async with aclosing(writer):
            with self._refusals():
                if await self._is_old(writer):
                    await writer.run_sync(migrations.upgrade, self._revisions)
                await _shut_out_the_web(writer)
                await self._claim.sign(writer)
                await self._start_writing(writer)
                if self._claim.shards is None:
                    await self._rewrite_marked(writer)
            yield writer

    async def connect(self, *, writes: bool) -> AsyncConnection:
        connection = await self._engine.connect()
        if not writes:
            return await connection.execution_options(isolation_level="AUTOCOMMIT")
        async with self._closed_on_failure(connection), self.watched(connection):
            while not await self._claim.try_again(connection):
                await self._claim.cut_off_frozen(connection)
                await connection.rollback()
                await asyncio.sleep(_RETRY_SECONDS)
            await self._start_writing(connection)
        return connection

    async def is_open(self, connection: AsyncConnection) -> bool:
        return not connection.invalidated and not (await _driver(connection)).is_closed()

    @asynccontextmanager
    async def watched(self, connection: AsyncConnection) -> AsyncIterator[None]:
        # A network that drops packets gives no error for a quarter of an hour.
        cut = (await _driver(connection)).terminate
        timer = asyncio.get_running_loop().call_later(self._busy_seconds + CONNECT_SECONDS, cut)
        try:
            yield
        finally:
            timer.cancel()

    async def begin(self, connection: AsyncConnection) -> None:
        """The driver begins by itself."""

    @contextmanager
    def storage_errors(self) -> Iterator[None]:
        try:
            yield
        except postgres_errors.KNOWN as error:
            if isinstance(getattr(error, "orig", None), sqlite3.Error):
                raise
            # The cause is left out, as PostgreSQL's details quote rows.
            raise postgres_errors.as_storage_error(error) from None

    async def flush_deleted(self, tables: Sequence[sa.Table]) -> None:
        # Only a rewrite leaves no bytes behind, but that would hold up play: see _rewrite_marked.
        async with self._flushing:
            with suppress(StorageError), self.storage_errors():
                async with aclosing(await self.connect(writes=False)) as connection:
                    for name in (table.name for table in tables):
                        mark = await connection.scalar(_MARK_OF, {"name": name})
                        await connection.exec_driver_sql(f"COMMENT ON TABLE {name} IS '{mark}'")
                    await _vacuum(connection, _WITHOUT_LOCKING, [table.name for table in tables])

    async def note_filled(self, connection: AsyncConnection, table: sa.Table) -> None:
        # With no statistics, a large leaderboard is joined row by row, and takes minutes.
        await connection.exec_driver_sql(f'ANALYZE "{table.name}"')

    async def last_id(self, connection: AsyncConnection, table: sa.Table) -> int:
        last = sa.func.pg_sequence_last_value(sa.cast(_sequence_of(table), REGCLASS))
        return await connection.scalar(sa.select(last)) or 0

    async def set_last_id(self, connection: AsyncConnection, table: sa.Table, last: int) -> None:
        if last:
            sequence = sa.cast(_sequence_of(table), REGCLASS)
            await connection.execute(sa.select(sa.func.setval(sequence, last)))

    async def _rewrite_marked(self, writer: AsyncConnection) -> None:
        """At a start with the whole database, when nobody is playing."""
        names = (await writer.scalars(_MARKED)).all()
        # A transaction that is open would keep old rows alive.
        await writer.commit()
        if names:
            with suppress(StorageError), self.storage_errors():
                async with aclosing(await self.connect(writes=False)) as connection:
                    await _vacuum(connection, "FULL", names)

    async def _check_address(self) -> None:
        faults = [*postgres_poolers.faults_of_address(self._url), *self._options.faults()]
        if not faults:
            dial = partial(self._log_in, statement_cache_size=0)
            with _failed_connections():
                faults = await postgres_poolers.faults_of_sessions(dial, CONNECT_SECONDS)
        if faults:
            raise DatabaseRefusedError(f"Cannot use the database {self._url}. {' '.join(faults)}")

    async def _dial(self) -> asyncpg.Connection:
        with _failed_connections():
            return await self._new_session()

    async def _log_in(self, **extra: int) -> asyncpg.Connection:
        name = {"application_name": self._claim.name}
        return await asyncpg.connect(**self._options.for_driver(), server_settings=name, **extra)

    async def _new_session(self) -> asyncpg.Connection:
        driver = await self._log_in()
        # Not among the server_settings, as connection poolers refuse those they do not know.
        settings = _SETTINGS | {"lock_timeout": max(1, round(1000 * self._busy_seconds))}
        await driver.execute("".join(f"SET {key} = {to};" for key, to in settings.items()))
        return driver

    async def _locked(self, *, keep_trying: bool = False) -> AsyncConnection | None:
        connection = await self._engine.connect()
        async with self._closed_on_failure(connection):
            while not await self._try_lock(connection):
                if not keep_trying:
                    await connection.close()
                    return None
                if await self._claim.cut_off_frozen(connection):
                    _log.warning("Cut off a process that had stopped answering")
                await connection.rollback()
                await asyncio.sleep(_WAITING_SECONDS)
        return connection

    async def _await_server(self) -> None:
        while True:
            await asyncio.sleep(_WAITING_SECONDS)
            with suppress(DatabaseAwayError):
                (await self._dial()).terminate()
                break
        await asyncio.sleep(_GIVE_WAY_SECONDS if self._claim.shards else 0)

    async def _try_lock(self, connection: AsyncConnection) -> bool:
        # A schema must not change under processes that are running.
        is_old = bool(self._claim.shards) and await self._is_old(connection)
        return await self._claim.try_lock(connection, alone=is_old)

    async def _is_old(self, connection: AsyncConnection) -> bool:
        return await self._version(connection) < migrations.newest(self._revisions)

    async def _version(self, connection: AsyncConnection) -> int:
        if await connection.scalar(sa.text("SHOW server_encoding")) not in ("UTF8", "SQL_ASCII"):
            raise DatabaseRefusedError(
                f"{self._url} cannot hold every name. Create it with the encoding UTF8."
            )
        tables = set(await connection.scalars(_OWN_TABLES))
        if not tables:
            return 0
        if migrations.VERSION_TABLE not in tables:
            raise DatabaseRefusedError(
                f"{self._url} is another program's database. It was not touched. Set "
                "BENDOMINO_DB to an empty database, or to a file."
            )
        stamp = sa.text(f"SELECT version_num FROM {migrations.VERSION_TABLE}")
        version = int((await connection.execute(stamp)).scalar_one())
        migrations.refuse_newer(self._url, version, migrations.newest(self._revisions))
        return version

    async def _start_writing(self, connection: AsyncConnection) -> None:
        await connection.exec_driver_sql(f"SET application_name = '{self._claim.writer_name}'")
        await connection.commit()
        (await _driver(connection)).add_termination_listener(lambda _: self._on_lost())

    @asynccontextmanager
    async def _closed_on_failure(self, connection: AsyncConnection) -> AsyncIterator[None]:
        try:
            yield
        except BaseException:
            await connection.invalidate()
            await connection.close()
            raise

    @contextmanager
    def _refusals(self) -> Iterator[None]:
        try:
            with self.storage_errors():
                yield
        except StorageError as error:
            raise DatabaseRefusedError(f"Cannot use the database {self._url}: {error}.") from None


@contextmanager
def _failed_connections() -> Iterator[None]:
    try:
        yield
    except (*postgres_errors.KNOWN, ValueError) as error:
        raise DatabaseAwayError(postgres_errors.why_no_connection(error)) from None


async def _shut_out_the_web(connection: AsyncConnection) -> None:
    for table, role in await connection.execute(_OPEN_TO_THE_WEB):
        await connection.exec_driver_sql(f'REVOKE ALL ON "{table}" FROM {role}')


async def _vacuum(connection: AsyncConnection, how: str, names: Sequence[str]) -> None:
    # The statistics quote common values, such as names.
    tables = ", ".join(f'"{name}"' for name in names)
    await connection.exec_driver_sql(f"VACUUM ({how}, ANALYZE, SKIP_LOCKED) {tables}")


def _sequence_of(table: sa.Table) -> sa.Function[Any]:
    (key,) = table.primary_key
    return sa.func.pg_get_serial_sequence(table.name, key.name)


async def _driver(connection: AsyncConnection) -> asyncpg.Connection:
    return (await connection.get_raw_connection()).driver_connection
