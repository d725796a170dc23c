"""Keeps each server's seasons, and tells the features that ask about them."""

from bot.chat.events import Honours, SeasonNote
from bot.chat.keeper import Keeper
from bot.chat.settings_card import ClubOpened, ManagedSettings
from bot.features.seasons.commands import SeasonSetup
from bot.features.seasons.elsewhere import Elsewhere
from bot.features.seasons.keeper import Seasons
from bot.runtime.events import Events
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    events, elsewhere, choices = parts.get(Events), parts.get(Elsewhere), parts.get(SeasonSetup)
    parts.get(Keeper).keep(parts.get(Seasons))
    events.answer(SeasonNote, elsewhere.when_it_ends)
    events.answer(Honours, elsewhere.titles)
    events.answer(ManagedSettings, choices.settings)
    events.answer(ClubOpened, choices.open_club)
