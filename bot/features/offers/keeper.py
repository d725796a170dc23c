"""Keeps each offer and its messages in step with time, with its people, and with its match.

Only a person's own command or tap ever posts an offer, so no restart can notify anyone again.
"""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, replace

from cachetools import LRUCache

from bot.chat.incoming.request import DeclinedError
from bot.chat.keeper import Keeper, Lasting, Stored, Thing
from bot.chat.outgoing.kept_message import KeptMessage, Whereabouts
from bot.chat.outgoing.sender import Content, Posted, given
from bot.cluster.peers import Peers
from bot.features.offers import cards
from bot.features.offers.notice import offer_notice, started_notice
from bot.features.offers.offer import Answer, Offer, State
from bot.features.offers.queries import OfferStore
from bot.i18n.languages import Languages
from bot.i18n.translator import translatable
from bot.runtime.locks import Locks
from bot.storage.exclusions import ExclusionStore
from bot.storage.lobbies import LobbyStore
from bot.storage.models import Pace, Status
from bot.tables.admission import Admission, MatchSpec
from bot.tables.clock import Clock
from bot.tables.events import TableChanged
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table

CANNOT_START = translatable("{name} cannot start another match here just now: try again later.")

# The private card of someone who waits in a server. A restart loses it, but its buttons still work.
_CARD = "card"
_TOPIC = "playing"


