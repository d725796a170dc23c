"""Gives matches their lobby cards."""

from bot.chat.matches.kit import LobbyCards
from bot.features.lobby.card import LobbyCard
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    parts.provide(LobbyCards, parts.get(LobbyCard))
