"""Custom ids: `bd:<verb>:<argument>...`. They hold no memory, so they work after a restart.

Buttons already posted must keep working: add verbs, but never change one or its arguments.
"""

from enum import StrEnum

_PREFIX = "bd"


class Verb(StrEnum):
    JOIN = "join"
    LEAVE = "leave"
    START = "start"
    PICK_LEVEL = "levels"
    ADD_COMPUTER = "add"
    REMOVE_COMPUTER = "remove"
    HOUSE_RULES = "house"
    TARGET = "target"
    REMATCH = "rematch"
    MOVE = "move"
    HAND = "hand"
    REFRESH = "refresh"
    HINT = "hint"
    LAST_ROUND = "last"
    COME_BACK = "back"
    STOP_VOTE = "stop"
    RULES = "rules"
    BOARD_PAGE = "board"
    BOARD_FILTER = "filter"
    HISTORY_PAGE = "history"
    HISTORY_PICK = "past"
    REPLAY = "replay"
    ROUND_PICK = "round"
    PREFER = "prefer"
    FORGET = "forget"
    CANCEL = "cancel"
    NEW_SEASON = "season"
    PUZZLE = "puzzle"
    PUZZLE_UNDO = "undo"
    PUZZLE_SHARE = "share"
    LESSON = "lesson"


def custom_id(verb: Verb, *arguments: object) -> str:
    return ":".join([_PREFIX, verb, *map(str, arguments)])


def parse(text: str) -> tuple[str, list[str]] | None:
    """The verb and its arguments, or None for an id that is not ours."""
    prefix, _, rest = text.partition(":")
    verb, *arguments = rest.split(":")
    return (verb, arguments) if prefix == _PREFIX else None
