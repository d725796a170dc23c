"""Finds a time zone from what a manager types."""

from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

import discord

from bot.chat.incoming.commands import Suggestions
from bot.chat.incoming.request import DeclinedError, Request
from bot.i18n.translator import Text, Translator

_MOST_SUGGESTIONS = 25
# Offered first, and before anything is typed.
_COMMON = (
    "UTC",
    "America/Los_Angeles",
    "America/Chicago",
    "America/New_York",
    "America/Mexico_City",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Paris",
    "Europe/Berlin",
    "Europe/Moscow",
    "Asia/Kolkata",
    "Asia/Shanghai",
    "Asia/Tokyo",
    "Australia/Sydney",
)


def named(typed: str) -> str:
    """The zone with this name or city, for those who do not wait for the suggestions."""
    for zone in _zones():
        if _folded(typed) in (_folded(zone), _folded(zone.rpartition("/")[2])):
            return zone
    raise DeclinedError(
        "I do not know that time zone: type a large city near you, and pick it from the list."
    )


def label(tr: Translator, zone: str) -> Text:
    now = discord.utils.utcnow().astimezone(ZoneInfo(zone))
    return tr("{zone}, where it is {time} now", zone=zone.replace("_", " "), time=tr.time(now))


@Suggestions
async def suggest(request: Request, typed: str) -> dict[str, str]:
    found = [zone for zone in _zones() if _folded(typed) in _folded(zone)] if typed else _COMMON
    return {zone: label(request.tr, zone) for zone in found[:_MOST_SUGGESTIONS]}


@cache
def _zones() -> list[str]:
    # The package's list, not the system's, so that a stored name is known on any other host.
    every = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    # Left out: Etc/GMT+2 is two hours behind, and bare names such as EST ignore summer time.
    places = (zone for zone in sorted(every) if "/" in zone and not zone.startswith("Etc/"))
    return list(dict.fromkeys([*_COMMON, *places]))


def _folded(name: str) -> str:
    return name.strip().casefold().replace("_", " ")
