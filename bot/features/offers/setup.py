"""Keeps offers, which lapse when someone in them cannot play, and pairs those who wait everywhere."""

from bot.chat.events import Excluded, Forgotten, RoleToPing
from bot.chat.home import HomeEntries
from bot.chat.keeper import Keeper
from bot.chat.settings_card import ManagedSettings
from bot.features.offers.calls import Calls
from bot.features.offers.everywhere.matchmaker import Matchmaker
from bot.features.offers.home import OffersAtHome
from bot.features.offers.keeper import Offers
from bot.runtime.events import Events
from bot.runtime.parts import Parts
from bot.tables.events import TableChanged


def setup(parts: Parts) -> None:
    offers, events = parts.get(Offers), parts.get(Events)
    parts.get(Keeper).keep(offers)
    parts.get(Keeper).keep(parts.get(Matchmaker))
    events.on(TableChanged, offers.table_changed)
    events.on(Forgotten, lambda event: offers.look_again([event.user_id]))
    events.on(Excluded, lambda event: offers.look_again([event.user_id]))
    events.answer(ManagedSettings, parts.get(Calls).settings)
    events.answer(RoleToPing, parts.get(Calls).lend)
    events.answer(HomeEntries, parts.get(OffersAtHome).entries)
