"""Keeps tournaments and their messages, and names them to the features that ask."""

from bot.chat.events import (
    AboutContest,
    BeingForgotten,
    DailyNews,
    Excluded,
    Forgotten,
    HandTried,
    Honours,
    OtherHistories,
    ServerChanged,
    ServerLeft,
)
from bot.chat.home import HomeEntries
from bot.chat.keeper import Keeper
from bot.chat.settings_card import ClubOpened, ManagedSettings
from bot.features.tournaments.elsewhere import Elsewhere
from bot.features.tournaments.hands import Hands
from bot.features.tournaments.keeper import TournamentMessages, Tournaments
from bot.features.tournaments.managing.choices import TournamentSetup
from bot.features.tournaments.managing.roles import ChampionRole
from bot.features.tournaments.managing.weekly import WeeklyNight
from bot.features.tournaments.schedule.discord_events import DiscordEvents
from bot.features.tournaments.watching import Watching
from bot.runtime.events import Events
from bot.runtime.parts import Parts
from bot.tables.events import TableChanged


def setup(parts: Parts) -> None:
    tournaments, messages = parts.get(Tournaments), parts.get(TournamentMessages)
    keeper, events, elsewhere = parts.get(Keeper), parts.get(Events), parts.get(Elsewhere)
    keeper.keep(tournaments)
    keeper.keep(messages)
    keeper.keep(parts.get(DiscordEvents))
    events.on(TableChanged, tournaments.table_changed)
    events.on(TableChanged, parts.get(Watching).table_changed)
    events.on(HandTried, messages.hand_tried)
    events.on(ServerChanged, parts.get(ChampionRole).server_changed)
    events.on(ServerLeft, tournaments.server_left)
    events.on(Excluded, tournaments.excluded)
    events.on(Forgotten, tournaments.wake_left)
    events.answer(BeingForgotten, tournaments.withdraw)
    events.answer(DailyNews, elsewhere.coming)
    events.answer(HomeEntries, elsewhere.for_home)
    events.answer(AboutContest, parts.get(Hands).words)
    events.answer(ManagedSettings, parts.get(TournamentSetup).settings)
    events.answer(ManagedSettings, parts.get(WeeklyNight).settings)
    events.answer(ClubOpened, parts.get(WeeklyNight).open_club)
    events.answer(Honours, elsewhere.titles)
    events.answer(OtherHistories, elsewhere.past_ones)
