"""Puts a server's own settings on the managers' card, and takes up unfinished recounts."""

from bot.chat.keeper import Keeper
from bot.chat.recounts import Recounts
from bot.chat.settings_card import ManagedSettings
from bot.features.admin.commands import ServerAdmin
from bot.features.admin.language import ServerLanguage
from bot.features.admin.zone import ServerZone
from bot.runtime.events import Events
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    parts.get(Keeper).keep(parts.get(Recounts))
    for part in (parts.get(ServerAdmin), parts.get(ServerZone), parts.get(ServerLanguage)):
        parts.get(Events).answer(ManagedSettings, part.settings)
