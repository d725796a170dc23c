"""What an analysis finds. Plain values, so that the bot's own process needs no numpy."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.engine.moves import Lay, Move


class Analysis(NamedTuple):
    """`chances` gives every legal move's chance of winning the match, best first.

    A move that costs no more than `noise` may be as good as the best. `stake` is how much a usual
    round moves the chance, and `solved` each move's points where the round could be played through.
    """

    chances: Mapping[Move, float]
    noise: float
    stake: float
    solved: Mapping[Move, int] | None = None

    @property
    def best(self) -> Move:
        return next(iter(self.chances))

    def cost(self, move: Move) -> float:
        return self.chances[self.best] - self.chances[move]

    def rounded_cost(self, move: Move) -> float:
        """The difference of the two chances as they are shown, in whole points."""
        return round(self.chances[self.best], 2) - round(self.chances[move], 2)

    def is_mistake(self, move: Move) -> bool:
        return self.cost(move) > self.noise

    def among_lays(self) -> "Analysis":
        """As if holding back were not allowed."""
        return self._replace(chances={m: c for m, c in self.chances.items() if isinstance(m, Lay)})
