"""Keeps waits, which end when their person plays or is forgotten."""

from bot.chat.events import BeingForgotten, RoleToPing
from bot.chat.keeper import Keeper
from bot.chat.settings_card import ManagedSettings
from bot.features.finding.roles import PingRoles
from bot.features.finding.waiting_room import WaitingRoom
from bot.runtime.events import Events
from bot.runtime.parts import Parts
from bot.tables.events import TableChanged


def setup(parts: Parts) -> None:
    room, events = parts.get(WaitingRoom), parts.get(Events)
    parts.get(Keeper).keep(room)
    events.on(TableChanged, room.table_changed)
    events.answer(BeingForgotten, lambda leaving: room.end_waits_of(leaving.user_id))
    parts.get(Events).answer(ManagedSettings, parts.get(PingRoles).settings)
    parts.get(Events).answer(RoleToPing, parts.get(PingRoles).lend)
