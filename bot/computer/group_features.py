"""Describes each move of a game for three or four, by the position it leaves, as a row of numbers.

It reads only what the seat on turn could see: of the other hands, their sizes. The divisors bring
each number to about 1. The weights were trained on exactly these rows: a change needs new ones.
"""

from collections.abc import Iterator

import numpy as np
from numpy import bitwise_count as count
from numpy.typing import ArrayLike, NDArray

from bot.computer.board import DOUBLES, SHOWING
from bot.computer.boards import (
    DECLINE,
    TILE_PIPS,
    list_ways,
    pips_in,
    tile_of,
)
from bot.computer.playouts import Choice, Lanes, Style

FEATURES = 140

_SHOWING = np.array(SHOWING)
_HEFT = 1.1**TILE_PIPS

# One number for each move, or several rows of them.
Features = Iterator[ArrayLike]


def describe_choice(lanes: Lanes, choice: Choice) -> NDArray[np.float32]:
    """One row for each of the choice's moves."""
    columns = np.zeros((FEATURES, len(choice.moves.ways)), np.float32)
    filled = 0
    for values in _Outlook(lanes, choice).describe():
        rows = len(values) if isinstance(values, np.ndarray) and values.ndim == 2 else 1
        columns[filled : filled + rows] = values
        filled += rows
    return columns.T


def _share(amounts: ArrayLike, whole: ArrayLike) -> NDArray[np.float32]:
    shares: NDArray[np.float32] = np.divide(amounts, whole, dtype=np.float32)
    return shares


