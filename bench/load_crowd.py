"""Many tables, opened through the lobby and then played at a set pace."""

import asyncio
import itertools
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from tests.loopback.party import Party
from tests.loopback.process import Bot, until
from tests.loopback.tap_watch import TapWatch
from tests.loopback.world import World

SECONDS_PER_MOVE = 10.0
MIX = (
    "half the tables seat 2, a quarter 3 and a quarter 4; one in ten has a hard computer; "
    "everyone plays in DMs"
)

_SEATS = (2, 3, 2, 4)
_TABLES_PER_COMPUTER = 10
_TABLES_PER_SERVER = 10
# Opening a table costs two requests a person, so any faster would measure only that queue.
_OPENED_PER_SECOND = 5
# Long enough for all four people at a table to have tapped, and so lent the bot a token.
# Two moves in three are taps.
_WARM_UP_MOVES = 6.5
# After this, a table that is still not open is a finding.
_OPENING_SECONDS = 180
_NO_END = 500
# Often enough that the skipped cues leave no gap in the load.
_COUNT_SECONDS = 0.1


class Crowd:
    def __init__(self, world: World, bot: Bot, tables: int) -> None:
        self.tables = tables
        self._seconds_per_move = SECONDS_PER_MOVE
        self._world = world
        self._bot = bot
        self._automatic_draws = 0
        guilds = [world.add_guild() for _ in range(0, tables, _TABLES_PER_SERVER)]
        self._parties = [self._gather(n, guilds[n // _TABLES_PER_SERVER]) for n in range(tables)]
        for party in self._parties:
            party.before_retry = TapWatch(bot, SECONDS_PER_MOVE).before_retry
        self._cues = [asyncio.Event() for _ in self._parties]

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[None]:
        """Entered once every table is open and warm."""
        began = time.monotonic()
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._beat_time())]
            tasks.append(group.create_task(self._count_automatic_draws()))
            for party, cue in zip(self._parties, self._cues, strict=True):
                tasks.append(group.create_task(party.play(think=partial(_take_cue, cue))))
                await asyncio.sleep(1 / _OPENED_PER_SECOND)
            with suppress(TimeoutError):
                await until(self._are_all_dealt, _OPENING_SECONDS)
            print(f"Opening them took {time.monotonic() - began:.0f} s.\n", flush=True)
            await asyncio.sleep(_WARM_UP_MOVES * self._seconds_per_move)
            yield
            for task in tasks:
                task.cancel()

    def move_like(self, tables: float) -> None:
        """Offer as many moves a second as this many tables would at the usual pace."""
        self._seconds_per_move = SECONDS_PER_MOVE * self.tables / tables

    async def age_tables(self) -> None:
        """Skip to when the token of each table's own message has expired, and the bot knows it.

        Nobody taps that message during play, so every match is like this after 15 minutes.
        """
        self._world.expire_tokens(*(party.channel for party in self._parties))
        await asyncio.sleep(self._seconds_per_move)

    def _are_all_dealt(self) -> bool:
        return all(party.hand(person) for party in self._parties[::-1] for person in party.people)

    def _gather(self, number: int, guild_id: int) -> Party:
        # Of each run of forty tables, one of every size in the mix gets a computer.
        has_computer = number // len(_SEATS) % _TABLES_PER_COMPUTER == 0
        people, computers = _SEATS[number % len(_SEATS)] - has_computer, ("hard",) * has_computer
        return Party.gather(
            self._world, people, computers, guild_id=guild_id, target=_NO_END, seed=number
        )

    async def _beat_time(self) -> None:
        """Cues the tables in turn, at random gaps, whether or not the bot is keeping up.

        A draw that the bot makes for a person is one of the moves, so it takes a cue's place.
        """
        dice, due, skipped = random.Random(0), time.monotonic(), 0
        cues = itertools.cycle(dice.sample(self._cues, len(self._cues)))
        while True:
            due += dice.expovariate(len(self._cues) / self._seconds_per_move)
            await asyncio.sleep(due - time.monotonic())
            if skipped < self._automatic_draws:
                skipped += 1
            else:
                next(cues).set()

    async def _count_automatic_draws(self) -> None:
        while True:
            await asyncio.sleep(_COUNT_SECONDS)
            ((self._automatic_draws,),) = self._bot.sql(
                "SELECT count(*) FROM log WHERE cause = 'forced' AND text = 'draw'"
            )


async def _take_cue(cue: asyncio.Event) -> None:
    await cue.wait()
    cue.clear()
