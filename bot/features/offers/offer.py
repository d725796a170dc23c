"""A challenge, a rematch or a wait, from when it is offered until it holds nobody back any more.

A wait is an offer that names no opponent.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine.rules import Rules
from bot.storage.models import Pace, Seat, Stakes, TableInfo, Venue
from bot.tables.clock import LOBBY_SECONDS


class State(StrEnum):
    OPEN = "open"
    STARTED = "started"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"


class Answer(StrEnum):
    OFFERED = "offered"
    AWAITED = "awaited"
    YES = "yes"
    NO = "no"


# How long a closed offer is kept. A decline refuses its sender's next offer to that person,
# one that got no answer keeps the next from notifying, and a late Accept finds its match.
_KEPT_SECONDS = {
    State.STARTED: 3600,
    State.DECLINED: 3 * 3600,
    State.WITHDRAWN: 3600,
    State.LAPSED: 3600,
}
# A wait holds nobody back. This is time enough to put its messages right.
_WAIT_KEPT_SECONDS = 60
# Just within the life of the token with which its person is told that nobody came.
_LIVE_WAIT_SECONDS = 14 * 60


class Party(NamedTuple):
    seat: Seat
    answer: Answer


@dataclass(frozen=True, slots=True)
class Offer:
    venue: Venue
    rules: Rules
    pace: Pace
    # In the order of the seats, which makes the teams.
    parties: tuple[Party, ...]
    stakes: Stakes = Stakes.RATED
    rematch_of: int | None = None
    id: int = 0
    state: State = State.OPEN
    # When it lapses, or once closed, when it is deleted.
    until: float = 0.0
    message_id: int = 0
    is_shown: bool = True

    @property
    def source(self) -> str:
        return rematch_source(self.rematch_of) if self.rematch_of else f"challenge:{self.id}"

    @property
    def is_wait(self) -> bool:
        return len(self.parties) == 1

    @property
    def lifetime(self) -> float:
        is_brief = self.is_wait and self.pace is not Pace.SLOW
        return _LIVE_WAIT_SECONDS if is_brief else LOBBY_SECONDS[self.pace]

    @property
    def since(self) -> float:
        """When one that is still open was made."""
        return self.until - self.lifetime

    @property
    def sender_id(self) -> int:
        return self.sender.user_id or 0

    @property
    def info(self) -> TableInfo:
        """The match that it would be."""
        seats = tuple(party.seat for party in self.parties)
        return TableInfo(0, self.venue, self.rules, self.pace, seats, stakes=self.stakes)

    @property
    def sender(self) -> Seat:
        return next(seat for seat, answer in self.parties if answer is Answer.OFFERED)

    @property
    def awaited(self) -> tuple[int, ...]:
        return self.who(Answer.AWAITED)

    def who(self, *answers: Answer) -> tuple[int, ...]:
        return tuple(
            seat.user_id for seat, answer in self.parties if seat.user_id and answer in answers
        )

    def answer_of(self, user_id: int) -> Answer | None:
        """A wait awaits anyone in its channel."""
        answers = (answer for seat, answer in self.parties if seat.user_id == user_id)
        is_for_all = self.is_wait and self.venue.delivery.has_channel
        return next(answers, Answer.AWAITED if is_for_all else None)

    def covers(self, other: "Offer") -> bool:
        """Whether making `other` would be asking for this same match again."""
        if other.rematch_of:
            return self.rematch_of == other.rematch_of
        is_same_seats = {seat.user_id for seat in self.info.seats} == set(other.who(*Answer))
        return is_same_seats and self.venue.scope_id == other.venue.scope_id

    def answered(self, person: Seat, answer: Answer) -> "Offer":
        if self.is_wait:
            return replace(self, parties=(*self.parties, Party(person, answer)))
        parties = tuple(
            Party(person, answer) if party.seat.user_id == person.user_id else party
            for party in self.parties
        )
        return replace(self, parties=parties, is_shown=False)

    def unshown(self) -> "Offer":
        return replace(self, is_shown=False)

    def closed(self, state: State, now: float) -> "Offer":
        kept = _WAIT_KEPT_SECONDS if self.is_wait else _KEPT_SECONDS[state]
        return replace(self, state=state, until=now + kept, is_shown=False)

    def broken(self, now: float) -> "Offer":
        """Someone in it can no longer play it. A wait has lapsed only if nobody came."""
        return self.closed(State.WITHDRAWN if self.is_wait else State.LAPSED, now)

    def at(self, now: float) -> "Offer":
        """It lapses when its time is up, or when someone in it has deleted their data."""
        if self.state is not State.OPEN:
            return self
        if any(seat.is_forgotten for seat, _ in self.parties):
            return self.broken(min(now, self.until))
        return self.closed(State.LAPSED, self.until) if self.until <= now else self

    def holds_back(self, new: "Offer", last_played: Mapping[int, float], now: float) -> set[int]:
        """Whom this closed offer shields from a new one. Having played them since ends that."""
        if self.state in (State.OPEN, State.STARTED) or self.until <= now:
            return set()
        unwilling = self.who(Answer.NO) if self.state is State.DECLINED else self.awaited
        shielded = set(unwilling) & set(new.awaited)
        if new.rematch_of and new.rematch_of == self.rematch_of:
            return shielded
        if self.sender.user_id != new.sender.user_id:
            return set()
        closed_at = self.until - _KEPT_SECONDS[self.state]
        return {each for each in shielded if last_played.get(each, 0) < closed_at}


def wait_of(person: Seat, venue: Venue, target: int, pace: Pace) -> Offer:
    return Offer(venue, Rules(target), pace, (Party(person, Answer.OFFERED),))


def rematch_source(match_id: int) -> str:
    return f"rematch:{match_id}"
