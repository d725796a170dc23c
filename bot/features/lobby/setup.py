"""Gives matches their lobby cards, and takes the excluded out of lobbies."""

from bot.chat.events import Excluded
from bot.chat.matches.kit import LobbyCards
from bot.features.lobby.card import LobbyCard
from bot.runtime.events import Events
from bot.runtime.parts import Parts
from bot.tables.admission import Admission


def setup(parts: Parts) -> None:
    parts.provide(LobbyCards, parts.get(LobbyCard))
    admission = parts.get(Admission)
    parts.get(Events).on(Excluded, lambda event: admission.unseat_excluded(*event))
