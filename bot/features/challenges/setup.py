"""Keeps offers, which lapse when someone in them is forgotten."""

from bot.chat.events import Forgotten
from bot.chat.keeper import Keeper
from bot.features.challenges.keeper import Offers
from bot.runtime.events import Events
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    offers = parts.get(Offers)
    parts.get(Keeper).keep(offers)
    parts.get(Events).on(Forgotten, offers.lapse_broken)
