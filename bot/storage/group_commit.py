"""Lets writes that arrive while another is on its way share the next transaction.

There is one writer, and a commit waits for the disk. One at a time, that limits the moves a second
before the CPU does.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from bot.storage.errors import DatabaseAwayError, DatabaseBusyError

T = TypeVar("T")

# Keeps a transaction far shorter than one that is taken for a lost connection.
_LARGEST_GROUP = 100


class GroupCommit(Generic[T]):
    """`write` commits all that it is given, or none of it."""

    def __init__(self, write: Callable[[Sequence[T]], Awaitable[None]]) -> None:
        self._write = write
        self._waiting: list[tuple[T, asyncio.Future[None]]] = []
        self._writing: asyncio.Task[None] | None = None

    async def commit(self, item: T) -> None:
        """Returns once it is committed. It never fails for what is wrong with another item."""
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, done))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_waiting())
        await done

    async def _write_waiting(self) -> None:
        while group := self._waiting[:_LARGEST_GROUP]:
            del self._waiting[:_LARGEST_GROUP]
            await self._settle(group)

    async def _settle(self, group: list[tuple[T, asyncio.Future[None]]]) -> None:
        failure = None
        try:
            if wanted := [item for item, done in group if not done.cancelled()]:
                await self._write(wanted)
        except Exception as error:
            # These befall every item alike, and after a lost connection the group may be stored.
            if len(group) > 1 and not isinstance(error, DatabaseAwayError | DatabaseBusyError):
                for each in group:
                    await self._settle([each])
                return
            failure = error
        for _, done in group:
            if done.cancelled():
                continue
            if failure:
                done.set_exception(failure)
            else:
                done.set_result(None)
