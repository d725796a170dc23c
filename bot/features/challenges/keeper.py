"""Keeps each offer and its message in step with time, and with the match that it became.

Only a person's own command or tap ever posts an offer, so no restart can notify anyone again.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.chat.events import Forgotten
from bot.chat.keeper import Keeper, Lasting, Stored, Thing
from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.kept_message import KeptMessage, Whereabouts
from bot.chat.outgoing.sender import Posted, given
from bot.cluster.peers import Peers
from bot.features.challenges.notice import offer_notice, started_notice
from bot.features.challenges.offer import Answer, Offer, State
from bot.features.challenges.queries import OfferStore
from bot.i18n.languages import Languages
from bot.runtime.locks import Locks
from bot.storage.lobbies import LobbyStore
from bot.tables.clock import Clock
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry


@dataclass(eq=False)
class Offers(Lasting):
    name = "offer"
    _clock: Clock
    _keeper: Keeper
    _languages: Languages
    _lobbies: LobbyStore
    _peers: Peers
    _registry: Registry
    _store: OfferStore

    def __post_init__(self) -> None:
        self._locks = Locks[frozenset[int]]()

    def lock(self, offer: Offer) -> asyncio.Lock:
        """Held for any change. It is that of these people, so that two offers cannot cross."""
        self._peers.require_own(offer.venue.scope_id)
        return self._locks.of(frozenset(offer.who(*Answer)))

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
        self.thing(offer).wake()

    def thing(self, offer: Offer) -> Thing:
        return self._keeper.thing(Offers, offer.id, offer.venue)

    def hold(self, offer: Offer, posted: Posted) -> Offer:
        """Its token edits the message for free, and where the bot is a guest, at all."""
        self._message(offer).take(posted)
        return replace(offer, message_id=max(offer.message_id, posted.message_id))

    async def lapse_broken(self, _: Forgotten) -> None:
        for offer in await self._store.owned():
            if offer.at(self._clock.now()) != offer:
                self.thing(offer).wake()

    async def stored(self) -> list[Stored]:
        return [Stored(offer.id, offer.venue) for offer in await self._store.owned()]

    async def step(self, thing: Thing) -> float | None:
        if offer := await self._store.get(thing.id):
            async with self.lock(offer):
                offer = await self.current(thing.id)
        if offer is None:
            return None
        is_shown = offer.is_shown or await self._shown(offer)
        async with self.lock(offer):
            if await self._store.get(offer.id) != offer:
                return self._clock.now()
            if offer.state is not State.OPEN and offer.until <= self._clock.now():
                await self._store.delete(offer.id)
                return None
            if is_shown != offer.is_shown:
                await self._store.save(replace(offer, is_shown=True))
        return offer.until

    def _message(self, offer: Offer) -> KeptMessage:
        stored = Whereabouts(offer.venue.channel_id, offer.message_id)
        return self.thing(offer).message(stored=stored)

    async def _shown(self, offer: Offer) -> bool:
        message, notice = self._message(offer), await self._notice(offer)
        await (message.show(given(notice)) if notice else message.remove())
        return message.refusal is None

    async def _notice(self, offer: Offer) -> Notice | None:
        tr = await self._languages.of_table(offer.info)
        if offer.state is not State.STARTED:
            return offer_notice(tr, offer)
        with suppress(RefusedError):
            table = await self._registry.get(await self._lobbies.match_from(offer.source) or 0)
            return started_notice(tr, offer, table.info)
        return None
