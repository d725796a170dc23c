"""Finds a time zone from what a manager types."""

import asyncio
from datetime import timedelta
from zoneinfo import ZoneInfo

import discord

from bot.chat.incoming.commands import Suggestions
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Option
from bot.features.admin.places import zones_by_name
from bot.i18n.folding import folded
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
    """The zone of this city, country or name, for those who do not wait for the suggestions."""
    zones = _with_different_clocks(zones_by_name().get(folded(typed), []))
    if not zones:
        raise DeclinedError(
            "I do not know that time zone: try a larger city near you, or your country."
        )
    if len(zones) > 1:
        raise DeclinedError(
            "That could be several time zones: type one of {zones}.",
            zones=", ".join(f"`{zone}`" for zone in zones),
        )
    return zones[0]


def label(tr: Translator, zone: str) -> Text:
    now = discord.utils.utcnow().astimezone(ZoneInfo(zone))
    return tr("{zone}, where it is {time} now", zone=zone.replace("_", " "), time=tr.time(now))


def options(tr: Translator, chosen: str) -> list[Option[str]]:
    return [Option(label(tr, z), z, z == chosen) for z in dict.fromkeys([*_COMMON, chosen])]


def form_words(tr: Translator) -> tuple[Text, Text, Text]:
    return tr("Time zone"), tr("Type a large city near you"), tr("Such as: San Francisco")


@Suggestions
async def suggest(request: Request, typed: str) -> dict[str, str]:
    known, wanted = await asyncio.to_thread(zones_by_name), folded(typed)
    names = sorted(
        (name for name in known if wanted and wanted in name),
        key=lambda name: (not name.startswith(wanted), len(name)),
    )
    found = [*dict.fromkeys(zone for name in names for zone in known[name])] if wanted else _COMMON
    return {zone: label(request.tr, zone) for zone in found[:_MOST_SUGGESTIONS]}


def _with_different_clocks(zones: list[str]) -> list[str]:
    """Berlin and Büsingen are no choice to put to anyone."""
    year = [discord.utils.utcnow() + timedelta(weeks=weeks) for weeks in range(53)]
    first: dict[object, str] = {}
    for zone in sorted(zones, key=lambda zone: zone not in _COMMON):
        first.setdefault(tuple(each.astimezone(ZoneInfo(zone)).utcoffset() for each in year), zone)
    return list(first.values())
