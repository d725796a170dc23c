"""A match as it is stored. The enums' values are in users' databases: never change one."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from bot.engine.rules import Rules


class Status(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    FINISHED = "finished"
    STOPPED = "stopped"
    DESERTED = "deserted"
    EXPIRED = "expired"
    UNREACHABLE = "unreachable"
    UNREADABLE = "unreadable"

    @property
    def is_open(self) -> bool:
        return self in (Status.LOBBY, Status.PLAYING)


class Pace(StrEnum):
    BLITZ = "blitz"
    LIVE = "live"
    SLOW = "slow"


class Finish(StrEnum):
    """How a match with a result came to its end."""

    PLAYED_OUT = "played-out"
    RESIGNED = "resigned"
    WALKOUT = "walkout"
    # A contest's player never came, or was removed.
    FORFEIT = "forfeit"
    TIME_LIMIT = "time-limit"


class Stakes(StrEnum):
    """That a match is rated, or why not. Settled when it starts; a lobby is RATED or CASUAL."""

    RATED = "rated"
    CASUAL = "casual"
    COMPUTERS = "computers"
    ENOUGH_TODAY = "enough-today"
    HINTED = "hinted"
    HOUSE_RULES = "house-rules"
    SHORT = "short"


class Cause(StrEnum):
    DEAL = "deal"
    CHOSEN = "chosen"
    FORCED = "forced"
    TIMEOUT = "timeout"
    COMPUTER = "computer"


class Entry(NamedTuple):
    text: str
    cause: Cause


# Every match in memory keeps its whole log, and all but the deals are a few hundred entries.
shared_entry = lru_cache(maxsize=2048)(Entry)


class Audience(Enum):
    """Who sees a message that is not ephemeral."""

    ONE = auto()
    SEVERAL = auto()


class Delivery(NamedTuple):
    """What the bot can do in a kind of place. Ask this, and never which kind it is."""

    audience: Audience
    # The bot is a member, so there are managers, settings and channels that can be named.
    has_server: bool = False
    # Otherwise it writes only by answering a command or a tap, for 15 minutes after it.
    may_post: bool = True
    # Otherwise alerts stand in the chat itself, and hands do too.
    hands_by_dm: bool = False
    table_is_hand: bool = False
    # Time runs out only on someone whom an alert has reached.
    clock_needs_telling: bool = False
    # Otherwise the players share no place, and each has only their own DMs.
    has_channel: bool = True

    @property
    def has_company(self) -> bool:
        return self.audience is Audience.SEVERAL


SERVER = Delivery(Audience.SEVERAL, has_server=True, hands_by_dm=True)
OWN_DM = Delivery(Audience.ONE, table_is_hand=True)
# A friend's DM, a group DM, or a server that the bot is not in.
GUEST = Delivery(Audience.SEVERAL, may_post=False, clock_needs_telling=True)
# Between strangers. No command or tap comes from it, so it is not among DELIVERIES.
HANDS_ONLY = Delivery(Audience.SEVERAL, hands_by_dm=True, has_channel=False)
DELIVERIES = (SERVER, OWN_DM, GUEST)


class Venue(NamedTuple):
    """A place to play. `scope_id` names its boards: a server's, a person's own, or a chat's."""

    scope_id: int
    channel_id: int
    delivery: Delivery = SERVER

    @classmethod
    def private(cls, user_id: int, channel_id: int) -> "Venue":
        return cls(user_id, channel_id, OWN_DM)

    @classmethod
    def guest(cls, channel_id: int) -> "Venue":
        # Negative, as an old server shares its id with its first channel.
        return cls(-channel_id, channel_id, GUEST)

    @classmethod
    def stored(
        cls, scope_id: int, channel_id: int, *, by_token: bool, in_dm: bool = False
    ) -> "Venue":
        if scope_id == EVERYWHERE.scope_id:
            return cls(scope_id, channel_id, HANDS_ONLY)
        return cls(scope_id, channel_id, OWN_DM if in_dm else GUEST if by_token else SERVER)

    @property
    def in_server(self) -> bool:
        """Only then is `scope_id` a server's id."""
        return self.delivery.has_server


