"""Reads one version of a message by its buttons' ids and its pictures, and not by its wording."""

from functools import lru_cache
from typing import NamedTuple

from tests.loopback.captions import TILE

_BUTTON, _MENU, _TEXT, _GALLERY = 2, 3, 10, 12
_ON_A_CARD = {"join", "hand", "move", "refresh", "show-board", "rematch", "replay"}

# People look again at every change, and under load they share the CPU with the bot.
_remembered = lru_cache(maxsize=8192)


class Aim(NamedTuple):
    """What a move's button was made for."""

    match_id: int
    position: int


@_remembered
def text(version):
    return "\n".join([version.content, *(part["content"] for part in _parts(version, _TEXT))])


def buttons(version, verb):
    """The custom ids, `bd:<verb>:<argument>...`, that have this verb."""
    return _buttons_by_verb(version).get(verb, ())


@_remembered
def moves(version, verb="move", in_menu="pick"):
    """Those in a menu too, each as the button that would make the same move."""
    menus = [each for each in _parts(version, _MENU) if each["custom_id"].split(":")[1] == in_menu]
    return buttons(version, verb) + tuple(
        ":".join(["bd", verb, *menu["custom_id"].split(":")[2:4], option["value"]])
        for menu in menus
        for option in menu["options"]
    )


def lays_a_tile(custom_id):
    return TILE.search(custom_id) is not None


def aim_of(custom_id):
    """None for anything but a move's button."""
    parts = (custom_id or "").split(":")
    return Aim(int(parts[2]), int(parts[3])) if parts[:2] == ["bd", "move"] else None


@_remembered
def is_card(version):
    """The table, a lobby or a hand, as against a notice or a menu."""
    return not version.content and bool(
        glimpse(version) or _ON_A_CARD & {*_buttons_by_verb(version)}
    )


def is_lobby(version):
    return bool(buttons(version, "join"))


def is_final(version):
    return bool(buttons(version, "rematch") or buttons(version, "replay"))


def match_in(version):
    """The id of the match whose picture or Replay button this shows, if any."""
    ids = [name.split("-")[1] for name in version.files if name.startswith("match-")]
    ids += [custom_id.rpartition(":")[2] for custom_id in buttons(version, "replay")]
    return int(ids[0]) if ids else None


def names(version, person):
    return person.name in text(version)


def computers_before(custom_id):
    """How many were seated when this button, which adds or removes a computer, was made."""
    return int(custom_id.rpartition(":")[2])


def computers_seated(lobby):
    return max(map(computers_before, buttons(lobby, "remove")), default=0)


@_remembered
def pictures(version):
    """The alt text and the caption of each picture of a match."""
    items = [item for gallery in _parts(version, _GALLERY) for item in gallery["items"]]
    shown = [(i["description"], version.files[i["media"]["url"].rpartition("/")[2]]) for i in items]
    return [(alt, file.caption) for alt, file in shown if file.caption and file.caption.glimpse]


def rack(version):
    """The tiles in the picture of a hand at rest, which shows no position. Otherwise None."""
    racks = (file for name, file in version.files.items() if name.endswith("-rack.png"))
    return next((file.caption.tiles for file in racks if file.caption), None)


@_remembered
def glimpse(version):
    """Of the round being played if that is shown, else of one that has ended, else None."""
    glimpses = [caption.glimpse for _, caption in pictures(version)]
    return min(glimpses, key=lambda each: each.is_round_end, default=None)


@_remembered
def _buttons_by_verb(version):
    found = {}
    for button in _parts(version, _BUTTON):
        if custom_id := button.get("custom_id"):
            verb = custom_id.split(":")[1]
            found[verb] = (*found.get(verb, ()), custom_id)
    return found


def _parts(version, kind):
    waiting = list(version.components)
    for part in waiting:
        waiting += part.get("components", ())
        waiting += [part["accessory"]] if "accessory" in part else []
        if part["type"] == kind:
            yield part
