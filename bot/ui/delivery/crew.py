"""What every message of a match is made and sent with."""

from dataclasses import dataclass

from bot.runtime.background import Background
from bot.storage.models import Status
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.tables.views import hand_view, table_view
from bot.ui.cards.blocks import Card
from bot.ui.cards.endings import RatingChanges
from bot.ui.cards.hand import hand_card
from bot.ui.cards.table import table_card
from bot.ui.delivery.apologies import Apologies
from bot.ui.delivery.courier import Courier
from bot.ui.stores import Stores


@dataclass(frozen=True)
class Crew:
    registry: Registry
    stores: Stores
    courier: Courier
    background: Background
    apologies: Apologies

    async def table_card(self, match_id: int) -> Card:
        """In a DM the one player's hand is the table."""
        table = await self.registry.get(match_id)
        if table.info.venue.in_dm:
            return await self.hand_card(match_id, table.require_seat(table.info.venue.scope_id))
        return table_card(table_view(table), await self._ratings(table))

    async def hand_card(self, match_id: int, seat: int) -> Card:
        table = await self.registry.get(match_id)
        preferences = await self.stores.people.preferences(table.info.seats[seat].user_id or 0)
        ratings = await self._ratings(table)
        return hand_card(hand_view(table, seat), ratings, text_mode=preferences.text_mode)

    async def _ratings(self, table: Table) -> RatingChanges:
        if table.info.status is not Status.FINISHED:
            return {}
        return await self.stores.matches.rating_changes(table.info.id)
