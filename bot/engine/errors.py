"""Coded errors. The sentences that players read are kept with the interface."""

from enum import StrEnum


class Fault(StrEnum):
    """Why a move is illegal, in the order in which the rules are checked."""

    ROUND_OVER = "round-over"
    CANNOT_DRAW = "cannot-draw"
    MUST_LAY = "must-lay"
    MUST_DRAW = "must-draw"
    NOT_IN_HAND = "not-in-hand"
    ONLY_DRAWN_TILE = "only-drawn-tile"
    NO_MATCH = "no-match"
    NEEDS_BEND = "needs-bend"
    WRONG_BEND = "wrong-bend"
    NO_FIT = "no-fit"


class IllegalMoveError(Exception):
    """A well-formed move that the rules forbid in this position."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class InvalidError(ValueError):
    """A tile, move, deal or record that is malformed. The message names the cause."""
