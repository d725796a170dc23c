"""`/bendomino find`: someone who is waiting, or else what else is on offer, or else a wait."""

from contextlib import suppress
from dataclasses import dataclass

from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.chat.matches.new_tables import NewTables
from bot.chat.outgoing.cards import Card
from bot.chat.outgoing.sender import Posted
from bot.engine.rules import MAX_PLAYERS
from bot.features.offers import cards
from bot.features.offers.answering import Answering
from bot.features.offers.calls import Calls
from bot.features.offers.everywhere.entering import Entering
from bot.features.offers.keeper import Offers
from bot.features.offers.notice import offer_notice
from bot.features.offers.offer import Offer, State, wait_of
from bot.features.offers.offering import Offering
from bot.features.offers.queries import OfferStore
from bot.i18n.translator import translatable
from bot.storage.models import Pace, TableInfo
from bot.storage.servers import ServerStore
from bot.tables.clock import Clock
from bot.tables.lengths import usual_target
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.wording.shared_buttons import FIND
from bot.wording.terms import PACES

# Of each kind: a message holds 40 components, and each takes three.
_MOST_LISTED = 5
# Choosing this pairs at once, so it has to say how long the match is.
_PACES = PACES | {Pace.SLOW: translatable("Slow: a day a turn, about nine days in all")}


@dataclass
class Finding:
    answering: Answering
    calls: Calls
    clock: Clock
    everywhere: Entering
    new_tables: NewTables
    offering: Offering
    offers: Offers
    registry: Registry
    servers: ServerStore
    sights: Sights
    store: OfferStore

    @FIND.handler
    @Command(
        "find",
        "Find an opponent in this server, or everywhere",
        pace=Field("How long a turn may take (blitz or live unless you choose)", _PACES),
        everywhere=Field("Play a stranger from any server or chat, in your DMs"),
    )
    async def find(
        self, request: Request, pace: Pace | None = None, everywhere: bool | None = None
    ) -> None:
        if everywhere or (everywhere is None and await self._is_only_far(request)):
            await self.everywhere.ask(request, pace)
        else:
            await self._find(request, pace, lists_others=True)

    @cards.WAIT.handler
    async def wait(self, request: Request, pace: cards.WantedPace) -> None:
        await self._find(request, None if pace == "any" else pace, lists_others=False)

    @cards.STOP_WAITING.handler
    async def stop_waiting(self, request: Request) -> None:
        await request.reply.dismiss()
        own = await self.offers.wait_of(request.user_id, request.venue.scope_id)
        async with self.offers.holding(own) as wait:
            if wait:
                await self.offers.close(wait, State.WITHDRAWN)

    @cards.PING_ROLE.handler
    async def ping(self, request: Request) -> None:
        """Only a new message notifies, so the offer is posted again, in place of the old."""
        await request.reply.acknowledge()
        own = await self.offers.wait_of(request.user_id, request.venue.scope_id)
        async with self.offers.holding(own) as wait:
            if wait is None or wait.venue != request.venue:
                raise DeclinedError("You are no longer waiting: use `/bendomino find` first.")
            notice = offer_notice(request.shared_tr, wait)
            posted = await request.reply.announce(await self.calls.with_role(request, notice))
            posted.shown = notice
            await self.offers.save(self.offers.hold(wait, posted).unshown())
            await request.reply.update(await self._waiting_card(request, wait))

    async def _is_only_far(self, request: Request) -> bool:
        return not request.venue.in_server and await self.everywhere.is_offered()

    async def _find(self, request: Request, pace: Pace | None, *, lists_others: bool) -> None:
        if not request.venue.in_server:
            raise DeclinedError(
                "I look for opponents only in a server that has added me: here, use `/bendomino challenge` or `/bendomino solo`."
            )
        server = await self.servers.settings(request.venue.scope_id)
        paces = [pace or server.pace]
        if pace is None and server.pace is Pace.SLOW:
            # Nobody is committed to days of play unless they have said so.
            paces = [Pace.LIVE, Pace.SLOW]
        own = [
            wait_of(request.person, request.venue, usual_target(server.target, each), each)
            for each in paces
        ]
        await self.new_tables.require_welcome(request, request.venue)
        await self.answering.require_free(request, own[-1])
        tapped = None if lists_others else await request.reply.acknowledge()
        # Another look follows only if someone has begun to wait during this one.
        while True:
            waits = await self.store.waits_in(request.venue.scope_id, self.clock.now())
            others = []
            for other in await self._nearest_first(request, waits, server.season):
                if not _suits(other, pace):
                    others.append(other)
                elif await self._taken(request, other):
                    return
            lobbies = await self._lobbies(request, pace) if lists_others else []
            if lists_others and (others or lobbies or len(own) > 1):
                card = cards.choices(request.tr, others[:_MOST_LISTED], lobbies, own)
                await request.reply.send(card)
                return
            if wait := await self.offering.wait(request, own[0], passed_over=waits):
                await self._show_wait(request, wait, tapped)
                return

    async def _show_wait(self, request: Request, wait: Offer, tapped: Posted | None) -> None:
        card = await self._waiting_card(request, wait)
        if tapped and tapped.is_ephemeral:
            await request.reply.update(card)
            self.offers.hold_card(wait, tapped)
        else:
            self.offers.hold_card(wait, await request.reply.send(card))

    async def _waiting_card(self, request: Request, wait: Offer) -> Card:
        role_id = await self.calls.role_on_offer(wait.venue.scope_id)
        is_far_offered = await self.everywhere.is_offered()
        return cards.waiting(request.tr, wait, role_id, is_far_offered=is_far_offered)

    async def _nearest_first(
        self, request: Request, waits: list[Offer], season: int
    ) -> list[Offer]:
        """The waits of others, in channels that this person can see."""
        guild_id, user_id = request.venue.scope_id, request.user_id
        seen = await self.sights.of(request).among(each.venue.channel_id for each in waits)
        waits = [w for w in waits if w.venue.channel_id in seen and w.sender_id != user_id]
        rated = await self.store.ratings(guild_id, season, [user_id, *(w.sender_id for w in waits)])
        return sorted(waits, key=lambda w: abs(rated[w.sender_id].value - rated[user_id].value))

    async def _taken(self, request: Request, wait: Offer) -> bool:
        async with self.offers.holding(wait) as current:
            if current:
                await self.answering.agree(request, current)
            return current is not None

    async def _lobbies(self, request: Request, pace: Pace | None) -> list[TableInfo]:
        found: list[TableInfo] = []
        sight = self.sights.of(request)
        for match_id in await self.store.lobbies(request.venue.scope_id, request.user_id):
            with suppress(RefusedError):
                info = (await self.registry.get(match_id)).info
                is_wanted = len(info.seats) < MAX_PLAYERS and pace in (None, info.pace)
                if is_wanted and await sight.has(info.venue.channel_id):
                    found.append(info)
            if len(found) == _MOST_LISTED:
                break
        return found


def _suits(wait: Offer, pace: Pace | None) -> bool:
    return wait.pace is pace or (pace is None and wait.pace is not Pace.SLOW)
