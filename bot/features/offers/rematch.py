"""Rematch: the same people in the same seats, on the same terms."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import MatchId
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.new_tables import NewTables
from bot.chat.matches.table_access import TableAccess
from bot.features.offers.answering import Answering
from bot.features.offers.offer import Answer, Offer, Party, rematch_source
from bot.features.offers.offering import Offering
from bot.storage.models import Seat, Stakes
from bot.tables.admission import MatchSpec
from bot.wording.shared_buttons import REMATCH


@dataclass
class Rematching:
    answering: Answering
    new_tables: NewTables
    offering: Offering
    tables: TableAccess

    @REMATCH.handler
    async def rematch(self, request: Request, match_id: MatchId) -> None:
        old = await self.tables.get(request, match_id)
        old.require_seat(request.user_id)
        info = old.info
        stakes = Stakes.CASUAL if info.stakes is Stakes.CASUAL else Stakes.RATED
        parties = tuple(_party(request, seat) for seat in info.seats)
        if info.is_solo:
            seats = tuple(party.seat for party in parties)
            spec = MatchSpec(request.venue, seats, info.rules, info.pace, stakes)
            await self.new_tables.open(request, spec, deal=True)
            return
        await request.reply.acknowledge()
        if await self.answering.show_match(request, rematch_source(match_id)):
            return
        if any(seat.is_forgotten for seat in info.seats):
            raise DeclinedError(
                "A player of that match has deleted their data: use `/bendomino start` for a new one."
            )
        # The bot may have been added to the channel's server since, or removed from it.
        is_here = info.venue.channel_id == request.venue.channel_id
        venue = request.venue if is_here else info.venue
        offer = Offer(venue, info.rules, info.pace, parties, stakes, rematch_of=match_id)
        await self.offering.make(request, offer)


def _party(request: Request, seat: Seat) -> Party:
    if seat.user_id == request.user_id:
        return Party(request.person, Answer.OFFERED)
    fresh = Seat(seat.user_id, level=seat.level)
    return Party(fresh, Answer.AWAITED if seat.is_person else Answer.YES)
