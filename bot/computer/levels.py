"""The levels of play. A move depends on the seat's view and a seed, and on nothing else."""

from enum import StrEnum

from bot.computer.baselines import heaviest_tile, legal_lays, lightest_tile
from bot.engine.moves import Move
from bot.engine.views import SeatView


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


def choose_move(level: Level, view: SeatView, seed: int) -> Move:
    """The move of a computer at this level. The seat must be on turn."""
    if level is Level.EASY:
        return lightest_tile(view, seed)
    return heaviest_tile(view, seed)


def plain_move(view: SeatView) -> Move:
    """A legal move that takes no thought: the heaviest tile, or else draw or pass."""
    return max(legal_lays(view), key=lambda lay: lay.tile.pips, default=view.legal[0])
