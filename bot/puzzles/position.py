"""A chain and a few tiles, played alone."""

from typing import NamedTuple

from bot.engine.chain import Chain
from bot.engine.errors import Fault, IllegalMoveError
from bot.engine.moves import Lay
from bot.engine.tiles import Tile


class Position(NamedTuple):
    chain: Chain
    hand: tuple[Tile, ...]

    def lays(self) -> list[Lay]:
        return list(self.chain.lays(self.hand))

    def after(self, move: Lay) -> "Position":
        if self.chain.is_ring:
            raise IllegalMoveError(Fault.ROUND_OVER)
        if move.tile not in self.hand:
            raise IllegalMoveError(Fault.NOT_IN_HAND)
        return Position(self.chain.lay(move), tuple(t for t in self.hand if t != move.tile))
