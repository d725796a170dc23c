"""One command or tap: who made it and where, and the one place where its errors are answered."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Protocol, cast

import discord

from bot.engine.errors import IllegalMoveError
from bot.storage.errors import DatabaseBusyError, DiskFullError, StorageError
from bot.storage.models import Seat, Venue
from bot.tables.refusals import RefusedError
from bot.tables.registry import Step
from bot.tables.table import Table
from bot.ui.delivery import troubles
from bot.ui.reply import Reply
from bot.ui.services import Services
from bot.ui.words import refusals

_ACKNOWLEDGE_SECONDS = 1.0
_STORAGE_WORDS = {DiskFullError: refusals.DISK_FULL, DatabaseBusyError: refusals.DATABASE_BUSY}

_log = logging.getLogger(__name__)


class DeclinedError(Exception):
    """Its message is told to the person, privately."""


class _HasServices(Protocol):
    @property
    def services(self) -> Services: ...


class Context:
    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        self.services = cast(_HasServices, interaction.client).services
        self.stores = self.services.stores
        self.reply = Reply(interaction, self.services.painter)
        self.user_id = interaction.user.id
        self.venue = Venue(
            scope_id=interaction.guild_id or self.user_id,
            channel_id=interaction.channel_id or 0,
            in_dm=interaction.guild_id is None,
        )
        self._match_id = self.services.registry.open_at(self.venue.channel_id)

    @property
    def person(self) -> Seat:
        return Seat(self.user_id, self.interaction.user.display_name)

    async def text_mode(self) -> bool:
        return (await self.stores.people.preferences(self.user_id)).text_mode

    async def table(self, match_id: int | str) -> Table:
        """A match that this person has business with: it is in this channel, or they sit at it."""
        table = await self.any_table(match_id)
        info = table.info
        if info.venue.channel_id != self.venue.channel_id:
            table.require_seat(self.user_id)
        return table

    async def any_table(self, match_id: int | str) -> Table:
        self._match_id = int(match_id)
        return await self.services.registry.get(self._match_id)

    async def table_here(self) -> Table:
        match_id = self.services.registry.open_at(self.venue.channel_id)
        if match_id is None:
            raise DeclinedError(refusals.NO_MATCH_HERE)
        return await self.table(match_id)

    async def tapped_table(self, match_id: int | str, *, is_hand: bool = False) -> Table:
        """Acknowledge a tap, and hand its token to the match's messages."""
        tap = await self.reply.acknowledge()
        table = await self.table(match_id)
        stage = await self.services.presenter.stage(table.info.id)
        stage.whispers[self.user_id] = self.reply.whisper
        if tap:
            stage.tapped(tap, table.require_seat(self.user_id) if is_hand else None)
        return table

    async def change(self, table: Table, step: Step) -> Table:
        return await self.services.registry.change(table.info.id, step)

    async def run(self, handler: Callable[["Context"], Awaitable[None]]) -> None:
        background = self.services.background
        background.track(cast(asyncio.Task[None], asyncio.current_task()))
        background.later(self, _ACKNOWLEDGE_SECONDS, self._acknowledge)
        try:
            if background.is_closing:
                raise DeclinedError(refusals.RESTARTING)
            await handler(self)
        except Exception as error:
            try:
                await self.reply.tell(self._explained(error))
            except troubles.DISCORD_ERRORS as second:
                _log.warning("Could not answer in match %s: %r", self._match_id, second)
        finally:
            background.cancel(self)

    async def _acknowledge(self) -> None:
        await self.reply.acknowledge()

    def _explained(self, error: Exception) -> str:
        if isinstance(error, DeclinedError):
            return str(error)
        if isinstance(error, RefusedError):
            return refusals.TABLE[error.reason]
        if isinstance(error, IllegalMoveError):
            return refusals.MOVE[error.fault]
        if isinstance(error, StorageError):
            _log.warning("The database failed in match %s: %s", self._match_id, error)
            return _STORAGE_WORDS.get(type(error), refusals.DATABASE_FAILED)
        if troubles.is_passing(error) or troubles.is_too_late(error):
            _log.warning("Discord failed in match %s: %r", self._match_id, error)
            return refusals.DISCORD_FAILED
        _log.error("Unexpected error in match %s", self._match_id, exc_info=error)
        return refusals.UNEXPECTED