# The scope of matches across servers. No chat has this id, and its home is shard 0, with the DMs.
EVERYWHERE = Venue(-1, 0, HANDS_ONLY)


class Shard(NamedTuple):
    """One of Discord's shares of the servers."""

    number: int
    total: int

    def holds(self, venue: Venue) -> bool:
        return venue.in_server and (venue.scope_id >> 22) % self.total == self.number

    def may_carry(self, venue: Venue) -> bool:
        """Discord does not say which shard brings the taps of a server that the bot is not in."""
        return not venue.delivery.may_post or self.holds(venue)


@dataclass(frozen=True, slots=True)
class Seat:
    """A person, or with no `user_id` a computer of some `level`."""

    user_id: int | None
    name: str = ""
    level: str | None = None
    away: bool = False
    missed_turns: int = 0
    wants_stop: bool = False
    # While away: 1 for the first to have gone, and higher for each after.
    left_as: int = 0
    resigned: bool = False
    # The person's setting, here so that the clock needs nothing but the table.
    auto_draw: bool = True

    @property
    def is_person(self) -> bool:
        return self.user_id is not None

    @property
    def is_present(self) -> bool:
        return self.is_person and not self.away

    @property
    def is_forgotten(self) -> bool:
        return self.user_id is not None and self.user_id < 0


@dataclass(frozen=True, slots=True)
class TableInfo:
    """Everything about a match but its tiles, so anyone may see it."""

    id: int
    venue: Venue
    rules: Rules
    pace: Pace
    seats: tuple[Seat, ...]
    status: Status = Status.LOBBY
    turn_number: int = 0
    since: float = 0.0
    alerted: bool = False
    revision: int = 0
    # Without a table, a match holds no channel and lives in its players' hands.
    has_table: bool = True
    # What arranged the match, such as "challenge:7". No two matches have the same.
    source: str | None = None
    stakes: Stakes = Stakes.RATED
    finish: Finish = Finish.PLAYED_OUT
    opened_at: float = 0.0
    reminded: bool = False
    # Where the bot is a guest, that whoever is on turn has been told so.
    told: bool = False
    # In a lobby.
    host_is_quiet: bool = False
    joins: int = 0
    # For how long the host had done nothing at `since`.
    host_idle: float = 0.0
    # One match of many, which needs a winner, and whose players are called to it together.
    in_contest: bool = False
    is_last_deal: bool = False
    # True only of stored matches that began before a rating needed a move from everyone.
    is_rated_unplayed: bool = False

    def seat_of(self, user_id: int) -> int | None:
        return next((at for at, seat in enumerate(self.seats) if seat.user_id == user_id), None)

    @property
    def people(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.seats if seat.is_person)

    @property
    def computers(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.seats if not seat.is_person)

    @property
    def host(self) -> Seat | None:
        return next(iter(self.people), None)

    @property
    def is_solo(self) -> bool:
        return len(self.people) < 2

    @property
    def is_practice(self) -> bool:
        """One person's own match against computers, for which nobody else is waiting."""
        return self.is_solo and self.source is None and self.status is not Status.LOBBY

    def rivals_of(self, at: int) -> tuple[Seat, ...]:
        team = self.rules.team_of(at)
        return tuple(seat for other, seat in enumerate(self.seats) if other not in team)

    def may_claim(self, at: int) -> bool:
        return self.seats[at].is_present and all(rival.away for rival in self.rivals_of(at))


class SeatResult(NamedTuple):
    place: int
    won: bool
    points: int
    best_round: int
    rings: int


class Result(NamedTuple):
    board: str
    rated: bool
    seats: tuple[SeatResult, ...]
    # Of a full match's, 0 to 1. With None, nothing is done against farming.
    length: float | None = None
