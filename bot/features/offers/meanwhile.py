"""Playing the computer while waiting for a person."""

from contextlib import suppress
from dataclasses import dataclass

from bot.chat.incoming.request import Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.new_tables import NewTables
from bot.computer.levels import Level
from bot.engine.rules import Rules
from bot.features.offers.cards import MEANWHILE
from bot.runtime.locks import Locks
from bot.storage.matches import MatchStore
from bot.storage.servers import ServerStore
from bot.tables import lobby
from bot.tables.admission import Admission, MatchSpec, Placing
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table


@dataclass
class Meanwhile:
    admission: Admission
    matches: MatchStore
    new_tables: NewTables
    registry: Registry
    servers: ServerStore
    sync: MessageSync

    def __post_init__(self) -> None:
        self._starting = Locks[int]()

    @MEANWHILE.handler
    async def play(self, request: Request) -> None:
        """In the hand alone, as practice: it has no clock, so it can be left when someone comes."""
        server = await self.servers.settings(request.venue.scope_id)
        seats = request.person, lobby.computer(Level.MEDIUM)
        placing = Placing.TABLE if request.venue.delivery.table_is_hand else Placing.HANDS
        spec = MatchSpec(request.venue, seats, Rules(server.target), server.pace, placing=placing)
        async with self._starting.of(request.user_id):
            running = await self._practice_here(request)
            table = running or await self.admission.start_match(spec)
        if running:
            await self.sync.answer_with_hand(request, table)
        else:
            await self.new_tables.present(request, table)

    async def _practice_here(self, request: Request) -> Table | None:
        for match_id in await self.matches.open_for(request.user_id, even_if_away=False):
            with suppress(RefusedError):
                table = await self.registry.get(match_id)
                if table.info.is_practice and table.info.venue == request.venue:
                    return table
        return None
