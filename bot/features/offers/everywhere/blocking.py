"""Never meeting an opponent again. They are not told, and no button holds their id."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import MatchId
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.table_access import TableAccess
from bot.chat.outgoing.cards import rows
from bot.features.offers.everywhere.matchmaker import Matchmaker
from bot.features.offers.everywhere.queries import StrangerStore
from bot.wording.shared_buttons import BLOCK
from bot.wording.text import seat_names


@dataclass
class Blocking:
    matchmaker: Matchmaker
    strangers: StrangerStore
    tables: TableAccess

    @BLOCK.handler
    async def block(self, request: Request, match_id: MatchId, on: bool) -> None:
        tr, table = request.tr, await self.tables.get(request, match_id)
        other, *_ = table.info.rivals_of(table.require_seat(request.user_id))
        if other.user_id is None or other.is_forgotten:
            raise DeclinedError("That player has deleted their data, so there is nobody to block.")
        await self.strangers.block(request.user_id, other.user_id, on=on)
        (name,) = seat_names(tr, [other])
        if on:
            text = tr("I will never pair you with **{name}** again. They are not told.", name=name)
            await request.reply.send((text, *rows([BLOCK.button(tr("Undo"), match_id, False)])))
        else:
            self.matchmaker.wake()
            await request.reply.update((tr("You may meet **{name}** again.", name=name),))
