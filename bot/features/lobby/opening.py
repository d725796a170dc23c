"""Opening a table: `start` and `solo`."""

from dataclasses import dataclass

from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.new_tables import NewTables
from bot.computer.levels import Level
from bot.storage.models import Pace, Seat
from bot.storage.servers import ServerStore
from bot.tables import lobby
from bot.tables.admission import MatchSpec
from bot.tables.lengths import usual_terms
from bot.wording.shared_buttons import SOLO
from bot.wording.terms import PACE, TARGET, Target
from bot.wording.text import LEVELS

_LEVEL = Field(
    "How strong the computer is (medium unless you choose). Only expert holds tiles back",
    {level: names.word for level, names in LEVELS.items()},
)


@dataclass
class Opening:
    new_tables: NewTables
    servers: ServerStore

    @Command("start", "Open a table for 2 to 4 players in this channel", target=TARGET, pace=PACE)
    async def start(
        self, request: Request, target: Target | None = None, pace: Pace | None = None
    ) -> None:
        if not request.venue.delivery.has_company:
            raise DeclinedError(
                "Nobody else can join in my DMs: use `/bendomino solo` here, or `/bendomino start` in a server or a chat with friends."
            )
        await self.new_tables.open(request, await self._spec(request, target, pace), deal=False)

    @SOLO.handler
    @Command("solo", "Play the computer, right now", level=_LEVEL, target=TARGET, pace=PACE)
    async def solo(
        self,
        request: Request,
        level: Level = Level.MEDIUM,
        target: Target | None = None,
        pace: Pace | None = None,
    ) -> None:
        spec = await self._spec(request, target, pace, lobby.computer(level))
        await self.new_tables.open(request, spec, deal=True)

    async def _spec(
        self, request: Request, target: int | None, pace: Pace | None, *computers: Seat
    ) -> MatchSpec:
        server = await self.servers.settings(request.venue.scope_id)
        seats = request.person, *computers
        return MatchSpec(request.venue, seats, *usual_terms(server, target, pace))
