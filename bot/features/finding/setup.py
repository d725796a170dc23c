"""Keeps waits, which end when their person plays or is forgotten."""

from bot.chat.events import BeingForgotten
from bot.chat.keeper import Keeper
from bot.features.finding.waiting_room import WaitingRoom
from bot.runtime.events import Events
from bot.runtime.parts import Parts
from bot.tables.events import TableChanged


def setup(parts: Parts) -> None:
    room, events = parts.get(WaitingRoom), parts.get(Events)
    parts.get(Keeper).keep(room)
    events.on(TableChanged, room.table_changed)
    events.answer(BeingForgotten, lambda leaving: room.end_waits_of(leaving.user_id))
