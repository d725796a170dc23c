"""Keeps each server's daily post, and puts it on the managers' card."""

from bot.chat.keeper import Keeper
from bot.chat.settings_card import ClubOpened, ManagedSettings
from bot.features.daily.commands import DailyPostSetup
from bot.features.daily.poster import DailyPosts
from bot.runtime.events import Events
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    parts.get(Keeper).keep(parts.get(DailyPosts))
    parts.get(Events).answer(ManagedSettings, parts.get(DailyPostSetup).settings)
    parts.get(Events).answer(ClubOpened, parts.get(DailyPostSetup).open_club)
