"""What a good player counts, from the table and their own hand alone."""

from functools import cached_property
from typing import NamedTuple

from bot.computer.board import Board, Tiles, each_tile, pips_of, tile_set, unseen_tiles
from bot.engine.chain import Chain
from bot.engine.moves import Lay, Move, Side
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import PublicView, SeatView


class Declined(NamedTuple):
    """The numbers on which a player drew or passed this round, and the tiles that fitted then."""

    numbers: frozenset[int] = frozenset()
    tiles: Tiles = 0


class Count(NamedTuple):
    """How a blocked round would be counted, once the stock is dealt out.

    The player's side has the `pips` of their hand and `own` unseen tiles, and the rival side with
    fewest tiles has `rival` of them. There are `unseen` in all, with `unseen_pips`.
    """

    pips: int
    own: int
    rival: int
    unseen: int
    unseen_pips: int

    @property
    def is_lighter(self) -> bool:
        """With each unseen tile taken at the average."""
        return self.pips * self.unseen < (self.rival - self.own) * self.unseen_pips


def listed(tiles: Tiles) -> tuple[Tile, ...]:
    return tuple(ALL_TILES[tile] for tile in each_tile(tiles))


def fitting(board: Board, side: Side) -> Tiles:
    left, right = board.fits[2:] if side is Side.B else board.fits[:2]
    return left | right


def declined_by(public: PublicView, seat: int) -> Declined:
    opening = public.chain.laid[0].tile
    board = Board.of(Chain.opened_with(opening, two_sided=public.rules.two_sided))
    on_table, numbers, tiles = tile_set([opening]), set(), 0
    for mover, move in public.history:
        if isinstance(move, Lay):
            board, on_table = board.after(move), on_table | tile_set([move.tile])
        elif mover == seat:
            # An end that takes no tile says nothing about a hand.
            numbers |= {board.ends[s].number for s in Side if fitting(board, s) & ~on_table}
            tiles |= board.playable
    return Declined(frozenset(numbers), tiles)


class Outlook:
    """What the seat on turn can count before it moves."""

    def __init__(self, view: SeatView) -> None:
        self.view, self.public = view, view.public
        self.board, self.hand = Board.of(view.public.chain), tile_set(view.hand)
        self.unseen = unseen_tiles(view)
        self.next_seat = (view.seat + 1) % len(view.public.hand_sizes)

    @cached_property
    def unlikely(self) -> Tiles:
        """The tiles that the next player has drawn or passed on, unless they must hold them."""
        if self.public.hand_sizes[self.next_seat] == self.unseen.bit_count():
            return 0
        return declined_by(self.public, self.next_seat).tiles


class After:
    """The position that a move leaves. A draw has not brought its tile yet."""

    def __init__(self, outlook: Outlook, move: Move) -> None:
        self.outlook, self.move = outlook, move
        self.board, self.hand, self.shed = outlook.board, outlook.hand, 0
        if isinstance(move, Lay):
            self.board, self.shed = self.board.after(move), move.tile.pips
            self.hand ^= tile_set([move.tile])
        self.holds_back = not isinstance(move, Lay)
        self.replies = self.board.playable & outlook.unseen
        self.options = self.board.playable & self.hand

    @property
    def blocks(self) -> bool:
        public, view = self.outlook.public, self.outlook.view
        if not self.holds_back:
            return bool(self.hand) and not self.replies | self.options
        is_idle = not (public.stock_size or view.drawn or public.rules.no_stalling)
        return is_idle and public.idle_passes + 1 == len(public.hand_sizes)

    @cached_property
    def unanswered(self) -> Tiles:
        """The replies that no tile of the hand could follow."""
        return sum({1 << tile for tile, board in self._next if not board.playable & self.hand})

    @cached_property
    def traps(self) -> Tiles:
        """The replies with which the next player would block the round on a heavier hand."""
        outlook = self.outlook
        if outlook.public.hand_sizes[outlook.next_seat] == 1:
            return 0
        blocking = {
            1 << tile
            for tile, board in self._next
            if not board.playable & (self.hand | outlook.unseen ^ 1 << tile)
        }
        return sum(reply for reply in blocking if not self.count(reply).is_lighter)

    def count(self, reply: Tiles = 0) -> Count:
        """If this move blocked the round, or else the next player's reply did."""
        outlook, public, seat = self.outlook, self.outlook.public, self.outlook.view.seat
        tiles, unseen = list(public.hand_sizes), outlook.unseen ^ reply
        tiles[seat] = 0
        tiles[outlook.next_seat] -= bool(reply)
        for dealt in range(public.stock_size):
            tiles[(outlook.next_seat + bool(reply) + dealt) % len(tiles)] += 1
        sides = {
            team: sum(tiles[each] for each in team)
            for team in map(public.rules.team_of, range(len(tiles)))
        }
        own = sides.pop(public.rules.team_of(seat))
        rival = min(sides.values())
        return Count(pips_of(self.hand), own, rival, unseen.bit_count(), pips_of(unseen))

    @cached_property
    def _next(self) -> list[tuple[int, Board]]:
        return list(self.board.successors(self.replies))


def blocking_moves(view: SeatView) -> list[Move]:
    outlook = Outlook(view)
    return [move for move in view.legal if After(outlook, move).blocks]
