"""Opening a table: `start`, `solo` and Rematch."""

from contextlib import suppress
from dataclasses import dataclass

from bot.computer.levels import Level
from bot.engine.rules import Rules
from bot.storage.models import Pace, Seat, Stakes, Status
from bot.storage.servers import ServerStore
from bot.tables import lobby
from bot.tables.admission import Admission, MatchSpec
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.ui import permissions
from bot.ui.channels import AllowedChannels
from bot.ui.commands import Command, Field
from bot.ui.request import DeclinedError, Request
from bot.ui.shared_buttons import REMATCH
from bot.ui.sync import troubles
from bot.ui.sync.message_sync import MessageSync
from bot.ui.table_access import TableAccess
from bot.ui.terms import PACE, TARGET, Target
from bot.ui.text import LEVELS, channel_mention, plain

_LEVEL = Field(
    "How strong the computer is (medium unless you choose). Only expert holds tiles back",
    {level: names.word for level, names in LEVELS.items()},
)


@dataclass
class Opening:
    admission: Admission
    channels: AllowedChannels
    registry: Registry
    servers: ServerStore
    sync: MessageSync
    tables: TableAccess

    @Command("start", "Open a table for 2 to 4 players in this channel", target=TARGET, pace=PACE)
    async def start(
        self, request: Request, target: Target | None = None, pace: Pace | None = None
    ) -> None:
        if request.venue.is_private:
            raise DeclinedError(
                "Nobody else can join in a DM: use `/bendomino solo` here, or `/bendomino start` in a server."
            )
        await self._open(request, await self._spec(request, target, pace), deal=False)

    @Command("solo", "Play the computer, right now", level=_LEVEL, target=TARGET, pace=PACE)
    async def solo(
        self,
        request: Request,
        level: Level = Level.MEDIUM,
        target: Target | None = None,
        pace: Pace | None = None,
    ) -> None:
        spec = await self._spec(request, target, pace, lobby.computer(level))
        await self._open(request, spec, deal=True)

    @REMATCH.handler
    async def rematch(self, request: Request, match_id: int) -> None:
        """The same terms and computers. Other people join for themselves, by Join or Rematch."""
        old = await self.tables.get(request, match_id)
        old.require_seat(request.user_id)
        info = old.info
        open_id = self.registry.open_at(request.venue.channel_id)
        if (
            open_id
            and not info.is_solo
            and (await self.registry.get(open_id)).info.status is Status.LOBBY
        ):
            await self.tables.tapped(request, open_id)
            await self.admission.join(open_id, request.person)
            return
        if request.venue.is_private and not info.is_solo:
            raise DeclinedError("Nobody else can join in a DM: tap **Rematch** at the table.")
        stakes = Stakes.CASUAL if info.stakes is Stakes.CASUAL else Stakes.RATED
        spec = MatchSpec(
            request.venue, (request.person, *info.computers), info.rules, info.pace, stakes
        )
        await self._open(request, spec, deal=info.is_solo)

    async def _spec(
        self, request: Request, target: int | None, pace: Pace | None, *computers: Seat
    ) -> MatchSpec:
        server, seats = (
            await self.servers.settings(request.venue.scope_id),
            (request.person, *computers),
        )
        return MatchSpec(request.venue, seats, Rules(target or server.target), pace or server.pace)

    async def _open(self, request: Request, spec: MatchSpec, *, deal: bool) -> None:
        venue = request.venue
        server = await self.servers.settings(venue.scope_id)
        opens_thread = server.own_thread and request.can_hold_threads
        if venue.in_server:
            elsewhere = await self.channels.instead_of_here(request)
            _require_welcome(request, elsewhere, opens_thread=opens_thread)
        if opens_thread:
            await self.admission.require_room(venue.scope_id, request.user_id)
            name = request.shared_tr("Bendomino with {name}", name=request.name)
            spec = spec._replace(
                venue=venue._replace(channel_id=await request.reply.open_thread(name))
            )
        table = await (self.admission.start_match if deal else self.admission.open_lobby)(spec)
        request.match_id = table.info.id
        try:
            await self.sync.heard_from(request, table.info.id)
            with suppress(*troubles.DISCORD_ERRORS):
                await self._present(request, table)
        finally:
            # Whatever became of the answer, the table is saved and its messages must follow.
            self.registry.announce(await self.registry.get(table.info.id))

    async def _present(self, request: Request, table: Table) -> None:
        tr, venue = request.shared_tr, table.info.venue
        if venue != request.venue:
            text = tr(
                "{name} opened a Bendomino table in {thread}. Go there to join.",
                name=plain(tr, request.name),
                thread=channel_mention(venue.channel_id),
            )
            await request.reply.send((text,), public=True)
            return
        await self.sync.answer_with_table(request, table)
        if table.match and not venue.is_private:
            await self.sync.answer_with_hand(request, table)


def _require_welcome(request: Request, elsewhere: list[int], *, opens_thread: bool) -> None:
    if elsewhere:
        raise DeclinedError(
            "This server keeps matches to certain channels: start yours in {channels}.",
            channels=request.tr.listed(map(channel_mention, elsewhere)),
        )
    needed = permissions.IN_THREAD if request.parent_id else permissions.IN_CHANNEL
    permissions.require(request, permissions.FOR_OWN_THREAD if opens_thread else needed)
