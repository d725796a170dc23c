"""One round, from the deal to its score. Seats count from 0."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from bot.engine.chain import Chain
from bot.engine.errors import Fault, IllegalMoveError, InvalidError
from bot.engine.moves import Action, Lay, Move
from bot.engine.rules import HAND_SIZES, Rules
from bot.engine.tiles import ALL_TILES, Tile, count_pips

Hand = tuple[Tile, ...]


class Played(NamedTuple):
    seat: int
    move: Move


_shared_played = lru_cache(maxsize=1024)(Played)


class Ending(StrEnum):
    OUT = "out"
    RING = "ring"
    NOTHING_FITS = "nothing-fits"
    ALL_PASSED = "all-passed"


class Outcome(NamedTuple):
    """`winners` is one seat, two partners (first the one who went out), or none after a tie."""

    ending: Ending
    winners: tuple[int, ...]
    points: int


@dataclass(frozen=True, slots=True)
class Round:
    rules: Rules
    deal: tuple[Tile, ...]
    hands: tuple[Hand, ...]
    stock: tuple[Tile, ...]
    chain: Chain
    opener: int
    turn: int
    history: tuple[Played, ...] = ()
    drawn: Tile | None = None
    idle_passes: int = 0
    outcome: Outcome | None = None

    @classmethod
    def dealt(cls, deal: tuple[Tile, ...], players: int, rules: Rules) -> "Round":
        """Hand out the tiles in order and lay the opening one."""
        _check_deal(deal)
        size = HAND_SIZES[players]
        opening = max(deal[: size * players], key=opening_rank)
        opener = deal.index(opening) // size
        hands = tuple(
            _without(deal[seat * size : (seat + 1) * size], opening) for seat in range(players)
        )
        chain = Chain.opened_with(opening, two_sided=rules.two_sided)
        stock = deal[size * players :]
        return cls(rules, deal, hands, stock, chain, opener, turn=(opener + 1) % players)

    def legal_moves(self) -> tuple[Move, ...]:
        if self.outcome:
            return ()
        if self._must_lay():
            return self._lays()
        return (*self._lays(), Action.DRAW if self.stock and not self.drawn else Action.PASS)

    def play(self, move: Move) -> "Round":
        """The round after the seat on turn makes this move."""
        if self.outcome:
            raise IllegalMoveError(Fault.ROUND_OVER)
        if isinstance(move, Lay):
            return self._lay(move)
        return self._draw() if move is Action.DRAW else self._pass()

    def _lays(self) -> tuple[Lay, ...]:
        return tuple(self.chain.lays([self.drawn] if self.drawn else sorted(self.hands[self.turn])))

    def _must_lay(self) -> bool:
        return self.rules.forces_lay(self.idle_passes, len(self.hands)) and bool(self._lays())

    def _draw(self) -> "Round":
        if self.drawn or not self.stock:
            raise IllegalMoveError(Fault.CANNOT_DRAW)
        if self._must_lay():
            raise IllegalMoveError(Fault.MUST_LAY)
        return replace(
            self,
            hands=self._hands_with((*self.hands[self.turn], self.stock[0])),
            stock=self.stock[1:],
            drawn=self.stock[0],
            history=(*self.history, _shared_played(self.turn, Action.DRAW)),
        )

    def _pass(self) -> "Round":
        if self._must_lay():
            raise IllegalMoveError(Fault.MUST_LAY)
        if self.stock and not self.drawn:
            raise IllegalMoveError(Fault.MUST_DRAW)
        idle_passes = 0 if self.drawn else self.idle_passes + 1
        after = self._next_turn(Action.PASS, self.hands, self.chain, idle_passes)
        if idle_passes == len(self.hands) and not self.rules.no_stalling:
            return after._blocked(Ending.ALL_PASSED)
        return after

    def _lay(self, move: Lay) -> "Round":
        if move.tile not in self.hands[self.turn]:
            raise IllegalMoveError(Fault.NOT_IN_HAND)
        if self.drawn and move.tile != self.drawn:
            raise IllegalMoveError(Fault.ONLY_DRAWN_TILE)
        written = self.chain.check(move).move
        hand = _without(self.hands[self.turn], move.tile)
        after = self._next_turn(written, self._hands_with(hand), self.chain.lay(move), 0)
        # Going out comes first, even when the same tile blocks the round.
        if not hand:
            partners = _others(self.rules.team_of(self.turn), self.turn)
            return after._scored(Ending.OUT, (self.turn, *partners))
        if after.chain.is_ring:
            return after._blocked(Ending.RING)
        off_table = (tile for tiles in (*after.hands, after.stock) for tile in tiles)
        if next(after.chain.lays(off_table), None) is None:
            return after._blocked(Ending.NOTHING_FITS)
        return after

    def _hands_with(self, hand: Hand) -> tuple[Hand, ...]:
        return (*self.hands[: self.turn], hand, *self.hands[self.turn + 1 :])

    def _next_turn(
        self, move: Move, hands: tuple[Hand, ...], chain: Chain, idle_passes: int
    ) -> "Round":
        return replace(
            self,
            hands=hands,
            chain=chain,
            turn=(self.turn + 1) % len(hands),
            history=(*self.history, _shared_played(self.turn, move)),
            drawn=None,
            idle_passes=idle_passes,
        )

    def _blocked(self, ending: Ending) -> "Round":
        # The stock is dealt out, starting with the seat whose turn it would be.
        players = len(self.hands)
        hands = tuple(
            hand + self.stock[(seat - self.turn) % players :: players]
            for seat, hand in enumerate(self.hands)
        )
        pips = {
            team: sum(count_pips(hands[seat]) for seat in team)
            for team in map(self.rules.team_of, range(players))
        }
        fewest = min(pips.values())
        lightest = [team for team in pips if pips[team] == fewest]
        winners = lightest[0] if len(lightest) == 1 else ()
        return replace(self, hands=hands, stock=())._scored(ending, winners)

    def _scored(self, ending: Ending, winners: tuple[int, ...]) -> "Round":
        losing = (hand for seat, hand in enumerate(self.hands) if seat not in winners)
        points = sum(map(count_pips, losing)) if winners else 0
        return replace(self, outcome=Outcome(ending, winners, points))


def opening_rank(tile: Tile) -> tuple[bool, int, int]:
    """The highest double opens, else most pips, else the higher half."""
    return (tile.is_double, tile.pips, tile.high)


def _without(hand: Hand, tile: Tile) -> Hand:
    return tuple(held for held in hand if held != tile)


def _others(team: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple(member for member in team if member != seat)


def _check_deal(deal: tuple[Tile, ...]) -> None:
    counts = Counter(deal)
    problems = [f"{tile} is missing" for tile in ALL_TILES if tile not in counts]
    problems += [f"{tile} appears {count} times" for tile, count in counts.items() if count > 1]
    if problems:
        raise InvalidError(f"the deal must hold each of the 28 tiles once: {', '.join(problems)}")
