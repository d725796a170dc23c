"""The expert's play as seven ideas that a person can count, and a player that knows only those.

bench/training/c/student.c mirrors this, so that each idea's worth can be measured closely.
"""

from enum import StrEnum

from bot.computer.baselines import legal_lays
from bot.computer.counting import After, Outlook
from bot.engine.moves import Move
from bot.engine.views import SeatView


class Idea(StrEnum):
    """In the order of the lessons. The values are stored, and are in buttons."""

    ROOM = "room"
    HOLD = "hold"
    BLOCK = "block"
    SHED = "shed"
    READ = "read"
    ANSWER = "answer"
    GUARD = "guard"


# In pips.
WORTH = {
    # Against each unseen tile that would fit.
    Idea.ROOM: 10,
    # Against a draw or a pass, which is otherwise a move like any other.
    Idea.HOLD: 15,
    # For a block with the lighter hand, and against one with the heavier.
    Idea.BLOCK: 500,
    # For each pip laid.
    Idea.SHED: 1,
    # Given back for each tile that would fit, but that the next player has drawn or passed on.
    Idea.READ: 5,
    # Against each tile that would fit, and that the hand could not follow.
    Idea.ANSWER: 5,
    # Against leaving a tile that would block the round while the hand is the heavier.
    Idea.GUARD: 50,
}
_GOING_OUT = 1000


def student_move(view: SeatView, _seed: int = 0) -> Move:
    """The first of the moves with most merit."""
    outlook = Outlook(view)
    # Counted like this, holding back pays only in a duel.
    moves = view.legal if len(view.public.scores) == 2 else legal_lays(view) or view.legal
    return max(moves, key=lambda move: merit(After(outlook, move)))


def merit(after: After) -> int:
    if not after.hand:
        return _GOING_OUT
    counts = {Idea.SHED: after.shed}
    if after.blocks:
        counts[Idea.BLOCK] = 1 if after.count().is_lighter else -1
    else:
        counts[Idea.ROOM] = -after.replies.bit_count()
        counts[Idea.HOLD] = -after.holds_back
        counts[Idea.READ] = (after.replies & after.outlook.unlikely).bit_count()
        counts[Idea.ANSWER] = -after.unanswered.bit_count()
        counts[Idea.GUARD] = -bool(after.traps)
    return sum(WORTH[idea] * count for idea, count in counts.items())
