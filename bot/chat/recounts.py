"""Sees a recount through: with its progress for whoever asked, and alone after a failure."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from bot.chat.incoming.request import Request
from bot.chat.keeper import Keeper, Lasting, Stored, Thing
from bot.chat.outgoing import troubles
from bot.storage.corrections import Corrections
from bot.storage.models import GUEST, Venue

_FIRST_PROGRESS_SECONDS = 1.0
_PROGRESS_SECONDS = 3.0


@dataclass
class Recounts(Lasting):
    name = "recount"

    corrections: Corrections
    keeper: Keeper

    async def stored(self) -> Iterable[Stored]:
        return [Stored(scope_id, _nowhere(scope_id)) for scope_id in await self.corrections.owed()]

    async def step(self, thing: Thing) -> None:
        await self.corrections.recount(thing.id)

    async def follow(self, request: Request, scope_id: int) -> None:
        """Returns once the totals are right."""
        showing = asyncio.create_task(self._show(request, scope_id, is_over := asyncio.Event()))
        try:
            await self.corrections.recount(scope_id)
        except Exception:
            self.keeper.thing(Recounts, scope_id, _nowhere(scope_id)).wake()
            raise
        finally:
            # An edit that is on its way must not arrive after the answer.
            is_over.set()
            await showing

    async def _show(self, request: Request, scope_id: int, is_over: asyncio.Event) -> None:
        seconds = _FIRST_PROGRESS_SECONDS
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(is_over.wait(), seconds)
            if is_over.is_set():
                return
            text = request.tr(
                "Saved. Working out the boards and ratings again: {percent}%. You need not wait.",
                percent=int(100 * self.corrections.progress(scope_id)),
            )
            with suppress(*troubles.DISCORD_ERRORS):
                await request.reply.update((text,))
            seconds = _PROGRESS_SECONDS


def _nowhere(scope_id: int) -> Venue:
    """A recount has no channel, and so must never post."""
    return Venue(scope_id, 0, GUEST)
