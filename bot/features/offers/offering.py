"""Making an offer, within the limits that keep it from being a way to pester."""

from dataclasses import dataclass, replace

import discord

from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Notice, rows
from bot.chat.outgoing.sender import MessageSender, given, nonce_for
from bot.cluster.turn_taking import TurnTaking
from bot.features.offers.answering import Answering
from bot.features.offers.calls import Calls
from bot.features.offers.keeper import Offers
from bot.features.offers.notice import (
    answer_buttons,
    mentions,
    terms_line,
    withdraw_button,
)
from bot.features.offers.offer import Answer, Offer, State
from bot.features.offers.queries import OfferStore
from bot.runtime.locks import Locks
from bot.storage.lobbies import LobbyStore
from bot.storage.people import PeopleStore
from bot.tables.clock import Clock
from bot.wording import refusals
from bot.wording.text import channel_mention, lines, time_until

OPEN_PER_PERSON = 3
# Or withdrawing each at once would let one person fill a channel.
_OFFERS = Limit("offers", 20, per_seconds=3600)


@dataclass
class Offering:
    answering: Answering
    calls: Calls
    clock: Clock
    offers: Offers
    limits: PersonLimits
    lobbies: LobbyStore
    people: PeopleStore
    sender: MessageSender
    store: OfferStore
    turns: TurnTaking

    def __post_init__(self) -> None:
        # By scope, and never held while Discord is asked anything.
        self._joining = Locks[int]()

    async def make(self, request: Request, wanted: Offer, *, chose_terms: bool = False) -> None:
        """Asking for a match that is already on offer accepts that offer."""
        async with self.offers.lock(wanted):
            now = self.clock.now()
            own = [each.at(now) for each in await self.store.involving(request.user_id)]
            for each in own:
                twin = await self.offers.current(each.id) if each.covers(wanted) else None
                if twin and twin.state is State.OPEN:
                    await self._meet(request, twin, wanted, chose_terms=chose_terms)
                    return
            if wanted.rematch_of and await self.lobbies.match_from(wanted.source):
                raise DeclinedError(
                    "That rematch has already begun: use `/bendomino hand`, or tap **Rematch** under its result."
                )
            await self._require_allowed(request, wanted)
            unnotified = await self._shielded(request, wanted, own)
            offer = await self._add(request, wanted)
            for user_id in offer.awaited:
                if user_id not in unnotified and not self.limits.may_notify(request.user_id):
                    unnotified.add(user_id)
            await self._post(request, offer, unnotified)

    async def wait(
        self, request: Request, wanted: Offer, passed_over: list[Offer] | None = None
    ) -> Offer | None:
        """It takes the place of any wait that the person has in that scope.

        None if another has come since those `passed_over`, or two who ask at once would both wait.
        """
        scope_id = wanted.venue.scope_id
        async with self.offers.lock(wanted):
            await self._require_allowed(request, wanted)
            async with self._joining.of(scope_id):
                waits = await self.store.waits_in(scope_id, self.clock.now())
                if passed_over is not None and {w.id for w in waits} - {w.id for w in passed_over}:
                    return None
                earlier = next((each for each in waits if each.sender_id == request.user_id), None)
                offer = await self._add(request, wanted, earlier)
            await self._post(request, offer, set())
            return offer

    async def _add(
        self, request: Request, wanted: Offer, in_place_of: Offer | None = None
    ) -> Offer:
        async with self.turns.counting(request.user_id):
            now = self.clock.now()
            if in_place_of is None:
                await self._require_few_open(request, now)
            self.limits.spend(_OFFERS, request)
            if in_place_of:
                await self.offers.close(in_place_of, State.WITHDRAWN)
            return await self.store.add(replace(wanted, until=now + wanted.lifetime))

    async def _meet(
        self, request: Request, offer: Offer, wanted: Offer, *, chose_terms: bool
    ) -> None:
        tr, answer = request.tr, offer.answer_of(request.user_id)
        if answer is Answer.OFFERED and not offer.message_id:
            # A crash left it unknown whether the others were notified.
            await self._post(request, offer, set(offer.awaited))
        elif answer is not Answer.AWAITED:
            await self._confirm(request, offer)
        elif chose_terms and (offer.rules, offer.pace) != (wanted.rules, wanted.pace):
            text = tr("They have just offered you a match on other terms: answer that first.")
            await request.reply.send(
                (lines(text, terms_line(tr, offer)), *rows(answer_buttons(tr, offer)))
            )
        else:
            await self.answering.agree(request, offer)
            if len(offer.awaited) > 1:
                await self._confirm(request, offer.answered(request.person, Answer.YES))

    async def _require_allowed(self, request: Request, wanted: Offer) -> None:
        await self.answering.require_welcome(request, wanted)
        await self.answering.require_free(request, wanted)
        for user_id in wanted.awaited:
            await self.answering.require_able(request, wanted, user_id)

    async def _require_few_open(self, request: Request, now: float) -> None:
        own = [each.at(now) for each in await self.store.involving(request.user_id)]
        sent = [each for each in own if each.sender.user_id == request.user_id]
        if sum(each.state is State.OPEN for each in sent) >= OPEN_PER_PERSON:
            raise DeclinedError(
                "You have {limit} offers open, the most for one person: withdraw one, or wait for an answer.",
                limit=OPEN_PER_PERSON,
            )

    async def _shielded(self, request: Request, wanted: Offer, own: list[Offer]) -> set[int]:
        """Who may be asked, but not notified. Declines if someone may not be asked at all."""
        tr, now = request.tr, self.clock.now()
        shielded = {
            each for each in wanted.awaited if not (await self.people.preferences(each)).challenges
        }
        if shielded and not wanted.rematch_of:
            raise DeclinedError(
                "{name} does not take challenges: open a table for anyone with `/bendomino start`.",
                name=mentions(tr, shielded),
            )
        last_played = await self.store.last_played(request.user_id, wanted.awaited) if own else {}
        for earlier in own:
            held = earlier.holds_back(wanted, last_played, now)
            if held and earlier.state is State.DECLINED:
                raise DeclinedError(
                    "{name} declined a short while ago: you can ask again {when}.",
                    name=mentions(tr, held),
                    when=time_until(earlier.until),
                )
            shielded |= held
        return shielded

    async def _post(self, request: Request, offer: Offer, unnotified: set[int]) -> None:
        try:
            await self._announce(request, offer, unnotified)
        finally:
            # The keeper has it from here on, whatever became of that.
            self.offers.thing(offer).wake()

    async def _announce(self, request: Request, offer: Offer, unnotified: set[int]) -> None:
        channel_id = offer.venue.channel_id
        usual = first = await self.offers.while_open(offer)
        if isinstance(first, Notice):
            first = first._replace(ping=tuple(set(offer.awaited) - unnotified))
            first = await self.calls.with_watchers(request, first) if offer.is_wait else first
        is_here = request.venue.channel_id == channel_id
        try:
            posted = await (
                request.reply.announce(first)
                if is_here and isinstance(first, Notice)
                else self.sender.post(channel_id, given(first), nonce_for("offer", offer.id))
            )
        except discord.HTTPException as error:
            # After a server's error the message may be there, so the offer stays for its buttons.
            if not troubles.is_outage(error):
                await self.store.delete(offer.id)
            if troubles.is_shut(error) and offer.venue.delivery.has_channel:
                raise DeclinedError(
                    "I cannot post in {channel}: use `/bendomino challenge` in another channel.",
                    channel=channel_mention(channel_id),
                ) from None
            raise
        if posted.is_ephemeral:
            await self.store.delete(offer.id)
            await self.sender.delete(posted)
            raise DeclinedError(refusals.FORCED_PRIVATE)
        # So that no edit takes the mentions off it.
        posted.shown = usual
        await self.offers.save(self.offers.hold(offer, posted))
        if not offer.is_wait and (unnotified or not is_here):
            await self._confirm(request, offer, unnotified)

    async def _confirm(
        self, request: Request, offer: Offer, unnotified: set[int] | None = None
    ) -> None:
        tr, is_own = request.tr, offer.sender.user_id == request.user_id
        text = lines(
            tr("The match starts once accepted by {names}.", names=mentions(tr, offer.awaited)),
            tr("I sent no notification this time to {names}.", names=mentions(tr, unnotified))
            if unnotified
            else None,
            terms_line(tr, offer),
        )
        await request.reply.send((text, *rows([withdraw_button(tr, offer)] * is_own)))
