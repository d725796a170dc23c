"""What differs between SQLite and PostgreSQL. No query needs to know any of it."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from typing import TYPE_CHECKING, Protocol

from sqlalchemy import Table
from sqlalchemy.ext.asyncio import AsyncConnection

if TYPE_CHECKING:
    from bot.cluster.postgres_wire import Wire


class Backend(Protocol):
    @property
    def wire(self) -> "Wire | None":
        """The way to the other processes, if there are any."""

    async def checked_version(self) -> int:
        """The schema's number, 0 if it is new. Only reads. Raises DatabaseRefusedError."""

    def claimed(self, *, wait: bool) -> AbstractAsyncContextManager[AsyncConnection]:
        """Keep other processes out, upgrade the schema, and give the first connection to write on.

        With `wait`, PostgreSQL waits for a holder to go. Raises DatabaseRefusedError.
        """

    async def connect(self, *, writes: bool) -> AsyncConnection:
        """A connection for single reads, or one to write on in place of a lost one."""

    async def is_open(self, connection: AsyncConnection) -> bool: ...

    def watched(self, connection: AsyncConnection) -> AbstractAsyncContextManager[None]:
        """Cut the connection if the work inside hangs."""

    async def begin(self, connection: AsyncConnection) -> None:
        """Called first in each transaction that writes."""

    def storage_errors(self) -> AbstractContextManager[None]:
        """Turn the driver's errors into StorageError."""

    async def flush_deleted(self, tables: Sequence[Table]) -> None:
        """Rid the disk of the copies that it keeps of deleted rows, as far as can be done now."""

    async def note_filled(self, connection: AsyncConnection, table: Table) -> None:
        """Called after a table was filled in bulk."""

    async def last_id(self, connection: AsyncConnection, table: Table) -> int:
        """The highest id that the table ever gave out, though its row may be gone."""

    async def set_last_id(self, connection: AsyncConnection, table: Table, last: int) -> None: ...
