"""Why one move is better than another: a fact about the two positions that they leave.

Every reason is worked out from what the seat could see. The interfaces put them into words.
"""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from bot.computer.board import (
    DOUBLES,
    NUMBERS,
    SHOWING,
    Board,
    Tiles,
    each_tile,
    pips_of,
    tile_set,
    unseen_tiles,
)
from bot.computer.clues import gather_clues
from bot.engine.lattice import Bend
from bot.engine.moves import Action, Lay, Move, Side
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import SeatView


class Why(Enum):
    """What the better move does and the other does not. `n` is its figure, `m` the other's."""

    GOES_OUT = auto()
    FORCES_WIN = auto()  # of n points, where the other wins nothing
    WINS_MORE = auto()  # n points rather than m, with perfect play
    LOSES_LESS = auto()  # n points rather than m, with perfect play
    BLOCKS = auto()  # the round, with n pips in hand
    AVOIDS_BLOCK = auto()  # with m pips in hand
    SAVES_LAST_TILE = auto()  # instead of going out
    LEAVES_NOTHING = auto()  # no unseen tile fits, rather than m
    SHUTS_NUMBER = auto()  # n is open, and no unseen tile fits there
    RESERVES = auto()  # the tile fits an end that takes no unseen one
    HOLDS_RESERVE = auto()  # so the tile can wait
    PASSED_OVER = auto()  # the next player drew or passed on every unseen tile that fits
    HELPS_PARTNER = auto()  # n tiles fit that the partner has not passed over, rather than m
    KEEPS_PLAYABLE = auto()  # the tile
    FEWER_REPLIES = auto()  # n unseen tiles fit, rather than m
    ALWAYS_ANSWERS = auto()  # the hand can follow every unseen tile that fits
    MORE_ANSWERS = auto()  # the hand can follow n% of the unseen tiles that fit, rather than m%
    SHEDS_DOUBLE = auto()  # the tile
    SHEDS_PIPS = auto()  # n are left, rather than m
    MORE_OPTIONS = auto()  # n of the hand's tiles fit, rather than m
    KEEPS_NUMBER = auto()  # the hand's last n
    LAYS_INSTEAD = auto()  # of drawing or passing
    FORCES_LAY = auto()  # after this pass the next player who can lay must
    TAKES_LAST = auto()  # tile of the stock
    KEEPS_TILE = auto()  # the tile, by drawing or passing
    MORE_ROOM = auto()  # n of the four bends are free, rather than m
    LESS_ROOM = auto()
    OWN_NUMBER = auto()  # n is open, and the hand holds it
    UNEXPLAINED = auto()


class Reason(NamedTuple):
    why: Why
    n: int = 0
    m: int = 0
    tile: Tile | None = None


def explain(
    view: SeatView, better: Move, worse: Move, solved: Mapping[Move, int] | None = None
) -> Reason:
    """The weightiest fact in the better move's favour. `solved` holds an endgame's results."""
    good, bad = _After(view, better), _After(view, worse)
    if not good.hand:
        return Reason(Why.GOES_OUT)
    if solved and (n := solved[better]) > (m := solved[worse]):
        if n <= 0:
            return Reason(Why.LOSES_LESS, -n, -m)
        return Reason(Why.WINS_MORE, n, m) if m > 0 else Reason(Why.FORCES_WIN, n)
    facts = [*_endings(good, bad), *_squeeze(view, good, bad), *_own_hand(good, bad)]
    facts += [*_holding_back(view, good, bad), *_ends(view, good, bad)]
    return max(facts, key=lambda fact: fact[0], default=(0, Reason(Why.UNEXPLAINED)))[1]


class _After:
    """The position that a move leaves, with no tile drawn yet."""

    def __init__(self, view: SeatView, move: Move) -> None:
        self.move = move
        self.tile = move.tile if isinstance(move, Lay) else None
        self.board, self.hand = Board.of(view.public.chain), tile_set(view.hand)
        if isinstance(move, Lay):
            self.board, self.hand = self.board.after(move), self.hand ^ tile_set([move.tile])
        self.unseen = unseen_tiles(view)
        self.replies, self.options = (
            self.board.playable & self.unseen,
            self.board.playable & self.hand,
        )
        self.blocks = not self.replies | self.options
        a_left, a_right, b_left, b_right = self.board.fits
        self.reserved = 0
        self.shut_numbers = set()
        for (*_, number), fits in zip(
            self.board.ends, (a_left | a_right, b_left | b_right), strict=True
        ):
            self.reserved |= 0 if fits & self.unseen else fits & self.hand
            if SHOWING[number] & self.unseen and not SHOWING[number] & self.replies:
                self.shut_numbers.add(number)
        self.unanswered = 0
        for tile, board in self.board.successors(self.unseen):
            if not board.playable & self.hand:
                self.unanswered |= 1 << tile

    def numbers(self) -> set[int]:
        return {number for number in NUMBERS if SHOWING[number] & self.hand}


