"""Ends each wait when it lapses or its person begins to play, and says so on its messages.

A restart loses only the messages, whose buttons still work.
"""

from contextlib import suppress
from dataclasses import dataclass

from cachetools import LRUCache

from bot.chat.keeper import Keeper, Lasting, Stored, Thing
from bot.chat.outgoing.cards import Card, Notice
from bot.chat.outgoing.sender import Posted, given
from bot.cluster.peers import Peers
from bot.features.finding import cards
from bot.features.finding.queries import FindQueries, Wait
from bot.features.finding.roles import PingRoles
from bot.i18n.languages import Languages
from bot.i18n.translator import Translator
from bot.storage.lobbies import LobbyStore
from bot.storage.models import Status
from bot.tables.clock import Clock
from bot.tables.events import TableChanged
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry

CARD, PING = "card", "ping"
_TOPIC = "playing"


@dataclass(eq=False)
class WaitingRoom(Lasting):
    name = "wait"
    _clock: Clock
    _keeper: Keeper
    _languages: Languages
    _lobbies: LobbyStore
    _peers: Peers
    _queries: FindQueries
    _registry: Registry
    _roles: PingRoles

    def __post_init__(self) -> None:
        # As each was last seen, for its messages to outlive its row.
        self._waits: dict[int, Wait] = {}
        self._told_peers: LRUCache[int, bool] = LRUCache(maxsize=10_000)
        self._peers.on(_TOPIC, self._playing_elsewhere)

    def follow(self, wait: Wait, which: str, posted: Posted | None) -> None:
        """The message takes the place of any earlier one."""
        self._waits[wait.id] = wait
        thing = self._keeper.thing(WaitingRoom, wait.id, wait.venue)
        if posted:
            thing.message(which).take(posted)
        thing.wake()

    async def end_waits_of(self, user_id: int, guild_id: int | None = None) -> None:
        await self._queries.remove_of(user_id, guild_id)
        self._wake_waits_of([user_id])

    def table_changed(self, event: TableChanged) -> None:
        info = event.table.info
        if info.status is Status.PLAYING and not info.is_practice:
            people = [seat.user_id or 0 for seat in info.people]
            self._wake_waits_of(people)
            if self._peers.shards and info.id not in self._told_peers:
                self._told_peers[info.id] = True
                self._peers.tell_all(_TOPIC, people)

    async def stored(self) -> list[Stored]:
        return [Stored(wait.id, wait.venue) for wait in await self._queries.owned()]

    async def step(self, thing: Thing) -> float | None:
        stored, is_spent = await self._queries.get(thing.id, self._clock.now())
        if (wait := stored or self._waits.get(thing.id)) is None:
            return None
        self._waits[wait.id], tr = wait, await self._languages.of_person(wait.user_id)
        if stored and not is_spent:
            card = cards.waiting_card(tr, wait, await self._roles.on_offer(wait.guild_id))
            await thing.message(CARD).show(given(card))
            return wait.until
        card = await self._ending(tr, wait) if stored else cards.stopped_card(tr)
        shared_tr = await self._languages.of_server(wait.guild_id)
        over = shared_tr(
            "-# That search for an opponent is over. `/bendomino find` starts another."
        )
        await thing.message(CARD).show(given(card))
        await thing.message(PING).show(given(Notice(over)))
        await self._queries.remove(wait)
        self._waits.pop(wait.id, None)
        thing.messages.clear()
        return None

    async def _ending(self, tr: Translator, wait: Wait) -> Card:
        if match_id := await self._lobbies.match_from(wait.source):
            with suppress(RefusedError):
                return cards.paired_card(tr, (await self._registry.get(match_id)).info)
        if wait.until <= self._clock.now():
            return cards.lapsed_card(tr, wait)
        return (tr("You have started a match, so you are no longer waiting."),)

    async def _playing_elsewhere(self, user_ids: list[int]) -> None:
        self._wake_waits_of(user_ids)

    def _wake_waits_of(self, user_ids: list[int]) -> None:
        for wait in self._waits.values():
            if wait.user_id in user_ids:
                self._keeper.wake(WaitingRoom, wait.id)
