"""A match as it is stored. The enums' values are in users' databases: never change one."""

from dataclasses import dataclass
from enum import StrEnum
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
    LIVE = "live"
    SLOW = "slow"


class Cause(StrEnum):
    DEAL = "deal"
    CHOSEN = "chosen"
    FORCED = "forced"
    TIMEOUT = "timeout"
    COMPUTER = "computer"


class Entry(NamedTuple):
    text: str
    cause: Cause


class Venue(NamedTuple):
    """`scope_id` is the server, or the person when the match is played in a DM."""

    scope_id: int
    channel_id: int
    in_dm: bool = False


class Shard(NamedTuple):
    """One of Discord's shares of the servers."""

    number: int
    total: int

    def holds(self, venue: Venue) -> bool:
        return not venue.in_dm and (venue.scope_id >> 22) % self.total == self.number


@dataclass(frozen=True, slots=True)
class Seat:
    """A person, or with no `user_id` a computer of some `level`."""

    user_id: int | None
    name: str = ""
    level: str | None = None
    away: bool = False
    missed_turns: int = 0
    wants_stop: bool = False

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