# A fact, after a weight that says how much it usually matters.
_Facts = Iterator[tuple[float, Reason]]


def _heaviest(tiles: Tiles) -> Tile:
    return max((ALL_TILES[tile] for tile in each_tile(tiles)), key=lambda tile: tile.pips)


def _endings(good: _After, bad: _After) -> _Facts:
    if not bad.hand:
        yield 21, Reason(Why.SAVES_LAST_TILE)
    elif good.blocks and not bad.blocks:
        yield 20, Reason(Why.BLOCKS, pips_of(good.hand))
    elif bad.blocks and not good.blocks:
        yield 20, Reason(Why.AVOIDS_BLOCK, m=pips_of(bad.hand))


def _squeeze(view: SeatView, good: _After, bad: _After) -> _Facts:
    """What the others can do next."""
    n, m = good.replies.bit_count(), bad.replies.bit_count()
    if n < m and not good.blocks:
        yield (
            (1.5 + m - n, Reason(Why.FEWER_REPLIES, n, m))
            if n
            else (12, Reason(Why.LEAVES_NOTHING, m=m))
        )
    if n <= m and (shut := good.shut_numbers - bad.shut_numbers):
        yield 2 + m - n, Reason(Why.SHUTS_NUMBER, min(shut))
    clues = gather_clues(view.public)
    following = clues[(view.seat + 1) % len(clues)]
    open_to_them = [after.replies & ~following.lacks() for after in (good, bad)]
    if n and not following.draws_by_choice and not open_to_them[0] and open_to_them[1]:
        yield 8, Reason(Why.PASSED_OVER)
    if view.public.rules.teams:
        lacks = clues[(view.seat + 2) % len(clues)].lacks()
        n, m = (good.replies & ~lacks).bit_count(), (bad.replies & ~lacks).bit_count()
        if n > m and bad.replies & lacks:
            yield n - m, Reason(Why.HELPS_PARTNER, n, m)


def _own_hand(good: _After, bad: _After) -> _Facts:
    """What the hand can do next, and what it is left with."""
    if good.reserved and not bad.reserved:
        why = Why.RESERVES if good.tile else Why.HOLDS_RESERVE
        yield 9, Reason(why, tile=_heaviest(good.reserved))
    if good.tile and (n := good.options.bit_count()) > (m := bad.options.bit_count()):
        playable = Reason(Why.KEEPS_PLAYABLE, tile=_heaviest(good.options))
        yield (1 + 1.5 * (n - m), Reason(Why.MORE_OPTIONS, n, m)) if m else (5.5, playable)
    if good.replies and bad.replies:
        ours, theirs = (1 - a.unanswered.bit_count() / a.replies.bit_count() for a in (good, bad))
        if ours > theirs + 0.05:
            why = Why.MORE_ANSWERS if good.unanswered else Why.ALWAYS_ANSWERS
            yield 8 * (ours - theirs), Reason(why, round(100 * ours), round(100 * theirs))
    if good.tile and bad.hand & ~good.hand & DOUBLES:
        yield 4, Reason(Why.SHEDS_DOUBLE, tile=good.tile)
    if good.tile and bad.tile and (pips := good.tile.pips - bad.tile.pips) > 0:
        yield 0.7 * pips, Reason(Why.SHEDS_PIPS, pips_of(good.hand), pips_of(bad.hand))
    if kept := good.numbers() - bad.numbers():
        wanted = max(sorted(kept), key=lambda number: (SHOWING[number] & good.unseen).bit_count())
        yield 1 + (SHOWING[wanted] & good.unseen).bit_count() / 2, Reason(Why.KEEPS_NUMBER, wanted)


def _ends(view: SeatView, good: _After, bad: _After) -> _Facts:
    """Slighter facts, for moves that differ in little else."""
    chain = view.public.chain
    chains = [chain.lay(a.move) if isinstance(a.move, Lay) else chain for a in (good, bad)]
    n, m = (sum(each.has_room(side, bend) for side in Side for bend in Bend) for each in chains)
    if n != m:
        yield 0.3, Reason(Why.MORE_ROOM if n > m else Why.LESS_ROOM, n, m)
    ours, theirs = ({end.number for end in each.ends} for each in chains)
    if opened := (ours - theirs) & good.numbers():
        yield 0.2, Reason(Why.OWN_NUMBER, min(opened))


def _holding_back(view: SeatView, good: _After, bad: _After) -> _Facts:
    public = view.public
    if good.tile and not bad.tile:
        yield 5, Reason(Why.LAYS_INSTEAD)
    if bad.tile and not good.tile:
        yield 1, Reason(Why.KEEPS_TILE, tile=bad.tile)
        if good.move is Action.DRAW and public.stock_size == 1:
            yield 3, Reason(Why.TAKES_LAST)
        is_idle = good.move is Action.PASS and not view.drawn
        if is_idle and public.rules.forces_lay(public.idle_passes + 1, len(public.scores)):
            yield 7, Reason(Why.FORCES_LAY)
