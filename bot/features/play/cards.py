"""Composes the newest state of a match's messages, whenever one is about to be sent."""

from dataclasses import dataclass

from bot.chat.events import AboutContest
from bot.chat.matches.kit import LobbyCards, Wanted
from bot.chat.outgoing.cards import Card, rows
from bot.chat.outgoing.secret import Secret
from bot.features.play.caused_notices import CausedNotices
from bot.features.play.hand_card import hand_card
from bot.features.play.hints import GivenHints
from bot.features.play.notices import notices
from bot.features.play.table_card import table_card
from bot.i18n.languages import Languages
from bot.i18n.translator import Translator
from bot.runtime.events import Events
from bot.storage.matches import MatchStore
from bot.storage.models import Status, TableInfo
from bot.storage.people import PeopleStore
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.tables.views import hand_view, table_view
from bot.wording.endings import RatingChanges
from bot.wording.shared_buttons import my_hand_button
from bot.wording.text import seat_names


@dataclass
class PlayCards:
    registry: Registry
    matches: MatchStore
    people: PeopleStore
    languages: Languages
    hints: GivenHints
    caused: CausedNotices
    lobby: LobbyCards
    events: Events

    async def table(self, match_id: int) -> Card | Secret:
        table = await self.registry.get(match_id)
        info = table.info
        if info.venue.delivery.table_is_hand:
            # There the one player's hand is the table.
            return await self.hand(match_id, table.require_seat(info.venue.scope_id))
        tr = await self.languages.of_table(info)
        if info.status is Status.LOBBY:
            return await self.lobby.compose(tr, info)
        # A guest has no DMs to move a match to, so people keep their table in the chat.
        keeps_table = info.has_table or not (info.venue.delivery.hands_by_dm or info.is_practice)
        if not keeps_table and info.status.is_open:
            names = tr.listed(seat_names(tr, info.people))
            text = tr(
                "-# This channel has a new table, so the match of {names} goes on in private.",
                names=names,
            )
            return (text, *rows([my_hand_button(tr, match_id)]))
        return await self.onlooker(tr, table)

    async def onlooker(self, tr: Translator, table: Table) -> Card:
        return table_card(tr, table_view(table), await self._ratings(table.info))

    async def notices(self, table: Table, *, must_alert: bool = False) -> list[Wanted]:
        wanted: list[Wanted] = []
        for at, seat in enumerate(table.info.seats):
            if seat.user_id and not seat.is_forgotten:
                tr, chosen = (
                    await self.languages.of_person(seat.user_id),
                    await self.people.preferences(seat.user_id),
                )
                wanted += notices(tr, table, at, wants_alerts=chosen.alerts, must_alert=must_alert)
                if chosen.alerts and table.info.status is Status.LOBBY:
                    wanted += self.lobby.notices(tr, table.info, at)
        return self.caused.allowed(table.info, wanted)

    async def hand(self, match_id: int, seat: int, *, may_rest: bool = False) -> Secret:
        table = await self.registry.get(match_id)
        user_id = table.info.seats[seat].user_id or 0
        tr, preferences = (
            await self.languages.of_person(user_id),
            await self.people.preferences(user_id),
        )
        ratings = await self._ratings(table.info)
        said = await self.events.ask(AboutContest(tr, table, seat)) if table.info.in_contest else []
        view, contest = hand_view(table, seat), next(iter(said), None)
        card = hand_card(
            tr, view, ratings, text_mode=preferences.text_mode, contest=contest, may_rest=may_rest
        )
        return Secret(self.hints.added_to(tr, card, table, seat))

    async def _ratings(self, info: TableInfo) -> RatingChanges:
        return await self.matches.rating_changes(info.id) if info.status is Status.FINISHED else {}
