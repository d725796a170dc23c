"""Keeps tournaments and their messages, and names them to the features that ask."""

from bot.chat.events import (
    BeingForgotten,
    DailyNews,
    Forgotten,
    HandTried,
    Honours,
    OtherHistories,
    ServerChanged,
)
from bot.chat.keeper import Keeper
from bot.features.tournaments.elsewhere import Elsewhere
from bot.features.tournaments.keeper import TournamentMessages, Tournaments
from bot.features.tournaments.roles import ChampionRole
from bot.features.tournaments.watching import Watching
from bot.runtime.events import Events
from bot.runtime.parts import Parts
from bot.tables.events import TableChanged


def setup(parts: Parts) -> None:
    tournaments, messages = parts.get(Tournaments), parts.get(TournamentMessages)
    keeper, events, elsewhere = parts.get(Keeper), parts.get(Events), parts.get(Elsewhere)
    keeper.keep(tournaments)
    keeper.keep(messages)
    events.on(TableChanged, tournaments.table_changed)
    events.on(TableChanged, parts.get(Watching).table_changed)
    events.on(HandTried, messages.hand_tried)
    events.on(ServerChanged, parts.get(ChampionRole).server_changed)
    events.on(Forgotten, tournaments.wake_left)
    events.answer(BeingForgotten, tournaments.withdraw)
    events.answer(DailyNews, elsewhere.next_one)
    events.answer(Honours, elsewhere.titles)
    events.answer(OtherHistories, elsewhere.past_ones)
