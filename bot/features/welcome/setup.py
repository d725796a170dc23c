"""Welcomes each server that the bot joins."""

from bot.chat.events import ServerChanged, ServerJoined
from bot.chat.keeper import Keeper
from bot.features.welcome.keeper import Welcomes
from bot.runtime.events import Events
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    welcomes, events = parts.get(Welcomes), parts.get(Events)
    parts.get(Keeper).keep(welcomes)
    events.on(ServerJoined, welcomes.arrived)
    events.on(ServerChanged, welcomes.arrived)
