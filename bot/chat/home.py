"""How a feature puts something on a person's home card."""

from dataclasses import dataclass
from enum import IntEnum, auto

from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Section
from bot.runtime.events import Question


class HomeRank(IntEnum):
    """From the top of the card down."""

    TURN = auto()
    OFFER = auto()
    # One in which it is someone else's turn.
    MATCH = auto()
    DEAL = auto()
    PUZZLE = auto()
    OPPONENT = auto()
    COMPUTER = auto()
    GAME_NIGHT = auto()

    @property
    def is_own(self) -> bool:
        """A person may have any number of these, and at most one of each other rank."""
        return self <= HomeRank.MATCH


HomeEntry = tuple[HomeRank, Section]


@dataclass
class HomeEntries(Question[list[HomeEntry]]):
    """Only the person who asked sees them."""

    request: Request
