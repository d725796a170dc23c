"""Gives matches their tables, hands and alerts."""

from bot.chat.home import HomeEntries
from bot.chat.matches.kit import MatchCards
from bot.features.play.cards import PlayCards
from bot.features.play.own_matches import OwnMatches
from bot.runtime.events import Events
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    parts.provide(MatchCards, parts.get(PlayCards))
    parts.get(Events).answer(HomeEntries, parts.get(OwnMatches).for_home)
