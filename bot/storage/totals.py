"""Standings, ratings and leads, added up in memory from matches' results."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.storage.rating import Skill, after_match
from bot.storage.schema import leads, ratings, standings

ALL_SEASONS = 0
WHOLE_SEASON = ""
TABLES = (ratings, standings, leads)

# A table's row, in the order of its columns. The primary key comes first.
Values = tuple[Any, ...]

_UNRATED = Skill()


class Played(NamedTuple):
    """One seat's result."""

    match_id: int
    seat: int
    scope_id: int
    season: int
    user_id: int
    place: int
    length: float | None
    rated: bool = True
    former_lead: float = 0.0
    finished_at: float = 0.0
    time_zone: str = "UTC"
    board: str = ""
    name: str = ""
    won: bool = False
    points: int = 0


@dataclass
class Ladder:
    """One scope's season, by person and then rival.

    Small dicts of numbers, as growing or garbage-collecting one of a million would hold up play.
    """

    skills: dict[int, Skill] = field(default_factory=dict)
    leads: dict[int, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))
    met_at: dict[int, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))


def month_of(timestamp: float, zone: str = "UTC") -> str:
    day = datetime.fromtimestamp(timestamp, ZoneInfo(zone))
    return f"{day.year}-{day.month:02}"


class Totals:
    def __init__(self) -> None:
        # By scope and season.
        self.ladders: dict[tuple[int, int], Ladder] = defaultdict(Ladder)
        # By scope, board, season and month, and then by person.
        self._standings: dict[Values, dict[int, Values]] = defaultdict(dict)
        self._changes: list[Values] = []

    def count(self, match: Sequence[Played]) -> None:
        if not match:
            return
        first = match[0]
        month = month_of(first.finished_at, first.time_zone)
        periods = (ALL_SEASONS, WHOLE_SEASON), (first.season, WHOLE_SEASON), (ALL_SEASONS, month)
        for period in periods:
            board = self._standings[first.scope_id, first.board, *period]
            for seat in match:
                if seat.user_id is not None and seat.user_id > 0:
                    _, played, wins, points = board.get(seat.user_id, ("", 0, 0, 0))
                    board[seat.user_id] = (
                        seat.name,
                        played + 1,
                        wins + seat.won,
                        points + seat.points,
                    )

    def rate(self, match: Sequence[Played]) -> None:
        """`match` has the seats that count. An exclusion can leave fewer than two."""
        if len(match) >= 2 and match[0].rated:
            self._rate_in(ALL_SEASONS, match)
            self._rate_in(match[0].season, match)

    def _rate_in(self, season: int, match: Sequence[Played]) -> None:
        ladder, people = self.ladders[match[0].scope_id, season], [seat.user_id for seat in match]
        own_leads = [ladder.leads[person] for person in people]

        def lead(at: int, rival: int) -> float:
            return own_leads[at].get(people[rival], match[at].former_lead)

        before = [ladder.skills.get(person, _UNRATED) for person in people]
        after = after_match(before, tuple([seat.place for seat in match]), match[0].length, lead)
        for at, (skill, weight, gains) in enumerate(after):
            seat = match[at]
            ladder.skills[seat.user_id] = skill
            for rival, gain in gains.items():
                own_leads[at][people[rival]] = lead(at, rival) + gain
                # Nothing asks when they met in a season, and SQLite stores a 0 in no bytes.
                if season == ALL_SEASONS:
                    ladder.met_at[seat.user_id][people[rival]] = seat.finished_at
            self._changes.append(
                (seat.match_id, seat.seat, season, before[at].mu, skill.mu, skill.matches, weight)
            )

    def take_changes(self) -> list[Values]:
        """The rows of `rating_changes` since the last call."""
        changes, self._changes = self._changes, []
        return changes

    def size(self) -> int:
        """How many rows the three tables get."""
        size = sum(map(len, self._standings.values()))
        for ladder in self.ladders.values():
            size += len(ladder.skills) + sum(map(len, ladder.leads.values()))
        return size

    def rows(self, table: sa.Table, people: Collection[int] | None = None) -> Iterator[Values]:
        """In the order of the primary key: everyone's, or only those people's."""

        def among(known: Collection[int]) -> list[int]:
            return sorted(known if people is None else filter(known.__contains__, people))

        if table is standings:
            for period, board in sorted(self._standings.items()):
                yield from ((*period, person, *board[person]) for person in among(board))
            return
        for (scope_id, season), ladder in sorted(self.ladders.items()):
            for person in among(ladder.skills):
                if table is ratings:
                    yield scope_id, season, person, *ladder.skills[person]
                else:
                    met_at = ladder.met_at[person]
                    for rival, points in sorted(ladder.leads[person].items()):
                        yield scope_id, season, person, rival, points, met_at.get(rival, 0.0)
