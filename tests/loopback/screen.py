"""Reads one version of a message as a person would. All knowledge of the bot's wording is here."""

import re
from functools import lru_cache
from typing import NamedTuple

TILE = re.compile(r"(?<![\d-])[0-6]-[0-6](?![\d-])")

_BUTTON, _TEXT, _GALLERY = 2, 10, 12
_MOVE_LABEL = re.compile(r"[0-6]-[0-6] [AB]( left| right)?|Draw|Pass")
_MOVE_ID = re.compile(r"bd:move:(\d+):(\d+):")
_CHAIN = re.compile(r"(?:chain|ring) of (\d+) tile.*Last tile laid: (\d-\d)")
_ROUND_END = re.compile(r"The end of round (\d+)")
_ROUND = re.compile(r"· round (\d+)")
_HAND = re.compile(r"Your tiles: (.*)")
_STOCK = re.compile(r"Stock: (\d+)")
_LAST_MOVE = re.compile(r"Last move: .*?seat (\d) (.*?)\.")

# People look again at every change, and under load they share the CPU with the bot.
_remembered = lru_cache(maxsize=8192)


class Glimpse(NamedTuple):
    """What an alt text says of a position. Only a run of draws can bring the same one twice."""

    round: int
    tiles_laid: int
    last_tile: str
    # These are left out once the round is over.
    last_seat: int | None = None
    drew: bool | None = None
    passed: bool | None = None


@_remembered
def text(version):
    return "\n".join([version.content, *(part["content"] for part in _parts(version, _TEXT))])


def alts(version):
    galleries = _parts(version, _GALLERY)
    return [item["description"] for gallery in galleries for item in gallery["items"]]


@_remembered
def buttons(version):
    """Custom ids by label."""
    found = _parts(version, _BUTTON)
    return {button["label"]: button["custom_id"] for button in found if "custom_id" in button}


@_remembered
def moves(version):
    return {label: id_ for label, id_ in buttons(version).items() if _MOVE_LABEL.fullmatch(label)}


def aim_of(custom_id):
    """The match and the position that a move's button was made for, or else None."""
    found = _MOVE_ID.match(custom_id or "")
    return (int(found[1]), int(found[2])) if found else None


@_remembered
def is_card(version):
    """The table, a lobby or a hand, as against a notice."""
    return not version.content and ("Bendomino" in text(version) or is_final(version))


def is_final(version):
    return "Rematch" in buttons(version)


def names(version, person):
    return re.search(rf"\b{person.name}\b", text(version)) is not None


def awaits(version, person):
    return f"**{person.name}** to play" in text(version)


def computers_seated(version):
    return len(re.findall(r"(?:Easy|Medium|Hard) computer", text(version)))


def computers_before(level_id):
    """How many were seated when the button for a new computer's level was made."""
    return int(level_id.rpartition(":")[2])


def is_round_end(alt):
    return _ROUND_END.match(alt) is not None


def glimpse(version, alt):
    """The position in the picture that has this alt text."""
    tiles_laid, last_tile = _CHAIN.search(alt).groups()
    if ended := _ROUND_END.match(alt):
        return Glimpse(int(ended[1]), int(tiles_laid), last_tile)
    chain = (int(_ROUND.search(text(version))[1]), int(tiles_laid), last_tile)
    seat, deed = _LAST_MOVE.search(alt).groups()
    return Glimpse(*chain, int(seat) - 1, "drew" in deed, "passed" in deed)


def stock_size(version):
    found = _STOCK.search(text(version))
    return int(found[1]) if found else None


def hand_size(alt):
    found = _HAND.search(alt)
    return len(TILE.findall(found[1])) if found else None


def _parts(version, kind):

    waiting = list(version.components)
    for part in waiting:
        waiting += part.get("components", ())
        if part["type"] == kind:
            yield part
