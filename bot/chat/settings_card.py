"""The managers' card: every setting's line, and a page with its controls. Features fill it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from enum import StrEnum
from typing import NamedTuple

import discord
from babel.dates import get_day_names

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.managers import managed
from bot.chat.incoming.permissions import granting_link, named
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Button, Card, Option, rows
from bot.i18n.translator import Text, Translator, translatable
from bot.runtime.events import Events, Question
from bot.wording.shared_buttons import SET_UP_CLUB
from bot.wording.text import channel_mention, lines

# When a game night that was set up with a tap begins.
EVENING = time(20)

_MOST_WARNINGS = 2


class Topic(StrEnum):
    """In the card's order."""

    MATCH = "match"
    CHANNELS = "channels"
    THREADS = "threads"
    ZONE = "zone"
    LANGUAGE = "language"
    DAILY = "daily"
    SEASONS = "seasons"
    NIGHT = "night"
    TOURNAMENTS = "tournaments"
    PING = "ping"


_TITLES = translatable(
    {
        Topic.MATCH: "Default match",
        Topic.CHANNELS: "Channels",
        Topic.THREADS: "Threads",
        Topic.ZONE: "Time zone",
        Topic.LANGUAGE: "Language",
        Topic.DAILY: "Daily post",
        Topic.SEASONS: "Seasons",
        Topic.NIGHT: "Game night",
        Topic.TOURNAMENTS: "Tournaments",
        Topic.PING: "Role to ping",
    }
)


class Needs(NamedTuple):
    """Permissions, in one channel or else in the server."""

    names: tuple[str, ...]
    channel_id: int = 0


class Setting(NamedTuple):
    topic: Topic
    line: str
    controls: Card
    needs: tuple[Needs, ...] = ()
    # While it is off, only its own page says what it would need.
    is_on: bool = True


@dataclass
class ManagedSettings(Question[list[Setting]]):
    """A manager asks. Each control does what its subcommand does, and ends in `SettingsCard.show`."""

    request: Request


@dataclass
class ClubOpened(Question[Topic]):
    """Turn on what a club needs, in that channel. Asking twice must do no more than asking once."""

    request: Request
    channel_id: int
    # Of the weekly game night, if one is wanted. Monday is 0.
    weekday: int | None


@dataclass
class SettingsCard:
    client: discord.Client
    events: Events

    @button("setup")
    async def back(self, request: Request) -> None:
        await self.show_all(request)

    @menu("setting")
    async def open(self, request: Request, topic: Topic) -> None:
        await self.show(request, topic)

    async def show_all(self, request: Request) -> None:
        tr, settings = request.tr, await self._settings(request)
        text, links = self._described(request, settings, even_if_off=False)
        # The small print is left to each setting's own page.
        text = lines(*(line for line in text.splitlines() if not line.startswith("-# ")))
        options = [Option(tr(_TITLES[each.topic]), each.topic) for each in settings]
        await request.reply.update(
            (
                lines(tr("## Bendomino on this server"), text),
                self.open.menu(options, prompt=tr("Change a setting")),
                *rows([*links, SET_UP_CLUB.button(tr("Set up the club"))]),
            )
        )

    async def show(self, request: Request, *topics: Topic, heading: str | None = None) -> None:
        """One setting with its controls, or the lines of several."""
        settings = [each for each in await self._settings(request) if each.topic in topics]
        text, links = self._described(request, settings, even_if_off=len(topics) == 1)
        controls = settings[0].controls if len(topics) == 1 else ()
        back = self.back.button(request.tr("All settings"))
        await request.reply.update((lines(heading, text), *controls, *rows([*links, back])))

    async def _settings(self, request: Request) -> list[Setting]:
        managed(request)
        found = [each for some in await self.events.ask(ManagedSettings(request)) for each in some]
        return sorted(found, key=lambda each: list(Topic).index(each.topic))

    def _described(
        self, request: Request, settings: Iterable[Setting], *, even_if_off: bool
    ) -> tuple[str, list[Button]]:
        tr, guild = request.tr, self.client.get_guild(managed(request))
        text: list[str] = []
        grantable: set[str] = set()
        for setting in settings:
            text.append(setting.line)
            if guild and (setting.is_on or even_if_off):
                warnings, names = _lacking(tr, guild.me, setting.needs)
                text += warnings[:_MOST_WARNINGS]
                grantable.update(names)
        if not (guild and grantable):
            return lines(*text), []
        link = granting_link(self.client.application_id or 0, guild, grantable)
        return lines(*text), [Button(tr("Grant permissions"), link)]


def evenings(tr: Translator) -> dict[int, Text]:
    """By weekday: the choices for a weekly game night."""
    names = get_day_names("wide", "stand-alone", tr.locale)
    at = tr.time(datetime.combine(date.min, EVENING))
    return {day: Text(f"{names[day].capitalize()} {at}") for day in range(7)}


def _lacking(
    tr: Translator, me: discord.Member, needs: Iterable[Needs]
) -> tuple[list[str], list[str]]:
    """What to say, and the permissions that a link can grant. No link lifts a channel's denial."""
    in_server: dict[str, None] = {}
    warnings: list[str] = []
    for names, channel_id in needs:
        channel = me.guild.get_channel(channel_id)
        rights = channel.permissions_for(me) if channel else me.guild_permissions
        missing = [name for name in names if not getattr(rights, name)]
        in_server |= dict.fromkeys(n for n in missing if not getattr(me.guild_permissions, n))
        if denied := [name for name in missing if name not in in_server]:
            warnings.append(
                tr(
                    "⚠️ In {channel} I lack {permissions}: allow that in the channel's own settings.",
                    channel=channel_mention(channel_id),
                    permissions=named(tr, denied),
                )
            )
    if in_server:
        ask = tr(
            "⚠️ For this I lack {permissions}: tap **Grant permissions**.",
            permissions=named(tr, in_server),
        )
        warnings.insert(0, ask)
    return warnings, list(in_server)
