"""Why a table says no."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto


class Refusal(Enum):
    ALREADY_PRESENT = auto()
    ALREADY_SEATED = auto()
    ALREADY_STARTED = auto()
    AWAY = auto()
    BOT_IS_FULL = auto()
    CHANNEL_BUSY = auto()
    HOST_IS_HERE = auto()
    EXCLUDED = auto()
    LOBBY_CHANGED = auto()
    LOBBY_CLOSED = auto()
    LOBBY_HERE = auto()
    MATCH_OVER = auto()
    NEEDS_A_WINNER = auto()
    NO_SUCH_MATCH = auto()
    NOT_HOST = auto()
    NOT_SEATED = auto()
    NOT_STARTED = auto()
    NOT_YOUR_TURN = auto()
    OLD_BUTTON = auto()
    OPPONENT_IS_BACK = auto()
    OWN_PRACTICE = auto()
    PERSON_LIMIT = auto()
    REMOVED = auto()
    RESIGNED = auto()
    SERVER_LIMIT = auto()
    TABLE_FULL = auto()
    TEAMS_NEED_FOUR = auto()
    TOO_FEW_PLAYERS = auto()
    UNREADABLE = auto()


class RefusedError(Exception):
    def __init__(self, reason: Refusal, **values: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.values = values


@contextmanager
def only_while_stored() -> Iterator[None]:
    """Ends quietly if the match turns out to be deleted or set aside."""
    try:
        yield
    except RefusedError as error:
        if error.reason not in (Refusal.NO_SUCH_MATCH, Refusal.UNREADABLE):
            raise
