"""Pairings, and the standings that follow from them. Seeds count from 1."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

NOBODY = 0
MIN_PLAYERS, MAX_PLAYERS = 3, 128


class System(StrEnum):
    SWISS = "swiss"
    KNOCKOUT = "knockout"


class Ending(StrEnum):
    """What the loser did, or with no winner both players."""

    ON_POINTS = ""
    RESIGNED = "resigned"
    NO_SHOW = "no-show"
    AWAY = "away"
    LEFT = "left"
    REMOVED = "removed"


class Pairing(NamedTuple):
    """`winner` is None until it is decided, and NOBODY if neither player came."""

    round: int
    board: int
    first: int
    second: int
    winner: int | None = None
    first_points: int = 0
    second_points: int = 0
    ending: Ending = Ending.ON_POINTS

    @classmethod
    def of(cls, round_number: int, board: int, first: int, second: int) -> "Pairing":
        """Someone with no opponent has a bye, which is won at once."""
        return cls(round_number, board, first, second, None if first and second else first + second)

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(seed for seed in (self.first, self.second) if seed)

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1


class Standing(NamedTuple):
    seed: int
    wins: int
    opponents_wins: int
    # Points scored, less points conceded.
    margin: int


def last_round(pairings: Sequence[Pairing]) -> int:
    return max((pairing.round for pairing in pairings), default=0)


def standings(players: int, pairings: Sequence[Pairing]) -> list[Standing]:
    """Best first: by wins, then opponents' wins, then margin, then seed."""
    decided = [pairing for pairing in pairings if pairing.winner is not None]
    wins = Counter(pairing.winner for pairing in decided)
    opposition, margin = Counter[int](), Counter[int]()
    for pairing in decided:
        if not pairing.is_bye:
            lead = pairing.first_points - pairing.second_points
            opposition.update({pairing.first: wins[pairing.second]})
            opposition.update({pairing.second: wins[pairing.first]})
            margin.update({pairing.first: lead, pairing.second: -lead})
    rows = [Standing(s, wins[s], opposition[s], margin[s]) for s in range(1, players + 1)]
    return sorted(rows, key=lambda row: (-row.wins, -row.opponents_wins, -row.margin, row.seed))
