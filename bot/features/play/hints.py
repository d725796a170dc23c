"""Hint, in matches against the computer."""

import asyncio
from dataclasses import dataclass
from functools import partial

from bot.computer.levels import Level
from bot.computer.thinker import Thinker
from bot.engine.moves import Move
from bot.engine.views import SeatView, seat_view
from bot.runtime.shared_work import SharedWork
from bot.tables import turns
from bot.ui.buttons import button
from bot.ui.describe import move_label
from bot.ui.person_limit import PersonLimit
from bot.ui.request import DeclinedError, Request
from bot.ui.table_access import TableAccess

# The rest wait here, and not in the queue that the computers need for their own moves.
_THINKING_AT_ONCE = 2


@dataclass
class Hints:
    tables: TableAccess
    thinker: Thinker

    def __post_init__(self) -> None:
        self._limit = PersonLimit(20, per_seconds=60)
        self._hints: SharedWork[Move] = SharedWork()
        self._thinking = asyncio.Semaphore(_THINKING_AT_ONCE)

    @button("hint")
    async def hint(self, request: Request, match_id: int, position: int) -> None:
        tr, table = request.tr, await self.tables.get(request, match_id)
        seat = turns.require_turn(table, request.user_id, position)
        if not table.info.is_practice:
            raise DeclinedError(
                "Hints are for matches against the computer: try one with `/bendomino solo`."
            )
        self._limit.spend(request)
        await self.tables.registry.change(match_id, turns.take_hint)
        think = partial(self._think, seat_view(table.running_match(), seat))
        move = move_label(tr, await self._hints.run((match_id, position), think))
        await request.reply.tell(tr("The hard computer would choose **{move}**.", move=move))

    async def _think(self, view: SeatView) -> Move:
        async with self._thinking:
            return await self.thinker.move(Level.HARD, view)
