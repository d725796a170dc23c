"""What happens in Discord, and what features ask of whichever others have something to add."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Button
from bot.i18n.translator import Translator
from bot.runtime.events import Question
from bot.storage.models import Venue
from bot.tables.table import Table


class Chatted(NamedTuple):
    """Someone else wrote. In a DM the scope is that person."""

    scope_id: int
    channel_id: int


class MessageDeleted(NamedTuple):
    guild_id: int | None
    channel_id: int
    message_id: int


class ChannelDeleted(NamedTuple):
    guild_id: int
    channel_id: int


class ServerChanged(NamedTuple):
    """Its roles, channels or settings have, so what was refused there may now be allowed."""

    guild_id: int


class ServerJoined(NamedTuple):
    guild_id: int


class ServerLeft(NamedTuple):
    guild_id: int


class EventsMissed:
    """Any message may have been deleted unnoticed, which only an edit will reveal."""


class HandTried(NamedTuple):
    """A player's first DM of a match has been delivered, or refused."""

    source: str | None


@dataclass
class BeingForgotten(Question[None]):
    """The last moment at which the person's id means anything."""

    user_id: int


class Forgotten(NamedTuple):
    user_id: int


class Excluded(NamedTuple):
    """It is stored. The person loses their place in whatever has not begun in that server."""

    guild_id: int
    user_id: int


@dataclass
class DailyNews(Question[str]):
    """A paragraph for a server's daily post."""

    tr: Translator
    venue: Venue
    now: float
    opens_week: bool


class Medallist(NamedTuple):
    """`name` is unescaped, and None for someone who keeps theirs out of the bot's posts."""

    place: int
    user_id: int
    name: str | None
    score: int


@dataclass
class DealPodium(Question[list[Medallist]]):
    """A scope's top three in the daily deal, both days included, by each week's best five."""

    scope_id: int
    first_day: date
    last_day: date


@dataclass
class RatingPodium(Question[list[Medallist]]):
    """A season's first three places by rating."""

    guild_id: int
    season: int


@dataclass
class SeasonNote(Question[str]):
    """A line for a season's leaderboard."""

    tr: Translator
    guild_id: int
    season: int


@dataclass
class RoleToPing(Question[int]):
    """The server's role, if it can be pinged now. With `is_taken`, it then rests for an hour."""

    guild_id: int
    is_taken: bool = False


class ContestWords(NamedTuple):
    heading: str
    # Once the match is over.
    what_next: str | None
    buttons: tuple[Button, ...]


@dataclass
class AboutContest(Question[ContestWords]):
    """What a hand says of whatever its match is one of."""

    tr: Translator
    table: Table
    seat: int


@dataclass
class Honours(Question[str]):
    """A line for a person's statistics. If they are public, the whole channel reads it."""

    request: Request
    user_id: int
    is_public: bool


@dataclass
class OtherHistories(Question[Button]):
    """A button to put beside the list of past matches."""

    request: Request
