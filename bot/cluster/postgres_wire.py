"""The connection on which a process talks to the others, and makes sure of its claim.

A spare cuts a process off only once it has asked nothing for SILENT_SECONDS. So for a little less
than that after each look that found its locks in place, nobody else can have its shards. That is
its lease, without which it sends nothing to Discord.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import asyncpg

from bot.storage.backends import postgres_errors
from bot.storage.backends.postgres_claim import SILENT_SECONDS, Claim

_LEASE_SECONDS = SILENT_SECONDS - 2
_LOOK_SECONDS = 1.0
_REDIAL_SECONDS = 0.25
_ANSWER_SECONDS = 10.0
# Unlike silence, these mean that the server is closed to the other processes too.
_TURNED_AWAY = (ConnectionRefusedError, asyncpg.PostgresError)
# PostgreSQL takes 8,000 bytes in one notification.
_PART_CHARACTERS = 7900
_MOST_WAITING = 10_000

# Any user of the server may listen or notify on any channel, so the names hold a secret.
_SECRET = "SELECT secret FROM bendomino_wire"
_HOLDS_LOCKS = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = $1)"
_NOTIFY = """SELECT pg_notify(channel || $1, part)
             FROM unnest($2::text[], $3::text[]) AS m(channel, part)"""


class Wire:
    """Messages are ASCII. Each arrives whole, in order and at most once."""

    def __init__(self, dial: Callable[[], Awaitable[asyncpg.Connection]], claim: Claim) -> None:
        self._dial = dial
        self._claim = claim
        self._outbox: list[tuple[str, str]] = []
        self._has_work = asyncio.Event()
        self._parts: list[str] = []
        # On both clocks, as one stands still while the machine sleeps and the other can be set.
        self._leased_at = (-math.inf, -math.inf)
        self._losses = 0
        self._next_look = 0.0
        self.is_server_down = False

    @property
    def has_lease(self) -> bool:
        steady, wall = self._leased_at
        return max(time.monotonic() - steady, time.time() - wall) < _LEASE_SECONDS

    def lose_lease(self) -> None:
        self._leased_at = (-math.inf, -math.inf)
        self._losses += 1
        self._next_look = min(self._next_look, time.monotonic() + _REDIAL_SECONDS)
        self._has_work.set()

    def send(self, channel: str, message: str) -> None:
        if len(self._outbox) < _MOST_WAITING:
            self._outbox.append((channel, message))
            self._has_work.set()

    async def run(
        self, channels: list[str], receive: Callable[[str], None], on_joined: Callable[[], None]
    ) -> None:
        """Until cancelled. `on_joined` follows each gap in the lease, when messages may be lost."""

        def heard(_driver: object, _pid: int, _channel: str, part: str) -> None:
            mark, _, text = part.partition(" ")
            self._parts.append(text)
            if mark.endswith("."):
                whole, self._parts = "".join(self._parts), []
                receive(whole)

        while True:
            try:
                driver = await self._dial()
            except postgres_errors.KNOWN as error:
                self.is_server_down = isinstance(error, _TURNED_AWAY)
                await asyncio.sleep(_REDIAL_SECONDS)
                continue
            self.is_server_down = False
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    secret = await driver.fetchval(_SECRET)
                    for channel in channels:
                        await driver.add_listener(channel + secret, heard)
                await self._serve(driver, secret, on_joined)
            except postgres_errors.KNOWN:
                self.lose_lease()
                self._outbox, self._parts = [], []
            finally:
                driver.terminate()
            await asyncio.sleep(_REDIAL_SECONDS)

    async def _serve(
        self, driver: asyncpg.Connection, secret: str, on_joined: Callable[[], None]
    ) -> None:
        while True:
            if time.monotonic() >= self._next_look:
                self._next_look = time.monotonic() + _LOOK_SECONDS
                had_lease = self.has_lease
                await self._renew_lease(driver)
                if self.has_lease and not had_lease:
                    on_joined()
            self._has_work.clear()
            mail, self._outbox = self._outbox, []
            if mail and self.has_lease:
                await driver.execute(_NOTIFY, secret, *_in_parts(mail), timeout=_ANSWER_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._next_look - time.monotonic()):
                    await self._has_work.wait()

    async def _renew_lease(self, driver: asyncpg.Connection) -> None:
        asked_at, losses = (time.monotonic(), time.time()), self._losses
        name = self._claim.writer_name
        if not await driver.fetchval(_HOLDS_LOCKS, name, timeout=_ANSWER_SECONDS):
            self.lose_lease()
        elif losses == self._losses:
            self._leased_at = asked_at


def _in_parts(mail: list[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """Numbered, as PostgreSQL drops repeats within a transaction. A full stop marks a last part."""
    channels: list[str] = []
    parts: list[str] = []
    for channel, message in mail:
        for start in range(0, len(message), _PART_CHARACTERS):
            end = start + _PART_CHARACTERS
            channels.append(channel)
            parts.append(f"{len(parts)}{'.' if end >= len(message) else ''} {message[start:end]}")
    return channels, parts
