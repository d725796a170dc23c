"""Rematch: the same people in the same seats, on the same terms."""

from dataclasses import dataclass

from bot.features.challenges.offer import Answer, Offer, Party, rematch_source
from bot.features.challenges.offering import Offering
from bot.storage.lobbies import LobbyStore
from bot.storage.models import Seat, Stakes
from bot.tables.admission import MatchSpec
from bot.ui.new_tables import NewTables
from bot.ui.request import DeclinedError, Request
from bot.ui.shared_buttons import REMATCH
from bot.ui.sync.message_sync import MessageSync
from bot.ui.table_access import TableAccess


@dataclass
class Rematching:
    lobbies: LobbyStore
    new_tables: NewTables
    offering: Offering
    sync: MessageSync
    tables: TableAccess

    @REMATCH.handler
    async def rematch(self, request: Request, match_id: int) -> None:
        old = await self.tables.get(request, match_id)
        old.require_seat(request.user_id)
        info = old.info
        stakes = Stakes.CASUAL if info.stakes is Stakes.CASUAL else Stakes.RATED
        if info.is_solo:
            seats = (request.person, *(Seat(None, level=seat.level) for seat in info.computers))
            spec = MatchSpec(request.venue, seats, info.rules, info.pace, stakes)
            await self.new_tables.open(request, spec, deal=True)
            return
        await request.reply.acknowledge()
        if new_id := await self.lobbies.match_from(rematch_source(match_id)):
            new = await self.tables.get(request, new_id)
            if new.info.status.is_open:
                await self.sync.answer_with_hand(request, new)
                return
        if any(seat.is_forgotten for seat in info.seats):
            raise DeclinedError(
                "A player of that match has deleted their data: use `/bendomino start` for a new one."
            )
        parties = tuple(_party(request, seat) for seat in info.seats)
        offer = Offer(info.venue, info.rules, info.pace, parties, stakes, rematch_of=match_id)
        await self.offering.make(request, offer, last_played=info.since)


def _party(request: Request, seat: Seat) -> Party:
    if seat.user_id == request.user_id:
        return Party(request.person, Answer.OFFERED)
    fresh = Seat(seat.user_id, level=seat.level)
    return Party(fresh, Answer.AWAITED if seat.is_person else Answer.YES)
