"""Gives matches their tables, hands and alerts."""

from bot.chat.matches.panels import MatchCards
from bot.features.play.cards import PlayCards
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    parts.provide(MatchCards, parts.get(PlayCards))
