"""A cursor that runs a statement in one trip to SQLite's thread.

aiosqlite's own takes a trip to open and another to close. Each trip waits for the event loop to
come round while every other write waits too, which on a busy bot limits the moves a second.
"""

from collections.abc import Iterable
from typing import Any, Self

import aiosqlite


class OneTripCursor:
    """What SQLAlchemy uses of aiosqlite's cursor."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._result: Any = None
        self._has_rows_left = False

    def __getattr__(self, name: str) -> object:
        return getattr(self._result, name, None)

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, statement: str, parameters: Iterable[object] = ()) -> None:
        await self.close()
        self._result = await self._connection.execute(statement, parameters)
        self._has_rows_left = bool(self._result.description)

    async def executemany(self, statement: str, rows: Iterable[Iterable[object]]) -> None:
        await self.close()
        self._result = await self._connection.executemany(statement, rows)

    async def fetchall(self) -> object:
        rows = await self._result.fetchall()
        self._has_rows_left = False
        return rows

    async def close(self) -> None:
        """Only a query that was not read to its end still holds a lock."""
        if self._has_rows_left:
            self._has_rows_left = False
            await self._result.close()
