"""Composes the newest state of a match's messages, whenever one is about to be sent."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.features.play.hand_card import hand_card
from bot.features.play.table_card import table_card
from bot.i18n.translator import Translator
from bot.storage.matches import MatchStore
from bot.storage.models import Status, TableInfo
from bot.storage.people import PeopleStore
from bot.tables.registry import Registry
from bot.tables.views import hand_view, table_view
from bot.ui.cards import Card
from bot.ui.endings import RatingChanges


@dataclass
class PlayCards:
    registry: Registry
    matches: MatchStore
    people: PeopleStore
    tr: Translator
    lobby_card: Callable[[Translator, TableInfo], Card]

    async def table(self, match_id: int) -> Card:
        table = await self.registry.get(match_id)
        info = table.info
        if info.status is Status.LOBBY:
            return self.lobby_card(self.tr, info)
        if info.venue.in_dm:
            # There the one player's hand is the table.
            return await self.hand(match_id, table.require_seat(info.venue.scope_id))
        return table_card(self.tr, table_view(table), await self._ratings(info))

    async def hand(self, match_id: int, seat: int) -> Card:
        table = await self.registry.get(match_id)
        preferences = await self.people.preferences(table.info.seats[seat].user_id or 0)
        ratings = await self._ratings(table.info)
        return hand_card(self.tr, hand_view(table, seat), ratings, text_mode=preferences.text_mode)

    async def _ratings(self, info: TableInfo) -> RatingChanges:
        return await self.matches.rating_changes(info.id) if info.status is Status.FINISHED else {}