class _Outlook:
    def __init__(self, lanes: Lanes, choice: Choice) -> None:
        self._lanes, self._seat = lanes, choice.seat
        self._at, self._ways = choice.moves
        held = lanes.hands[choice.seat].take(self._at)
        self._hand = held ^ tile_of(self._ways)
        self._unseen = lanes.off_table.take(self._at) ^ held
        self._stock = lanes.stock_sizes.take(self._at)
        self._boards = lanes.boards.after(choice.moves)
        self._fits = self._boards.fits()
        self._playable = np.bitwise_or.reduce(self._fits)
        self._pips = pips_in(self._hand)

    def describe(self) -> Features:
        yield from self._setting()
        yield from self._own_hand()
        yield from self._ends()
        yield from self._next_tile()
        yield from self._others()

    def _setting(self) -> Features:
        lanes, at, stock = self._lanes, self._at, self._stock
        declines, has_drawn = self._ways == DECLINE, lanes.drawn.take(at) > 0
        yield from (len(lanes.hands) == 3, lanes.rules.teams, lanes.rules.two_sided)
        yield lanes.styles[self._seat].take(at) == Style.FREE
        yield from (_share(lanes.needs[self._seat].take(at), 50), _share(stock, 5))
        # What is left over decides who gets more of a blocked stock.
        yield stock == np.arange(2)[:, None]
        yield stock % len(lanes.hands) == np.arange(1, 4)[:, None]
        yield from (declines, declines & ~has_drawn & (stock > 0), has_drawn)
        yield _share(lanes.idle_passes.take(at) * declines, 2)
        yield _share(TILE_PIPS.take(self._ways & 31), 6)

    def _own_hand(self) -> Features:
        hand, unseen, playable = self._hand, self._unseen, self._playable
        size, mine, theirs = count(hand), count(playable & hand), count(playable & unseen)
        yield from (_share(size, 3), size == np.arange(4)[:, None], _share(self._pips, 15))
        yield from (count(hand & DOUBLES), count(hand & DOUBLES & playable))
        yield from (_share(mine, 2), mine == 0, _share(theirs, 4), theirs == np.arange(3)[:, None])
        yield (mine == 0) & (theirs == 0)
        own, others = count(hand & _SHOWING[:, None]), count(unseen & _SHOWING[:, None])
        yield from (own, _share(others, 4))
        # The unseen tiles that can leave a number in this hand open, and numbers that none can.
        yield _share((others * (own > 0)).sum(axis=0), 15)
        yield (own * (others == 0)).sum(axis=0)
        yield from (_share((own > 0).sum(axis=0), 4), _share((own > 1).sum(axis=0), 2))

    def _ends(self) -> Features:
        fits = self._fits.reshape(2, 2, -1)
        mine, theirs = count(fits & self._hand), count(fits & self._unseen)
        # A tile that fits where no unseen one does is likely to be playable next turn too.
        yield (mine.sum(axis=0) * (theirs.sum(axis=0) == 0)).sum(axis=0)
        yield _share(pips_in(self._hand & self._playable), 10)
        showing = _SHOWING.take(self._boards.numbers)
        wider = [count(showing & self._hand), count(showing & self._unseen) / 3]
        rows = [mine, theirs / 2, self._boards.room(), wider, [self._boards.numbers / 3]]
        by_end = np.concatenate(rows, dtype=np.float32)
        # Which end is called A makes no difference, so the livelier one always comes first.
        liveliness = theirs.sum(axis=0) * 8 + mine.sum(axis=0)
        yield np.where(liveliness[1] > liveliness[0], by_end[:, ::-1], by_end).reshape(
            -1, len(self._at)
        )

    def _next_tile(self) -> Features:
        """What the chain would offer after one more tile, from another hand or from this one."""
        rows, ways = moves = list_ways(self._fits & (self._hand | self._unseen))
        after = np.bitwise_or.reduce(self._boards.after(moves).fits()) & ~tile_of(ways)
        hand = self._hand.take(rows)
        mine, theirs = count(after & hand), count(after & self._unseen.take(rows))
        is_mine = tile_of(ways) & hand > 0
        groups, size = rows + is_mine * len(self._at), 2 * len(self._at)
        totals = np.bincount(groups, minlength=size).clip(1)
        blocks = (mine == 0) & (theirs == 0)
        # The next seat most likely lays a heavy tile, and one that it has not passed over.
        lanes, following = self._lanes, (self._seat + 1) % len(self._lanes.hands)
        doubted = (lanes.lacks[following] | lanes.outweighed[following]).take(self._at.take(rows))
        odds = _HEFT.take(ways & 31) * np.where(tile_of(ways) & doubted, 0.1, 1) * ~is_mine
        all_odds = np.bincount(rows, odds, len(self._at)).clip(0.01)
        for trait in (blocks, mine == 0, mine / 2, theirs == 0, theirs / 4):
            yield (np.bincount(groups, trait, size) / totals).reshape(2, -1)
            yield np.bincount(rows, odds * trait, len(self._at)) / all_odds
        for trait in (blocks, (mine > 0) & (theirs == 0), mine > 0):
            yield (np.bincount(groups, trait, size) > 0).reshape(2, -1)

    def _others(self) -> Features:
        """A row for the next seat, the one opposite and the last. Of three, the last is twice."""
        lanes, players = self._lanes, len(self._lanes.hands)
        seats = (self._seat + np.array([[1], [2], [-1]])) % players
        at = seats * len(lanes.drawn) + self._at
        sizes, styles = count(lanes.hands.take(at)), lanes.styles.take(at)
        yield from (_share(sizes, 3), sizes == 1, sizes == 2, _share(lanes.needs.take(at), 50))
        yield from (styles == Style.HEAVIEST, styles == Style.FREE)
        possible = self._unseen & ~lanes.lacks.take(at)
        likely = possible & ~lanes.declined.take(at)
        likeliest = likely & ~lanes.outweighed.take(at)
        for pool in (possible, likely, likeliest):
            total = np.maximum(count(pool), 1)
            playable = _share(count(pool & self._playable), total)
            yield from (playable * 2, (1 - playable) ** sizes)
        pool = np.where((styles == Style.HEAVIEST) & (likeliest > 0), likeliest, self._unseen)
        pips = _share(pips_in(pool) * sizes, np.maximum(count(pool), 1))
        yield from (pips / 15, np.tanh(_share(pips - self._pips, 8)))
