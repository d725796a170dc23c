"""Plays thousands of rounds to their end at once, by the engine's rules.

Each array has a column, a lane, for every round. A turn includes its draw, so the same seat is on
turn in every lane and numpy can take them all in one step.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bot.computer.board import HEAVIER
from bot.computer.boards import (
    DECLINE,
    TILE_PIPS,
    Boards,
    Integers,
    Ways,
    list_ways,
    pips_in,
    tile_of,
)
from bot.engine.rules import Rules

_HEAVIER = np.array([*HEAVIER, 0, 0, 0, 0])


class Style(IntEnum):
    """How a seat plays in a lane."""

    HEAVIEST = 0
    ALWAYS_LAYS = 1
    FREE = 2


class Choice(NamedTuple):
    """The moves among which a seat must choose. `counts` says how many each lane has."""

    seat: int
    moves: Ways
    counts: Integers


# Answers with the place, among all of the choice's moves, of one move for each lane.
Chooser = Callable[["Lanes", Choice], Integers]


@dataclass(slots=True)
class Lanes:
    """Tiles are sets. What differs by seat has a row for each, and `stock` one for each tile.

    `lacks`, `declined` and `outweighed` are what all can see of a hand: the tiles passed over
    since its last tile came, those ever passed over, and those heavier than a tile that it laid.
    """

    rules: Rules
    boards: Boards
    hands: Integers
    stock: Integers
    needs: Integers
    styles: Integers
    lacks: Integers
    declined: Integers
    outweighed: Integers
    drawn: Integers
    idle_passes: Integers
    fits: Integers = field(init=False)
    off_table: Integers = field(init=False)
    stock_sizes: Integers = field(init=False)

    def __post_init__(self) -> None:
        self.fits = self.boards.fits()
        self.off_table = self.hands.sum(axis=0) + self.stock.sum(axis=0)
        self.stock_sizes = np.full(len(self.drawn), len(self.stock))

    def play_out(
        self, seat: int, choose: Chooser, rng: np.random.Generator, first: Integers | None = None
    ) -> Integers:
        """The points scored in this round, by seat. `first` is the way that each lane begins."""
        live = np.arange(len(self.drawn))
        last_seats = np.zeros_like(live)
        while live.size:
            moves = self._decide(seat, live, choose, rng) if first is None else Ways(live, first)
            if (drawing := self._make(seat, moves)).size:
                self._make(seat, self._decide(seat, drawing, choose, rng))
            last_seats[live] = seat
            live, seat, first = self._still_open(seat, live), (seat + 1) % len(self.hands), None
        return self._points(last_seats)

    def _decide(self, seat: int, live: Integers, choose: Chooser, rng: np.random.Generator) -> Ways:
        drawn, styles = self.drawn.take(live), self.styles[seat].take(live)
        fits = self.fits.take(live, axis=1) & np.where(drawn, drawn, self.hands[seat].take(live))
        is_free = (styles == Style.FREE) & (not self.rules.must_lay)
        if self.rules.no_stalling:
            is_free &= self.idle_passes.take(live) < len(self.hands)
        places, ways = list_ways(fits, is_free | ~fits.any(axis=0))
        counts = np.bincount(places)
        picks = best_of_each(TILE_PIPS.take(ways & 31) + rng.random(len(ways)), counts)
        thinks = (counts > 1) & (styles != Style.HEAVIEST)
        if (rows := np.flatnonzero(thinks.take(places))).size:
            moves = Ways(live.take(places.take(rows)), ways.take(rows))
            picks[thinks] = rows.take(choose(self, Choice(seat, moves, counts[thinks])))
        return Ways(live, ways.take(picks))

    def _make(self, seat: int, moves: Ways) -> Integers:
        """Returns the lanes that drew, whose turn goes on."""
        lays = moves.ways != DECLINE
        self._lay(seat, Ways(moves.columns[lays], moves.ways[lays]))
        lanes = moves.columns[~lays]
        playable = np.bitwise_or.reduce(self.fits.take(lanes, axis=1))
        keeps = self.drawn.take(lanes) > 0
        draws = ~keeps & (self.stock_sizes.take(lanes) > 0)
        self.lacks[seat][lanes] = playable | self.lacks[seat].take(lanes) * ~keeps
        self.declined[seat][lanes] |= playable
        self.idle_passes[lanes] += ~keeps & ~draws
        self.drawn[moves.columns] = 0
        drawing: Integers = lanes[draws]
        self.drawn[drawing] = self.stock[-self.stock_sizes.take(drawing), drawing]
        self.hands[seat][drawing] |= self.drawn.take(drawing)
        self.stock_sizes[drawing] -= 1
        return drawing

    def _lay(self, seat: int, moves: Ways) -> None:
        lanes, tiles = moves.columns, tile_of(moves.ways)
        playable = np.bitwise_or.reduce(self.fits.take(lanes, axis=1))
        heavier = playable & _HEAVIER.take(moves.ways & 31)
        self.outweighed[seat][lanes] |= heavier * (self.drawn.take(lanes) == 0)
        self.hands[seat][lanes] ^= tiles
        self.off_table[lanes] ^= tiles
        self.idle_passes[lanes] = 0
        grown = self.boards.after(moves)
        self.boards.keep(lanes, grown)
        self.fits[:, lanes] = grown.fits()

    def _still_open(self, seat: int, live: Integers) -> Integers:
        can_go_on = (self.fits.take(live, axis=1) & self.off_table.take(live)).any(axis=0)
        if not self.rules.no_stalling:
            can_go_on &= self.idle_passes.take(live) < len(self.hands)
        return live.compress(can_go_on & (self.hands[seat].take(live) > 0))

    def _points(self, last_seats: Integers) -> Integers:
        players, lanes, hands = len(self.hands), np.arange(len(last_seats)), self.hands.copy()
        went_out = hands == 0
        is_blocked = ~went_out.any(axis=0)
        draws = len(self.stock) - self.stock_sizes
        for place, tiles in enumerate(self.stock):
            receivers = (last_seats + 1 + place - draws) % players
            hands[receivers, lanes] |= tiles * (is_blocked & (place >= draws))
        pips = pips_in(hands)
        teams = np.array([self.rules.team_of(seat) for seat in range(players)])
        team_pips = pips[teams].sum(axis=1)
        is_lightest = team_pips == team_pips.min(axis=0)
        is_lightest &= is_lightest.sum(axis=0) == teams.shape[1]
        wins = np.where(is_blocked, is_lightest, went_out[teams].any(axis=1))
        return np.where(wins, pips.sum(axis=0) - team_pips, 0)


def best_of_each(scores: np.ndarray, counts: Integers) -> Integers:
    """The place of the highest score in each run of `counts` scores."""
    firsts = counts.cumsum() - counts
    is_best = scores == np.maximum.reduceat(scores, firsts).repeat(counts)
    places: Integers = np.maximum.reduceat(np.arange(len(scores)) * is_best, firsts)
    return places
