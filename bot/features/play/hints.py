"""Hint, in matches against the computer."""

from dataclasses import dataclass

from bot.computer.levels import Level
from bot.computer.thinker import Thinker
from bot.engine.views import seat_view
from bot.tables import turns
from bot.ui.buttons import button
from bot.ui.describe import move_label
from bot.ui.request import DeclinedError, Request
from bot.ui.table_access import TableAccess


@dataclass
class Hints:
    tables: TableAccess
    thinker: Thinker

    @button("hint")
    async def hint(self, request: Request, match_id: int, position: int) -> None:
        tr, table = request.tr, await self.tables.get(request, match_id)
        seat = turns.require_turn(table, request.user_id, position)
        if not table.info.is_solo:
            raise DeclinedError(
                "Hints are for matches against the computer: try one with `/bendomino solo`."
            )
        move = move_label(
            tr, await self.thinker.move(Level.HARD, seat_view(table.running_match(), seat))
        )
        await request.reply.tell(tr("The hard computer would choose **{move}**.", move=move))
