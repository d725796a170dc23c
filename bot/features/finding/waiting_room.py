"""Ends each wait when it lapses or its person begins to play, and says so on its messages."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from cachetools import LRUCache

from bot.chat.incoming.happenings import Happenings, Listener
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Card, Notice
from bot.chat.outgoing.sender import MessageSender, Posted
from bot.cluster.peers import Peers
from bot.features.finding.cards import lapsed_card, playing_card, stopped_card
from bot.features.finding.queries import FindQueries, Wait
from bot.i18n.languages import Languages
from bot.i18n.translator import Translator
from bot.runtime.background import Background
from bot.storage.models import Pace, Status
from bot.tables.clock import Clock
from bot.tables.pauses import Pauses
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table

_TOPIC = "playing"


@dataclass
class Waiter:
    """A wait and its messages. A restart loses only the messages, whose buttons still work."""

    wait: Wait
    card: Posted | None = None
    ping: Posted | None = None
    # What the card says once the wait is over.
    ending: Callable[[Translator], Card] | None = None


@dataclass(eq=False)
class WaitingRoom(Listener):
    _background: Background
    _clock: Clock
    _happenings: Happenings
    _languages: Languages
    _pauses: Pauses
    _peers: Peers
    _queries: FindQueries
    _registry: Registry
    _sender: MessageSender

    def __post_init__(self) -> None:
        # By person, then by server.
        self._waiters: dict[int, dict[int, Waiter]] = {}
        self._told_peers: LRUCache[int, bool] = LRUCache(maxsize=10_000)
        self._registry.subscribe(self._table_changed)
        self._peers.on(_TOPIC, self._playing_elsewhere)
        self._pauses.subscribe(lambda: self._background.spawn(self._resume))
        self._happenings.subscribe(self)

    async def before_forgetting(self, user_id: int) -> None:
        for waiter in list(self._waiters.get(user_id, {}).values()):
            await self.end(waiter.wait, stopped_card)

    def enter(self, wait: Wait) -> Waiter:
        waiter = self._waiters.setdefault(wait.user_id, {}).setdefault(wait.guild_id, Waiter(wait))
        waiter.wait = wait
        lapse = partial(self.end, wait, lambda tr: lapsed_card(tr, wait))
        self._background.later(_timer(wait), wait.until - self._clock.now(), lapse)
        return waiter

    async def end(self, wait: Wait, card: Callable[[Translator], Card] | None = None) -> None:
        await self._close(wait, self._leave(wait), card)

    async def show_ending(self, waiter: Waiter) -> None:
        """Also for a card that was still on its way when the wait ended."""
        if waiter.ending:
            tr = await self._languages.of_person(waiter.wait.user_id)
            await self.show(waiter, waiter.ending(tr))

    async def show(self, waiter: Waiter, card: Card) -> None:
        async def compose() -> Card:
            return card

        if waiter.card:
            with suppress(*troubles.DISCORD_ERRORS):
                await self._sender.edit(waiter.card, compose)

    def _leave(self, wait: Wait) -> Waiter | None:
        own = self._waiters.get(wait.user_id, {})
        if wait.guild_id not in own or own[wait.guild_id].wait.id != wait.id:
            return None
        self._background.cancel(_timer(wait))
        if len(own) == 1:
            del self._waiters[wait.user_id]
        return own.pop(wait.guild_id)

    async def _close(
        self, wait: Wait, waiter: Waiter | None, card: Callable[[Translator], Card] | None
    ) -> None:
        await self._queries.remove(wait)
        if waiter:
            waiter.ending = card
            await self.show_ending(waiter)
        if waiter and waiter.ping:
            tr = await self._languages.of_server(wait.guild_id)
            over = tr("-# That search for an opponent is over. `/bendomino find` starts another.")
            with suppress(*troubles.DISCORD_ERRORS):
                await self._sender.reword(waiter.ping, Notice(over))

    def _table_changed(self, table: Table) -> None:
        info = table.info
        self._heard(table)
        if self._peers.shards and info.status is Status.PLAYING and info.id not in self._told_peers:
            self._told_peers[info.id] = True
            self._peers.tell_all(_TOPIC, info.id, [seat.user_id for seat in info.people])

    async def _playing_elsewhere(self, match_id: int, user_ids: list[int]) -> None:
        if self._waiters.keys() & user_ids:
            with suppress(RefusedError):
                self._heard(await self._registry.get(match_id))

    def _heard(self, table: Table) -> None:
        info = table.info
        if info.status is not Status.PLAYING or info.is_practice:
            return
        for seat in info.people:
            for waiter in list(self._waiters.get(seat.user_id or 0, {}).values()):
                wait = waiter.wait
                if info.source == wait.source or (seat.is_present and info.pace is not Pace.SLOW):
                    card = partial(playing_card, wait=wait, info=info)
                    self._background.spawn(partial(self._close, wait, self._leave(wait), card))

    async def _resume(self) -> None:
        await self._queries.remove_spent(self._clock.now())
        for wait in await self._queries.owned():
            if wait.guild_id not in self._waiters.get(wait.user_id, {}):
                self.enter(wait)


def _timer(wait: Wait) -> tuple[object, ...]:
    return Wait, wait.guild_id, wait.user_id
