"""Seeded matches between computer players, and the statistics to compare them by."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from statistics import NormalDist
from typing import NamedTuple

from bot.computer.baselines import any_tile, heaviest_tile
from bot.computer.levels import Level, choose_move
from bot.computer.student import student_move
from bot.engine.match import Match
from bot.engine.moves import Move
from bot.engine.record import Json, to_record
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import SeatView, seat_view

Player = Callable[[SeatView, int], Move]

PLAYERS: dict[str, Player] = {
    **{level.value: partial(choose_move, level) for level in Level},
    "random": any_tile,
    "heaviest": heaviest_tile,
    "student": student_move,
}

_Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class Tally:
    """One side's results. Only decisions with a choice are counted and timed."""

    matches: int = 0
    wins: int = 0
    decisions: int = 0
    cpu_seconds: float = 0.0

    def add(self, other: "Tally") -> None:
        self.matches += other.matches
        self.wins += other.wins
        self.decisions += other.decisions
        self.cpu_seconds += other.cpu_seconds

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the win rate, which holds up near 0% and 100%."""
        squared = _Z_95**2
        centre = self.wins + squared / 2
        spread = _Z_95 * math.sqrt(self.wins * (1 - self.wins / self.matches) + squared / 4)
        total = self.matches + squared
        return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)


class Result(NamedTuple):
    """`tallies` are in the order of the sides, wherever they sat."""

    record: Json
    tallies: list[Tally]


def play_match(sides: list[str], seed: int, number: int, *, teams: bool = False) -> Result:
    """Match `number` of a series, counted from 1. Each match moves the sides on by one seat."""
    # Deals have a stream of their own, so that different players can be tried on the same ones.
    deals, whims = Random(f"deals {seed} {number}"), Random(f"moves {seed} {number}")
    side_at = [(seat + number - 1) % len(sides) for seat in range(len(sides))]
    tallies = [Tally(matches=1) for _ in sides]
    match = Match.begin(len(sides), Rules(teams=teams, no_stalling=True), _shuffled(deals))
    while not match.is_over:
        if match.needs_deal:
            match = match.deal(_shuffled(deals))
        view, side = seat_view(match, match.round.turn), side_at[match.round.turn]
        match = match.play(_decide(PLAYERS[sides[side]], view, whims, tallies[side]))
    for seat in match.winners:
        tallies[side_at[seat]].wins = 1
    return Result(to_record(match) | {"seats": [sides[side] for side in side_at]}, tallies)


def _decide(player: Player, view: SeatView, whims: Random, tally: Tally) -> Move:
    if len(view.legal) == 1:
        return view.legal[0]
    started = time.process_time()
    move = player(view, whims.getrandbits(64))
    tally.cpu_seconds += time.process_time() - started
    tally.decisions += 1
    return move


def _shuffled(deals: Random) -> tuple[Tile, ...]:
    return tuple(deals.sample(ALL_TILES, len(ALL_TILES)))
