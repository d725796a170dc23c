"""Keeps each offer and its message in step with time, and with the match that it became.

Only a person's own command or tap ever posts an offer, so no restart can notify anyone again.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from bot.chat.incoming.happenings import Happenings, Listener
from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.coalescing_job import CoalescingJob, CoalescingJobs
from bot.chat.outgoing.sender import MessageSender, Posted
from bot.cluster.peers import Peers
from bot.features.challenges.notice import offer_notice, started_notice
from bot.features.challenges.offer import Offer, State
from bot.features.challenges.queries import OfferStore
from bot.i18n.languages import Languages
from bot.runtime.background import Background
from bot.storage.lobbies import LobbyStore
from bot.tables.clock import Clock
from bot.tables.pauses import Pauses
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry

_NO_MATCH = 0


@dataclass(eq=False)
class OfferKeeper(Listener):
    _background: Background
    _clock: Clock
    _happenings: Happenings
    _jobs: CoalescingJobs
    _languages: Languages
    _lobbies: LobbyStore
    _pauses: Pauses
    _peers: Peers
    _registry: Registry
    _sender: MessageSender
    _store: OfferStore

    def __post_init__(self) -> None:
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._running: dict[int, CoalescingJob] = {}
        # Messages whose tokens edit them for free, and where the bot is a guest, at all.
        self._held: dict[int, Posted] = {}
        self._pauses.subscribe(lambda: self._background.spawn(self._resume))
        self._happenings.subscribe(self)

    def after_forgetting(self) -> None:
        self._background.spawn(self._close_lapsed)

    def lock(self, offer: Offer) -> asyncio.Lock:
        """Held for any change. It is the whole server's, so that two offers cannot cross."""
        self._peers.require_own(offer.venue.scope_id)
        return self._locks.setdefault(offer.venue.scope_id, asyncio.Lock())

    async def current(self, offer_id: int) -> Offer | None:
        """With the lock held. The match comes first, as a crash may have followed its start."""
        if (stored := await self._store.get(offer_id)) is None:
            return None
        now = self._clock.now()
        has_started = stored.state is State.OPEN and await self._lobbies.match_from(stored.source)
        offer = stored.closed(State.STARTED, now) if has_started else stored.at(now)
        if offer != stored:
            await self.save(offer)
        return offer

    async def save(self, offer: Offer) -> None:
        await self._store.save(offer)
        self.watch(offer)

    def hold(self, offer: Offer, posted: Posted) -> Offer:
        self._held[offer.id] = posted
        return replace(offer, message_id=posted.message_id)

    def watch(self, offer: Offer) -> None:
        wait = offer.until - self._clock.now() if offer.is_shown else 0
        self._background.later((Offer, offer.id), wait, partial(self._wake, offer.id))

    async def _resume(self) -> None:
        for offer in await self._store.owned():
            async with self.lock(offer):
                if current := await self.current(offer.id):
                    self.watch(current)

    async def _close_lapsed(self) -> None:
        for offer in await self._store.owned():
            if offer.at(self._clock.now()) != offer:
                await self._wake(offer.id)

    async def _wake(self, offer_id: int) -> None:
        if offer_id not in self._running:
            step, rest = partial(self._catch_up, offer_id), partial(self._rest, offer_id)
            self._running[offer_id] = self._jobs.new(_NO_MATCH, step, rest)
        self._running[offer_id].request()

    def _rest(self, offer_id: int) -> None:
        if self._running[offer_id].is_caught_up:
            del self._running[offer_id]

    async def _catch_up(self, offer_id: int) -> None:
        if offer := await self._store.get(offer_id):
            async with self.lock(offer):
                offer = await self.current(offer_id)
        if offer is None:
            self._held.pop(offer_id, None)
            return
        if not offer.is_shown:
            await self._show(offer)
        async with self.lock(offer):
            if await self._store.get(offer_id) != offer:
                self.watch(offer.unshown())
            elif offer.state is not State.OPEN and offer.until <= self._clock.now():
                await self._store.delete(offer_id)
                self._held.pop(offer_id, None)
            else:
                await self.save(replace(offer, is_shown=True))

    async def _show(self, offer: Offer) -> None:
        posted = self._held.get(offer.id) or Posted(offer.venue.channel_id, offer.message_id)
        if not posted.message_id or not (offer.venue.delivery.may_post or posted.live_token):
            return
        if notice := await self._notice(offer):
            await self._sender.reword(posted, notice)
        else:
            # An ephemeral message is deleted through its token, which is the only way for a guest.
            await self._sender.delete(replace(posted, is_ephemeral=bool(posted.live_token)))

    async def _notice(self, offer: Offer) -> Notice | None:
        tr = await self._languages.of_table(offer.info)
        if offer.state is not State.STARTED:
            return offer_notice(tr, offer)
        with suppress(RefusedError):
            table = await self._registry.get(await self._lobbies.match_from(offer.source) or 0)
            return started_notice(tr, offer, table.info)
        return None