@dataclass(eq=False)
class Offers(Lasting):
    name = "offer"
    _admission: Admission
    _clock: Clock
    _exclusions: ExclusionStore
    _keeper: Keeper
    _languages: Languages
    _lobbies: LobbyStore
    _peers: Peers
    _registry: Registry
    _store: OfferStore

    def __post_init__(self) -> None:
        self._locks = Locks[frozenset[int]]()
        # Of each offer that is open.
        self._people: dict[int, frozenset[int]] = {}
        self._begun: LRUCache[int, bool] = LRUCache(maxsize=10_000)
        self._peers.on(_TOPIC, self.look_again)

    def lock(self, offer: Offer) -> asyncio.Lock:
        """Held for any change. It is that of these people, so that two offers cannot cross."""
        self._peers.require_own(offer.venue.scope_id)
        return self._locks.of(frozenset(offer.who(*Answer)))

    async def current(self, offer_id: int) -> Offer | None:
        """With the lock held. The match comes first, as a crash may have followed its start."""
        if (stored := await self._store.get(offer_id)) is None or stored.state is not State.OPEN:
            return stored
        now = self._clock.now()
        has_started = await self._lobbies.match_from(stored.source)
        offer = stored.closed(State.STARTED, now) if has_started else stored.at(now)
        if offer.state is State.OPEN and not await self._is_playable(offer):
            offer = offer.broken(now)
        if offer != stored:
            await self.save(offer)
        return offer

    @asynccontextmanager
    async def holding(self, offer: Offer | None) -> AsyncIterator[Offer | None]:
        """The offer as it stands, with its lock held, or None unless it is still open."""
        async with self.lock(offer) if offer else nullcontext():
            current = offer and await self.current(offer.id)
            yield current if current and current.state is State.OPEN else None

    async def wait_of(self, user_id: int, scope_id: int) -> Offer | None:
        waits = await self._store.waits_in(scope_id, self._clock.now())
        return next((each for each in waits if each.sender_id == user_id), None)

    async def start(self, spec: MatchSpec) -> Table:
        """Of two offers that are accepted at one moment, only one puts a person on a short clock."""

        async def require_free() -> None:
            for seat in spec.seats if spec.pace is not Pace.SLOW else ():
                if seat.user_id and await self._store.plays_live(seat.user_id):
                    raise DeclinedError(CANNOT_START, name=f"<@{seat.user_id}>")

        return await self._admission.start_match(spec, require_free)

    async def save(self, offer: Offer) -> None:
        await self._store.save(offer)
        self.thing(offer).wake()

    async def close(self, offer: Offer, state: State) -> None:
        await self.save(offer.closed(state, self._clock.now()))

    def thing(self, offer: Offer) -> Thing:
        return self._keeper.thing(Offers, offer.id, offer.venue)

    def hold(self, offer: Offer, posted: Posted) -> Offer:
        """Its token edits the message for free, and where the bot is a guest, at all."""
        self._message(offer).take(posted)
        return replace(offer, message_id=max(offer.message_id, posted.message_id))

    def hold_card(self, wait: Offer, posted: Posted) -> None:
        self.thing(wait).message(_CARD).take(posted)
        self.thing(wait).wake()

    def look_again(self, user_ids: Collection[int]) -> None:
        """At the offers of people who may no longer be able to play them."""
        for offer_id, people in self._people.items():
            if not people.isdisjoint(user_ids):
                self._keeper.wake(Offers, offer_id)

    def table_changed(self, event: TableChanged) -> None:
        info = event.table.info
        if info.status is Status.PLAYING and not (info.is_practice or info.id in self._begun):
            self._begun[info.id] = True
            people = [seat.user_id or 0 for seat in info.people]
            self.look_again(people)
            self._peers.tell_all(_TOPIC, people)

    async def while_open(self, offer: Offer) -> Content:
        tr = await self._languages.of_table(offer.info)
        has_channel = offer.venue.delivery.has_channel
        return offer_notice(tr, offer) if has_channel else cards.waiting_everywhere(tr, offer)

    async def stored(self) -> list[Stored]:
        return [Stored(offer.id, offer.venue) for offer in await self._store.owned()]

    async def step(self, thing: Thing) -> float | None:
        if offer := await self._store.get(thing.id):
            # Before the look at them, so that no news falls between the two.
            self._people[offer.id] = frozenset(offer.who(*Answer))
            async with self.lock(offer):
                offer = await self.current(thing.id)
        if offer is None or offer.state is not State.OPEN:
            self._people.pop(thing.id, None)
        if offer is None:
            return None
        is_shown = offer.is_shown or await self._shown(offer)
        if offer.state is not State.OPEN and _CARD in thing.messages:
            await _put(thing.messages[_CARD], await self._last_word(offer))
            del thing.messages[_CARD]
        async with self.lock(offer):
            if await self._store.get(offer.id) != offer:
                return self._clock.now()
            if offer.state is not State.OPEN and offer.until <= self._clock.now():
                await self._store.delete(offer.id)
                return None
            if is_shown != offer.is_shown:
                await self._store.save(replace(offer, is_shown=True))
        return offer.until

    async def _is_playable(self, offer: Offer) -> bool:
        """Whoever has yet to answer may be free by the time that they do."""
        scope_id = offer.venue.scope_id
        for user_id in offer.awaited:
            if await self._exclusions.is_excluded(scope_id, user_id):
                return False
        for user_id in offer.who(Answer.OFFERED, Answer.YES):
            try:
                await self._admission.require_free_person(scope_id, user_id)
            except RefusedError:
                return False
            if offer.pace is not Pace.SLOW and await self._store.plays_live(user_id):
                return False
        return not (offer.is_wait and await self._store.has_found_match(offer))

    def _message(self, offer: Offer) -> KeptMessage:
        stored = Whereabouts(offer.venue.channel_id, offer.message_id)
        return self.thing(offer).message(stored=stored)

    async def _shown(self, offer: Offer) -> bool:
        message = self._message(offer)
        await _put(message, await self._content(offer))
        return message.refusal is None

    async def _content(self, offer: Offer) -> Content | None:
        if offer.state is State.OPEN:
            return await self.while_open(offer)
        if not offer.venue.delivery.has_channel:
            return await self._last_word(offer)
        if offer.is_wait:
            return None
        tr = await self._languages.of_table(offer.info)
        if offer.state is not State.STARTED:
            return offer_notice(tr, offer)
        with suppress(RefusedError):
            table = await self._registry.get(await self._lobbies.match_from(offer.source) or 0)
            return started_notice(tr, offer, table.info)
        return None

    async def _last_word(self, wait: Offer) -> Content | None:
        """To whoever waited, unless they have a match or ended the wait themselves."""
        if wait.state is not State.LAPSED:
            return None
        return cards.nobody_came(await self._languages.of_person(wait.sender_id), wait)


async def _put(message: KeptMessage, content: Content | None) -> None:
    await (message.show(given(content)) if content else message.remove())
