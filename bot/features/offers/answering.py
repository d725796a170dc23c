"""Accept, Decline and Withdraw. The last acceptance starts the match."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.new_tables import NewTables
from bot.chat.matches.table_access import TableAccess
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Notice, rows
from bot.chat.outgoing.sender import MessageSender, given
from bot.features.offers.keeper import CANNOT_START, Offers
from bot.features.offers.notice import ACCEPT, DECLINE, WITHDRAW, mentions
from bot.features.offers.offer import Answer, Offer, State
from bot.features.offers.queries import OfferStore
from bot.i18n.translator import translatable
from bot.storage.lobbies import LobbyStore
from bot.storage.models import Pace
from bot.tables.admission import Admission, MatchSpec, Placing
from bot.tables.refusals import RefusedError
from bot.wording import refusals
from bot.wording.shared_buttons import PREFER

_NOT_OPEN = translatable("That offer is no longer open: make your own with `/bendomino challenge`.")
_OWN = translatable("This offer is your own: tap **Withdraw** to take it back.")


@dataclass
class Answering:
    admission: Admission
    offers: Offers
    lobbies: LobbyStore
    new_tables: NewTables
    sender: MessageSender
    store: OfferStore
    sync: MessageSync
    tables: TableAccess

    @ACCEPT.handler
    async def accept(self, request: Request, offer_id: int) -> None:
        async with self._tapped(request, offer_id, even_if_started=True) as offer:
            if offer.state is State.STARTED:
                # A second tap, or one after a crash that left the match with no message.
                if not await self.show_match(request, offer.source):
                    raise DeclinedError(_NOT_OPEN)
                return
            if offer.is_wait and offer.sender_id == request.user_id:
                raise DeclinedError(_OWN)
            if offer.answer_of(request.user_id) is not Answer.AWAITED:
                raise DeclinedError(
                    "You are already in: the match starts once accepted by {names}.",
                    names=mentions(request.tr, offer.awaited),
                )
            await self.agree(request, offer)

    @DECLINE.handler
    async def decline(self, request: Request, offer_id: int) -> None:
        tr = request.tr
        async with self._tapped(request, offer_id) as offer:
            if offer.answer_of(request.user_id) is Answer.OFFERED:
                raise DeclinedError(_OWN)
            await self.offers.close(offer.answered(request.person, Answer.NO), State.DECLINED)
        off = PREFER.button(tr("Turn challenges off"), "challenges", False)
        text = tr("You declined, and they cannot ask you again for a while.")
        await request.reply.update((text, *rows([] if offer.rematch_of else [off])))

    @WITHDRAW.handler
    async def withdraw(self, request: Request, offer_id: int) -> None:
        async with self._tapped(request, offer_id) as offer:
            if offer.is_wait and offer.sender_id != request.user_id:
                raise DeclinedError("Only its sender can withdraw this offer.")
            if offer.answer_of(request.user_id) is not Answer.OFFERED:
                raise DeclinedError("Only its sender can withdraw this offer: tap **Decline**.")
            await self.offers.close(offer, State.WITHDRAWN)
        if (tapped := await request.reply.acknowledge()) and tapped.is_ephemeral:
            await request.reply.update((request.tr("You withdrew your offer."),))

    async def agree(self, request: Request, offer: Offer) -> None:
        """With the lock held. If the match cannot start, the offer stays open as it was."""
        await self.require_free(request, offer)
        offer = offer.answered(request.person, Answer.YES)
        if offer.awaited:
            await self.offers.save(offer)
            return
        for user_id in offer.who(*Answer):
            await self.require_able(request, offer, user_id)
        await self.require_welcome(request, offer)
        terms = offer.rules, offer.pace, offer.stakes
        spec = MatchSpec(offer.venue, offer.info.seats, *terms, offer.source, Placing.TABLE_IF_FREE)
        table = await self.offers.start(await self.new_tables.placed(request, spec))
        try:
            await self.offers.close(offer, State.STARTED)
        finally:
            await self.new_tables.present(request, table)

    async def show_match(self, request: Request, source: str) -> bool:
        """Answers with the person's hand, if the offer has become a match that still runs."""
        if match_id := await self.lobbies.match_from(source):
            table = await self.tables.get(request, match_id)
            if table.info.status.is_open and table.info.seat_of(request.user_id) is not None:
                await self.sync.answer_with_hand(request, table)
                return True
        return False

    async def require_welcome(self, request: Request, offer: Offer) -> None:
        await self.new_tables.require_welcome(request, offer.venue)
        if offer.venue == request.venue and request.reply.is_forced_private:
            raise DeclinedError(refusals.FORCED_PRIVATE)

    async def require_free(self, request: Request, offer: Offer) -> None:
        await self.admission.require_room(offer.venue.scope_id, request.user_id)
        if offer.pace is not Pace.SLOW and await self.store.plays_live(request.user_id):
            raise DeclinedError(
                "You are in a live match: finish it first. `/bendomino hand` shows it."
            )

    async def require_able(self, request: Request, offer: Offer, user_id: int) -> None:
        """For someone else, whose reason is their own business."""
        try:
            await self.admission.require_free_person(offer.venue.scope_id, user_id)
        except RefusedError:
            raise DeclinedError(CANNOT_START, name=mentions(request.tr, [user_id])) from None

    @asynccontextmanager
    async def _tapped(
        self, request: Request, offer_id: int, *, even_if_started: bool = False
    ) -> AsyncIterator[Offer]:
        """The open offer that this person is a party to, with its lock held."""
        tap = await request.reply.acknowledge()
        message = tap if tap and not tap.is_ephemeral else None
        if stored := await self.store.get(offer_id):
            async with self.offers.lock(stored):
                offer = await self.offers.current(offer_id)
                if offer and message:
                    # It may be behind, if a crash hid it or its last token had run out.
                    offer = self.offers.hold(offer, message)
                    await self.offers.save(offer.unshown())
                if offer and (
                    offer.state is State.OPEN or (even_if_started and offer.state is State.STARTED)
                ):
                    if offer.answer_of(request.user_id) is None:
                        raise DeclinedError(
                            "That offer is for someone else: make your own with `/bendomino challenge`."
                        )
                    yield offer
                    return
        elif message:
            gone = Notice(request.shared_tr("-# This offer is no longer open."))
            with suppress(*troubles.DISCORD_ERRORS):
                await self.sender.edit(message, given(gone), by_token_only=True)
        raise DeclinedError(_NOT_OPEN)
