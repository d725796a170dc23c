"""The finished match that a review is of."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.computer.coaching.coach import RatedMove
from bot.engine.match import Match
from bot.engine.views import SeatView, seat_view
from bot.storage.models import Cause, Status, TableInfo
from bot.tables.registry import Registry


class Subject(NamedTuple):
    """`seat` is the reader's, if they played. No person chose the `unchosen` moves."""

    info: TableInfo
    match: Match
    seat: int | None
    unchosen: frozenset[tuple[int, int]]

    def view_before(self, move: RatedMove) -> SeatView:
        return seat_view(self.match.positions(move.round)[move.number - 1], move.seat)


@dataclass
class Subjects:
    registry: Registry
    sights: Sights

    async def find(self, request: Request, match_id: int) -> Subject:
        request.match_id = match_id
        table = await self.registry.get(match_id)
        info, seat = table.info, table.info.seat_of(request.user_id)
        await self.sights.of(request).require(info)
        # A review shows every hand.
        if info.status is not Status.FINISHED or table.match is None:
            raise DeclinedError(
                "Only a finished match can be reviewed: try again when this one is."
            )
        places = [
            (round_number, number)
            for round_number, played in enumerate(table.match.rounds, 1)
            for number in range(len(played.history) + 1)
        ]
        causes = zip(places, table.log, strict=True)
        unchosen = frozenset(place for place, entry in causes if entry.cause is not Cause.CHOSEN)
        return Subject(info, table.match, seat, unchosen)
