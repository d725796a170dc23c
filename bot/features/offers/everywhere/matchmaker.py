"""Starts the matches of those who wait everywhere, in the one process that owns that scope."""

import math
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

import discord

from bot.chat.incoming.request import DeclinedError
from bot.chat.keeper import Keeper, Lasting, Stored, Thing
from bot.chat.outgoing import troubles
from bot.chat.outgoing.sender import Content, MessageSender, Posted, given, nonce_for
from bot.cluster.peers import Peers
from bot.features.offers.everywhere.pairing import Seeker, pair
from bot.features.offers.everywhere.queries import StrangerStore
from bot.features.offers.keeper import Offers
from bot.features.offers.offer import Offer, State
from bot.features.offers.queries import OfferStore
from bot.i18n.languages import Languages
from bot.runtime.strain import Strain
from bot.storage.models import EVERYWHERE
from bot.storage.totals import ALL_SEASONS
from bot.tables.admission import MatchSpec, Placing
from bot.tables.clock import Clock
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry

_POOL = Stored(1, EVERYWHERE)
# No match can start on a bot that is full, and those who wait keep their places.
_FULL_SECONDS = 10.0


@dataclass(eq=False)
class Matchmaker(Lasting):
    name = "everywhere pool"
    _clock: Clock
    _keeper: Keeper
    _languages: Languages
    _offers: Offers
    _peers: Peers
    _registry: Registry
    _sender: MessageSender
    _store: OfferStore
    _strain: Strain
    _strangers: StrangerStore

    def wake(self) -> None:
        self._keeper.thing(Matchmaker, _POOL.id, _POOL.venue).wake()

    async def waiting(self) -> list[Offer]:
        """Only a wait whose DM has arrived shows that a hand can."""
        waits = await self._store.waits_in(EVERYWHERE.scope_id, self._clock.now())
        return [each for each in waits if each.message_id]

    async def stored(self) -> list[Stored]:
        return [_POOL] if self._peers.owns(EVERYWHERE.scope_id) else []

    async def step(self, _: Thing) -> float | None:
        for each in await self._store.waits_in(EVERYWHERE.scope_id, self._clock.now()):
            if not each.message_id:
                await self._send_again(each)
        if not self._strain.has_room:
            return self._clock.now() + _FULL_SECONDS
        waits = {each.sender_id: each for each in await self.waiting()}
        rated = await self._store.ratings(EVERYWHERE.scope_id, ALL_SEASONS, list(waits))
        seekers = [Seeker(who, w.pace, rated[who].value, w.since) for who, w in waits.items()]
        apart = await self._strangers.blocks_among(list(waits))
        pairs, next_at = pair(seekers, apart, self._clock.now())
        for first, second in pairs:
            if not await self._start(waits[first.user_id], waits[second.user_id]):
                # One of the two has gone, and the other may suit someone else.
                next_at = self._clock.now()
        return None if next_at == math.inf else next_at

    async def _send_again(self, wait: Offer) -> None:
        """A kill or an outage left its DM in doubt. It is silent, and its nonce is the same."""
        async with self._offers.lock(wait):
            if await self._store.get(wait.id) != wait:
                return
            if posted := await self._post(wait, await self._offers.while_open(wait), "offer"):
                await self._offers.save(self._offers.hold(wait, posted))

    async def _takes_dms(self, wait: Offer) -> bool:
        """Only a new message tells. It is silent, and after a kill its nonce finds it again."""
        tr = await self._languages.of_person(wait.sender_id)
        if posted := await self._post(wait, (tr("One moment…"),), "knock"):
            await self._sender.delete(posted)
        return posted is not None

    async def _post(self, wait: Offer, content: Content, purpose: str) -> Posted | None:
        """With its lock held. A closed DM ends the wait."""
        try:
            nonce = nonce_for(purpose, wait.id)
            return await self._sender.post(wait.venue.channel_id, given(content), nonce)
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            await self._offers.save(wait.broken(self._clock.now()))
            return None

    async def _start(self, first: Offer, second: Offer) -> bool:
        """If a kill follows the start, the second wait ends because its person has their match."""
        async with AsyncExitStack() as held:
            for wait in (first, second):
                current = await held.enter_async_context(self._offers.holding(wait))
                if not (current and await self._takes_dms(current)):
                    return False
            seats = first.sender, second.sender
            spec = MatchSpec(EVERYWHERE, seats, first.rules, first.pace, source=first.source)
            with suppress(RefusedError, DeclinedError):
                table = await self._offers.start(spec._replace(placing=Placing.HANDS))
                self._registry.announce(table)
                for wait in (first, second):
                    await self._offers.close(wait, State.STARTED)
                return True
        return False
