"""A game night with a start time and a reminder, after which its organiser ends the season."""

import asyncio
import time
from collections import Counter

from tests.loopback import screen
from tests.loopback.tournament import Night

_LOOK_SECONDS = 0.25
_MANAGE_SERVER = 1 << 5
# A season with no rated match has no podium to wait for.
_PODIUM_SECONDS = 60.0


class ClubNight(Night):
    def __init__(self, *given, **named):
        super().__init__(*given, **named)
        self.people[0].permissions |= _MANAGE_SERVER
        self._tried_at = -self.retry_seconds
        self._public, self._read = [], 0

    @property
    def reminders(self):
        return self._posted(lambda v: screen.buttons(v, "t-leave") and v.content.startswith("<@"))

    @property
    def podiums(self):
        return self._posted(lambda v: screen.buttons(v, "home") and "podium.png" in v.files)

    async def _organise(self):
        create = {"system": self._system, "target": 1, "start": "in 2 hours"}
        await self._ask("t-create", "create", "bendomino-tournament", **create)
        await self._until(lambda: self.message, lambda: self._answer("t-create"))
        await self._until(lambda: len(self._joined) == len(self.people))
        await self._until(lambda: self.reminders or self._has_begun(), self._start_with("t-soon"))
        await self._until(self._has_begun, self._start_with("t-early"))
        await self._until(lambda: self.is_over)

        await self._ask("season", "season", "bendomino-admin")
        await self._until(
            lambda: self._said("has begun", "already begun"), lambda: self._answer("season")
        )
        give_up_at = time.monotonic() + _PODIUM_SECONDS
        await self._until(lambda: self.podiums or time.monotonic() > give_up_at)

    async def _ask(self, verb, *command, **options):
        await self._until(
            lambda: self._question(verb),
            lambda: self._world.command(self.people[0], self.channel, *command, **options),
        )

    async def _until(self, is_done, attempt=None):
        while not is_done():
            is_due = time.monotonic() - self._tried_at > self.retry_seconds
            if attempt and is_due and self._world.gateway.is_connected():
                self._tried_at = time.monotonic()
                attempt()
            await asyncio.sleep(_LOOK_SECONDS)

    def _start_with(self, verb):
        def attempt():
            if not self._answer(verb) and (message := self.message):
                for start in screen.buttons(message.shown, "t-start"):
                    self._world.tap(self.people[0], message, start)

        return attempt

    def _question(self, verb):
        """The first, so that every retry gives the same answer."""
        asked = (m for m in self._private(self.people[0]) if screen.buttons(m.shown, verb))
        return next(asked, None)

    def _answer(self, verb):
        if question := self._question(verb):
            self._world.tap(self.people[0], question, screen.buttons(question.shown, verb)[0])
        return question

    def _said(self, *words):
        told = (str((m.shown.content, m.shown.components)) for m in self._private(self.people[0]))
        return any(word in text for text in told for word in words)

    def _has_begun(self):
        return self.message and screen.buttons(self.message.shown, "t-standings")

    def _posted(self, is_wanted):
        """One version of each such public message that there has ever been."""
        for version in self._world.versions[self._read :]:
            if version.channel_id == self.channel.id and version.reader is None:
                self._public.append(version)
        self._read = len(self._world.versions)
        return list({v.message_id: v for v in self._public if is_wanted(v)}.values())


def club_faults(night, sql):
    name, guild_id = f"tournament {night.id}", night.channel.guild_id
    ((moves,),) = sql(f"SELECT sum(moves) FROM tournaments WHERE guild_id = {guild_id}")
    mentions = Counter(word for v in night.reminders for word in v.content.split("\n")[0].split())
    if not all(1 <= mentions[f"<@{each.id}>"] <= (moves or 0) for each in night.people):
        yield f"{name} did not remind everyone once of its start"
    if sql(f"SELECT season FROM servers WHERE guild_id = {guild_id}") != [(2,)]:
        yield f"the season after {name} did not end once"
    is_rated = bool(sql(f"SELECT 1 FROM results WHERE rated AND scope_id = {guild_id}"))
    if len(night.podiums) != is_rated:
        yield f"the season after {name} has {len(night.podiums)} podiums"
