"""A person's open offers, and the way to find an opponent, on their home card."""

from dataclasses import dataclass

from bot.chat.home import HomeEntries, HomeEntry, HomeRank
from bot.chat.outgoing.cards import Section
from bot.features.offers.cards import wants_game
from bot.features.offers.everywhere.entering import Entering
from bot.features.offers.notice import accept_button, mentions, terms_line, withdraw_button
from bot.features.offers.offer import Answer, Offer, State
from bot.features.offers.queries import OfferStore
from bot.i18n.translator import Translator
from bot.tables.clock import Clock
from bot.wording.shared_buttons import find_button
from bot.wording.text import lines


@dataclass
class OffersAtHome:
    clock: Clock
    everywhere: Entering
    store: OfferStore

    async def entries(self, asked: HomeEntries) -> list[HomeEntry]:
        request, now = asked.request, self.clock.now()
        tr, entries = request.tr, list[HomeEntry]()
        for offer in await self.store.involving(request.user_id):
            answer = offer.answer_of(request.user_id)
            # A guest can answer an offer only in its own chat.
            is_in_reach = offer.venue.delivery.may_post or offer.venue == request.venue
            if offer.at(now).state is State.OPEN and answer is not Answer.YES and is_in_reach:
                section = _sent(tr, offer) if answer is Answer.OFFERED else _received(tr, offer)
                entries.append((HomeRank.OFFER, section))
        if request.venue.in_server or await self.everywhere.is_offered():
            section = Section(tr("🤝 **A match against a person.**"), find_button(tr))
            entries.append((HomeRank.OPPONENT, section))
        return entries


def _received(tr: Translator, offer: Offer) -> Section:
    return Section(lines(wants_game(tr, offer), terms_line(tr, offer)), accept_button(tr, offer))


def _sent(tr: Translator, offer: Offer) -> Section:
    text = tr("The match starts once accepted by {names}.", names=mentions(tr, offer.awaited))
    if offer.is_wait:
        text = tr("**You are waiting for an opponent.** When one comes, I send you your hand.")
    return Section(lines(text, terms_line(tr, offer)), withdraw_button(tr, offer))
