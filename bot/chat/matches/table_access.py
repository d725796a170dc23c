"""Finds the table that a request is about, if the person has business with it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVarTuple

from bot.chat.incoming.request import Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.outgoing.sender import Posted
from bot.runtime.background import Background
from bot.runtime.strain import Strain
from bot.runtime.tuning import Tuning
from bot.storage.errors import ElsewhereError
from bot.tables.registry import Registry
from bot.tables.table import Table

Ts = TypeVarTuple("Ts")

# On a full bot the hand is late as a rule, and a second request would make it later still.
_SECONDS_WHEN_FULL = 1.0


@dataclass
class TableAccess:
    background: Background
    registry: Registry
    strain: Strain
    sync: MessageSync
    tuning: Tuning

    async def get(self, request: Request, match_id: int) -> Table:
        """A match that is in this channel, or at which the person sits."""
        request.match_id = match_id
        table = await self.registry.get(match_id)
        if table.info.venue.channel_id != request.venue.channel_id:
            table.require_seat(request.user_id)
        elif not table.info.venue.delivery.may_post:
            # Rematch may have gone on to the process of a server that has added the bot since.
            with suppress(ElsewhereError):
                await self.sync.heard_from(request, match_id)
        return table

    async def tapped(self, request: Request, match_id: int, *, is_hand: bool = False) -> Table:
        """Acknowledge a tap, and hand its token to the match's messages."""
        return await self._hand_over(request, match_id, await request.reply.acknowledge(), is_hand)

    @asynccontextmanager
    async def move_tapped(self, request: Request, match_id: int) -> AsyncIterator[None]:
        """A crowded bot acknowledges a move in a DM with the new hand, in one request for two."""
        reply = request.reply
        if not (self.strain.is_crowded and request.venue.delivery.table_is_hand):
            await self.tapped(request, match_id, is_hand=True)
            yield
            return
        seconds = _SECONDS_WHEN_FULL if self.strain.is_full else self.tuning.answer_by_edit_seconds
        self.background.later(reply.acknowledge, seconds, reply.acknowledge)
        try:
            await asyncio.sleep(self.strain.to_next_beat())
            await self._hand_over(request, match_id, reply.acknowledge_by_edit(), True)
            yield
        except Exception:
            # Or the refusal would become the message that the token edits.
            await reply.acknowledge()
            raise

    async def _hand_over(
        self, request: Request, match_id: int, tap: Posted | None, is_hand: bool
    ) -> Table:
        table = await self.get(request, match_id)
        messages = await self.sync.heard_from(request, match_id)
        if tap:
            # Whatever its buttons say, a message that several people see is nobody's hand.
            is_hand = is_hand and (tap.is_ephemeral or request.venue.delivery.table_is_hand)
            messages.tapped(table, tap, table.require_seat(request.user_id) if is_hand else None)
        return table

    async def change_on_tap(
        self,
        request: Request,
        match_id: int,
        step: Callable[[Table, int, *Ts], Table],
        *values: *Ts,
    ) -> Table:
        """Apply a step that takes the table, the person and these values."""
        await self.tapped(request, match_id)
        return await self.registry.change(match_id, lambda t: step(t, request.user_id, *values))
