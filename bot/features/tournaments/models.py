"""A tournament as it is stored. The enums' values are in users' databases: never change one."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from bot.features.tournaments.pairing.pairings import MIN_PLAYERS, Pairing, System, last_round
from bot.features.tournaments.pairing.systems import SYSTEMS
from bot.storage.models import Pace, Venue


class Stage(StrEnum):
    SIGN_UP = "sign-up"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    TOO_FEW = "too-few"
    # Nobody tapped Start, or the bot was away when it was due.
    MISSED = "missed"

    @property
    def is_open(self) -> bool:
        return self in (Stage.SIGN_UP, Stage.RUNNING)


class Attendance(StrEnum):
    PRESENT = "present"
    LEFT = "left"
    ABSENT = "absent"
    REMOVED = "removed"


class Entrant(NamedTuple):
    """A person, or with no `user_id` a computer."""

    number: int
    user_id: int | None
    name: str = ""
    seed: int = 0
    attendance: Attendance = Attendance.PRESENT
    place: int = 0
    has_title: bool = False

    @property
    def is_present(self) -> bool:
        return self.attendance is Attendance.PRESENT

    @property
    def reachable_id(self) -> int:
        """0 for a computer, and for someone who has been forgotten."""
        return max(0, self.user_id or 0)


class Plan(NamedTuple):
    """What the organiser chose. With no `starts_at`, it starts on their tap."""

    guild_id: int
    channel_id: int
    organiser_id: int
    title: str
    system: System
    target: int
    pace: Pace
    starts_at: float | None
    weekly: bool
    empty_weeks: int = 0
    fills: bool = True
    # What next week's start is counted from, if only this week's was moved.
    usual_start: float | None = None

    @property
    def venue(self) -> Venue:
        return Venue(self.guild_id, self.channel_id)

    @property
    def link(self) -> str:
        return f"https://discord.com/channels/{self.guild_id}/{self.channel_id}"


@dataclass(frozen=True)
class Tournament:
    id: int
    plan: Plan
    stage: Stage
    # When sign-up, the current round or the end began.
    since: float
    entrants: tuple[Entrant, ...] = ()
    pairings: tuple[Pairing, ...] = ()
    message_id: int = 0
    message_is_owed: bool = False
    moves: int = 0
    moves_told: int = 0
    reminded: bool = False
    pinged: bool = False
    event_id: int = 0
    event_digest: str = ""

    @cached_property
    def seeded(self) -> dict[int, Entrant]:
        return {each.seed: each for each in self.entrants if each.seed}

    @property
    def present(self) -> list[Entrant]:
        return [each for each in self.entrants if each.is_present]

    @property
    def people(self) -> list[Entrant]:
        return [each for each in self.present if each.user_id]

    @property
    def can_begin(self) -> bool:
        return bool(self.people) and (self.plan.fills or len(self.present) >= MIN_PLAYERS)

    @property
    def next_number(self) -> int:
        return 1 + max((0, *(each.number for each in self.entrants)))

    @property
    def active(self) -> set[int]:
        """The seeds that have not withdrawn."""
        return {seed for seed, each in self.seeded.items() if each.is_present}

    @cached_property
    def round(self) -> int:
        return last_round(self.pairings)

    @property
    def rounds(self) -> int:
        players = len(self.seeded) or max(MIN_PLAYERS, len(self.present))
        return SYSTEMS[self.plan.system].rounds(players)

    @property
    def current(self) -> list[Pairing]:
        return [each for each in self.pairings if each.round == self.round]

    @property
    def undecided(self) -> list[Pairing]:
        return [each for each in self.pairings if each.winner is None]

    def entrant(self, user_id: int) -> Entrant | None:
        return next((each for each in self.entrants if each.user_id == user_id), None)

    def pairing_of(self, entrant: Entrant) -> Pairing | None:
        return next((each for each in self.current if entrant.seed in each.players), None)

    def is_knocked_out(self, entrant: Entrant) -> bool:
        theirs = (each for each in self.pairings if entrant.seed in each.players)
        has_lost = any(each.winner not in (None, entrant.seed) for each in theirs)
        return has_lost and self.plan.system is System.KNOCKOUT

    def has_more_to_play(self, entrant: Entrant) -> bool:
        if not (self.stage.is_open and entrant.is_present) or self.is_knocked_out(entrant):
            return False
        return self.round < self.rounds or self.pairing_of(entrant) in self.undecided

    def may_come_back(self, entrant: Entrant) -> bool:
        """To a Swiss, for its next round."""
        is_swiss = self.plan.system is System.SWISS and self.stage is Stage.RUNNING
        return is_swiss and entrant.attendance is Attendance.ABSENT and self.round < self.rounds

    def source(self, pairing: Pairing) -> str:
        """Names the pairing's match, so that it cannot be started twice."""
        return f"tournament:{self.id}:{pairing.round}:{pairing.board}"


def id_in(source: str | None) -> int | None:
    return int(source.split(":")[1]) if source and source.startswith("tournament:") else None


def round_in(source: str) -> int:
    return int(source.split(":")[2])
