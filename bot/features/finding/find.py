"""`/bendomino find`: an opponent who is waiting, or else an open lobby, or else a wait."""

from contextlib import suppress
from dataclasses import dataclass

from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.new_tables import NewTables
from bot.computer.levels import Level
from bot.engine.rules import MAX_PLAYERS, Rules
from bot.features.finding import cards
from bot.features.finding.queries import FindQueries, Wait
from bot.features.finding.roles import PingRoles
from bot.features.finding.waiting_room import CARD, PING, WaitingRoom
from bot.runtime.locks import Locks
from bot.storage.matches import MatchStore
from bot.storage.models import Pace, TableInfo
from bot.storage.servers import ServerStore
from bot.tables import lobby
from bot.tables.admission import Admission, MatchSpec, Placing
from bot.tables.clock import Clock
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.wording.terms import PACES

# Just within the life of the token with which the card is told that nobody came.
_WAIT_SECONDS = 14 * 60
_SLOW_WAIT_SECONDS = 86_400
_LOBBIES_SHOWN = 5


@dataclass
class Finding:
    admission: Admission
    clock: Clock
    matches: MatchStore
    new_tables: NewTables
    queries: FindQueries
    registry: Registry
    roles: PingRoles
    room: WaitingRoom
    servers: ServerStore
    sights: Sights
    sync: MessageSync

    def __post_init__(self) -> None:
        # Or two who ask at once would both wait.
        self._pairing = Locks[int]()

    @Command(
        "find",
        "Find an opponent in this server",
        pace=Field("How long a turn may take (any unless you choose)", PACES),
    )
    async def find(self, request: Request, pace: Pace | None = None) -> None:
        await self._find(request, pace, shows_lobbies=True)

    @cards.WAIT.handler
    async def wait(self, request: Request, pace: cards.WantedPace) -> None:
        await self._find(request, None if pace == "any" else pace, shows_lobbies=False)

    @cards.STOP_WAITING.handler
    async def stop_waiting(self, request: Request) -> None:
        await request.reply.acknowledge()
        async with self._pairing.of(request.venue.scope_id):
            await self.room.end_waits_of(request.user_id, request.venue.scope_id)
        await request.reply.update(cards.stopped_card(request.tr))

    @cards.PING_ROLE.handler
    async def ping(self, request: Request) -> None:
        wait, posted = await self.roles.ping(request)
        self.room.follow(wait, PING, posted)

    @cards.MEANWHILE.handler
    async def play_meanwhile(self, request: Request) -> None:
        """In the hand alone, as practice: it has no clock, so it can be left when someone comes."""
        server = await self.servers.settings(request.venue.scope_id)
        seats = request.person, lobby.computer(Level.MEDIUM)
        spec = MatchSpec(request.venue, seats, Rules(server.target), server.pace)
        async with self._pairing.of(request.venue.scope_id):
            running = await self._practice_here(request)
            table = running or await self.admission.start_match(
                spec._replace(placing=Placing.HANDS)
            )
        if running:
            await self.sync.answer_with_hand(request, table)
        else:
            await self.new_tables.present(request, table)

    async def _find(self, request: Request, pace: Pace | None, *, shows_lobbies: bool) -> None:
        tr, (guild_id, channel_id, *_) = request.tr, request.venue
        await self._require_free(request)
        lobbies = await self._lobbies(request, pace) if shows_lobbies else []
        async with self._pairing.of(request.venue.scope_id):
            if await self.queries.plays_live(request.user_id):
                raise DeclinedError(
                    "You are in a live match: finish it first. `/bendomino hand` shows it."
                )
            table = await self._paired(request, pace)
            if not (table or lobbies):
                until = self.clock.now() + (
                    _SLOW_WAIT_SECONDS if pace is Pace.SLOW else _WAIT_SECONDS
                )
                wait = Wait(0, guild_id, channel_id, request.user_id, request.name, pace, until)
                wait = await self.queries.add(wait, self.clock.now())
        if table:
            await self.new_tables.present(request, table)
        elif lobbies:
            await request.reply.send(cards.lobbies_card(tr, lobbies, pace))
        else:
            await self._show_wait(request, wait)

    async def _show_wait(self, request: Request, wait: Wait) -> None:
        """In place of the private card that was tapped, and of any earlier one."""
        posted = None
        try:
            posted = await request.reply.acknowledge() if request.reply.is_tap else None
            if not (posted and posted.is_ephemeral):
                posted, role_id = None, await self.roles.on_offer(wait.guild_id)
                posted = await request.reply.send(cards.waiting_card(request.tr, wait, role_id))
        finally:
            self.room.follow(wait, CARD, posted)

    async def _require_free(self, request: Request) -> None:
        if not request.venue.in_server:
            raise DeclinedError(
                "I look for opponents only in a server that has added me: here, use `/bendomino challenge` or `/bendomino solo`."
            )
        await self.new_tables.require_welcome(request, request.venue)
        await self.admission.require_room(request.venue.scope_id, request.user_id)

    async def _paired(self, request: Request, pace: Pace | None) -> Table | None:
        guild_id, user_id = request.venue.scope_id, request.user_id
        server = await self.servers.settings(guild_id)
        waiting = await self.queries.waiting(guild_id, self.clock.now())
        others = [w for w in waiting if w.user_id != user_id and _suits(w.pace, pace)]
        seen = await self.sights.of(request).among(wait.channel_id for wait in others)
        others = [wait for wait in others if wait.channel_id in seen]
        strength = await self.queries.strengths(
            guild_id, server.season, [user_id, *(wait.user_id for wait in others)]
        )
        for wait in sorted(others, key=lambda w: abs(strength[w.user_id] - strength[user_id])):
            # The waiter's channel, which is where they are told if their DMs are closed.
            spec = MatchSpec(
                wait.venue,
                (wait.person, request.person),
                Rules(server.target),
                pace or wait.pace or server.pace,
                source=wait.source,
                placing=Placing.HANDS,
            )
            # Someone who has since reached a limit is passed over.
            with suppress(RefusedError):
                return await self.admission.start_match(spec)
        return None

    async def _lobbies(self, request: Request, pace: Pace | None) -> list[TableInfo]:
        found: list[TableInfo] = []
        sight = self.sights.of(request)
        for match_id in await self.queries.lobbies(request.venue.scope_id, request.user_id):
            with suppress(RefusedError):
                info = (await self.registry.get(match_id)).info
                is_wanted = len(info.seats) < MAX_PLAYERS and _suits(info.pace, pace)
                if is_wanted and await sight.has(info.venue.channel_id):
                    found.append(info)
            if len(found) == _LOBBIES_SHOWN:
                break
        return found

    async def _practice_here(self, request: Request) -> Table | None:
        for match_id in await self.matches.open_for(request.user_id, even_if_away=False):
            with suppress(RefusedError):
                table = await self.registry.get(match_id)
                if table.info.is_practice and table.info.venue == request.venue:
                    return table
        return None


def _suits(one: Pace | None, other: Pace | None) -> bool:
    return one is None or other is None or one is other
