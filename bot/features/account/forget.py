"""`/bendomino forget`: deleting a person's data."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.chat.events import BeingForgotten, Forgotten
from bot.chat.incoming.buttons import button
from bot.chat.incoming.commands import Command
from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.outgoing.notifier import Notifier
from bot.cluster.peers import ROLL_CALL, Peers
from bot.runtime.events import Events
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from bot.tables import presence
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.wording import refusals
from bot.wording.shared_buttons import question

_LEAVE, _FORGOTTEN = "leave everything", "forgotten"
# Deleting ten hands may have to queue behind other requests.
_LEAVING_SECONDS = 60.0
# It works the database hard, and is a fresh start on whatever is counted by person.
_LIMIT = Limit("forget", 3, per_seconds=86_400)


@dataclass
class Forgetting:
    events: Events
    notifier: Notifier
    limits: PersonLimits
    people: PeopleStore
    matches: MatchStore
    registry: Registry
    sync: MessageSync
    peers: Peers

    def __post_init__(self) -> None:
        self.peers.on(_LEAVE, self._leave_everything)
        self.peers.on(_FORGOTTEN, self._forgotten)

    @Command("forget", "Delete your data")
    async def ask(self, request: Request) -> None:
        tr = request.tr
        text = tr(
            '## Delete your data?\nIn every server and chat, this deletes your name, results, ratings, puzzle streak and settings, and you leave any match you are in. Other players keep their results, with you as "A former player". Messages already posted stay in Discord.\n**This cannot be undone.**'
        )
        confirm = self.forget.button(tr("Delete my data"), request.user_id)
        await request.reply.send(question(tr, text, confirm))

    @button("forget")
    async def forget(self, request: Request, user_id: int) -> None:
        if user_id != request.user_id:
            raise DeclinedError(refusals.UNKNOWN_BUTTON)
        # Every process must be there before any begins, or the person might half leave.
        await self.peers.ask_all(ROLL_CALL)
        self.limits.spend(_LIMIT, request)
        tables = await self._leave_everything(user_id)
        for others in await self.peers.ask_all(_LEAVE, user_id, seconds=_LEAVING_SECONDS):
            tables += others
        await self.people.forget(user_id)
        self.peers.tell_all(_FORGOTTEN, user_id, tables)
        await self._forgotten(user_id, tables)
        done = request.tr("Your data is deleted. You are welcome to play again at any time.")
        await request.reply.update((done,))

    async def _leave_everything(self, user_id: int) -> list[int]:
        """In this process. Gives the matches whose messages must then lose the name."""
        tables = await self.matches.owned_open_for(user_id)
        self.notifier.forget(user_id)
        await self.events.ask(BeingForgotten(user_id))
        # A contest may have paired them meanwhile, or already ended their match.
        tables = sorted({*tables, *await self.matches.owned_open_for(user_id)})
        for match_id in tables:
            with suppress(RefusedError):
                await self.registry.change(match_id, partial(presence.leave, user_id=user_id))
            with suppress(RefusedError):
                await self.sync.remove_hand(match_id, user_id)
        return tables

    async def _forgotten(self, user_id: int, tables: list[int]) -> None:
        await self.registry.reload_tables_of(user_id)
        for match_id in tables:
            with suppress(RefusedError):
                if await self.matches.scope_elsewhere(match_id) is None:
                    self.registry.announce(await self.registry.get(match_id))
        self.events.publish(Forgotten(user_id))
