"""The levels of play. A move depends on the seat's view and a seed, and on nothing else."""

from enum import StrEnum

from bot.computer.baselines import legal_lays, lightest_tile
from bot.engine.moves import Move
from bot.engine.views import SeatView


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


def choose_move(level: Level, view: SeatView, seed: int) -> Move:
    """The move of a computer at this level. The seat must be on turn."""
    # Only the expert draws or passes by choice.
    moves = view.legal if level is Level.EXPERT else legal_lays(view) or view.legal
    if len(moves) == 1:
        return moves[0]
    if level is Level.EASY:
        return lightest_tile(view, seed)
    # Imported here so that only the processes that think pay for numpy.
    from bot.computer.strategies import expert_move, hard_move, medium_move

    if level is Level.EXPERT:
        return expert_move(view, seed)
    return hard_move(view, seed) if level is Level.HARD else medium_move(view, seed)


def plain_move(view: SeatView) -> Move:
    """A legal move that takes no thought: the heaviest tile, or else draw or pass."""
    return max(legal_lays(view), key=lambda lay: lay.tile.pips, default=view.legal[0])
