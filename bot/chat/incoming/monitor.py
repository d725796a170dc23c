"""Tells /healthz and /metrics where to look."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import discord

from bot.chat.incoming.gateway_watch import GatewayWatch
from bot.chat.outgoing.sender import MessageSender
from bot.chat.outgoing.waiting_line import WaitingLine
from bot.runtime import health, metrics
from bot.runtime.background import Background
from bot.runtime.shared_work import SharedWork
from bot.runtime.strain import Strain
from bot.settings import SettingsError
from bot.storage.database import Database
from bot.storage.errors import DatabaseAwayError, StorageError
from bot.tables.registry import Registry

_DATABASE_SECONDS = 2.0

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Monitor:
    _background: Background
    _client: discord.Client
    _database: Database
    _gateway: GatewayWatch
    _line: WaitingLine
    _registry: Registry
    _sender: MessageSender
    _strain: Strain

    def __post_init__(self) -> None:
        self._checking: SharedWork[str | None] = SharedWork()

    @asynccontextmanager
    async def serving(self, address: tuple[str, int]) -> AsyncIterator[None]:
        metrics.TABLES.set_function(lambda: self._registry.open_count)
        metrics.QUEUES.labels("pictures").set_function(lambda: self._strain.pictures_waiting)
        metrics.QUEUES.labels("messages").set_function(lambda: len(self._line))
        metrics.QUEUES.labels("tasks").set_function(lambda: self._background.task_count)
        metrics.REQUEST_QUEUE.set_function(lambda: self._sender.backlog_seconds)
        checks = {"gateway": self._gateway_problem, "database": self._database_problem}
        async with AsyncExitStack() as resources:
            try:
                await resources.enter_async_context(health.serving(address, checks))
            except OSError as error:
                raise SettingsError(f"BENDOMINO_HTTP cannot be used: {error.strerror}.") from None
            _log.info("Serving /healthz and /metrics at %s, port %d", *address)
            yield

    async def _gateway_problem(self) -> str | None:
        if down := sorted(self._gateway.shards_down):
            return f"shard {', '.join(map(str, down))} is disconnected"
        return None if self._client.is_ready() else "not connected yet"

    async def _database_problem(self) -> str | None:
        try:
            # The check itself runs on: cancelling it would cost the connection.
            async with asyncio.timeout(_DATABASE_SECONDS):
                return await self._checking.run(None, self._check_database)
        except TimeoutError:
            return f"no answer within {_DATABASE_SECONDS:.0f} s"

    async def _check_database(self) -> str | None:
        try:
            await self._database.check()
        except DatabaseAwayError:
            return "out of reach"
        except StorageError as error:
            return str(error)
        return "the disk is full" if self._database.was_lately_full else None
