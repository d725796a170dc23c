"""Many tables, found in the database or opened through the lobby, and played at a set pace."""

import asyncio
import itertools
import random
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from bench.load_stored import store_matches
from bench.plain_match import plain_match
from bot.storage.models import Pace, Seat
from bot.tables.table import Table
from tests.loopback import screen
from tests.loopback.party import Party
from tests.loopback.process import Bot, until
from tests.loopback.tap_watch import TapWatch
from tests.loopback.world import World

SECONDS_PER_MOVE = 10.0
TABLES_PER_SERVER = 10
# The least and the most seconds from a request to its reply.
NETWORK_DELAY = (0.04, 0.12)
MIX = (
    "half the tables seat 2, a quarter 3 and a quarter 4; one in ten has a hard computer; "
    "everyone plays in DMs; at one in 21 an onlooker chats"
)

_SEATS = (2, 3, 2, 4)
_TABLES_PER_COMPUTER = 10
# Shares no factor with the sizes, so that onlookers watch tables of every kind.
_TABLES_PER_ONLOOKER = 21
_CHAT_SECONDS = 45.0
# Opening a table costs two requests a person, so any faster would measure only that queue.
_OPENED_PER_SECOND = 5
_RESUMED_PER_SECOND = 30
# Long enough for all four people at a new table to have tapped, and so lent the bot a token.
# Two moves in three are taps.
_NEW_WARM_UP_MOVES = 6.5
# Long enough for the line of public tables to reach its usual length.
_STORED_WARM_UP_MOVES = 3
# After this, a table that is still not open is a finding.
_OPENING_SECONDS = 180
_SURGE_PER_SECOND = 15
# Whoever is told to try again in a few minutes does so.
_ASK_AGAIN_SECONDS = 180.0
_NO_END = 500
_LONGEST_LOG = 100
_COUNT_SECONDS = 1.0
# No stored clock starts before its people have come back.
_CLOCKS_AHEAD_SECONDS = 3600


class Crowd:
    def __init__(
        self,
        world: World,
        bot: Bot,
        tables: int,
        *,
        are_new: bool,
        per_server: int = TABLES_PER_SERVER,
    ) -> None:
        self.tables = tables
        self._per_server = per_server
        self._are_new = are_new
        # By match, the length of the log that it was stored with.
        self.stored: dict[int, int] = {}
        self._seconds_per_move = SECONDS_PER_MOVE
        self._world = world
        self._bot = bot
        self._automatic_draws = 0
        self._parties: list[Party] = []
        self._newcomers: list[Party] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._cues = [asyncio.Event() for _ in range(tables)]

    @property
    def watched_channels(self) -> list[int]:
        return [party.channel.id for party in self._parties[::_TABLES_PER_ONLOOKER]]

    async def seat(self) -> None:
        """Call before the bot starts."""
        if self._are_new:
            self._parties = self._gather(self.tables)
        else:
            await self._store()

    def _gather(self, tables: int) -> list[Party]:
        """Tables that are opened by commands and taps, and so are in their first 15 minutes."""
        world, parties = self._world, []
        guilds = [world.add_guild() for _ in range(0, tables, self._per_server)]
        for number in range(tables):
            people, computers = _seats(number)
            guild_id = guilds[number // self._per_server]
            parties.append(
                Party.gather(
                    world, people, computers, guild_id=guild_id, target=_NO_END, seed=number
                )
            )
        return parties

    def expect(self, tables: int) -> None:
        """Call before the bot starts, for the parties that `surge` brings."""
        self._newcomers = self._gather(tables)

    async def surge(self) -> None:
        """They ask for their tables, and those who get one play on at the usual pace."""
        for number, party in enumerate(self._newcomers):
            self._tasks.append(asyncio.create_task(self._arrive(party, random.Random(number))))
            await asyncio.sleep(1 / _SURGE_PER_SECOND)

    async def _arrive(self, party: Party, dice: random.Random) -> None:
        await _ask_for_table(party, again_after=_ASK_AGAIN_SECONDS)
        # Two moves in three are taps, and the third takes about 3 s.
        think = 1.5 * SECONDS_PER_MOVE - 1.5
        await party.play(think=lambda: asyncio.sleep(dice.uniform(0, 2 * think)))

    async def _store(self) -> None:
        """Tables in mid-match. The bot has no token for them, as after their first 15 minutes."""
        world, now = self._world, time.time()
        tables = [_in_mid_match(number, now) for number in range(self.tables)]
        await store_matches(world, self._bot, tables, now)
        people = defaultdict(list)
        for match_id, user_id in self._bot.sql("SELECT match_id, user_id FROM seats ORDER BY seat"):
            people[match_id] += [world.users[user_id]] if user_id else []
        rows = self._bot.sql("SELECT id, channel_id FROM matches ORDER BY id")[-self.tables :]
        for (match_id, channel_id), table in zip(rows, tables, strict=True):
            self.stored[match_id] = table.position
            self._parties.append(
                Party(world, world.channels[channel_id], people[match_id], seed=match_id)
            )

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[None]:
        """Entered once every table is open and warm."""
        began = time.monotonic()
        async with asyncio.TaskGroup() as group:
            jobs = (self._beat_time, self._count_automatic_draws, self._chat)
            tasks = [group.create_task(job()) for job in jobs]
            for party, cue, match_id in itertools.zip_longest(
                self._parties, self._cues, self.stored
            ):
                tasks.append(group.create_task(self._play(party, cue, match_id)))
                await asyncio.sleep(1 / (_RESUMED_PER_SECOND if match_id else _OPENED_PER_SECOND))
            with suppress(TimeoutError):
                await until(self._are_all_dealt, _OPENING_SECONDS)
            print(f"Opening them took {time.monotonic() - began:.0f} s.\n", flush=True)
            moves = _STORED_WARM_UP_MOVES if self.stored else _NEW_WARM_UP_MOVES
            await asyncio.sleep(moves * self._seconds_per_move)
            yield
            for task in tasks + self._tasks:
                task.cancel()

    def move_like(self, tables: float) -> None:
        """Offer as many moves a second as this many tables would at the usual pace."""
        self._seconds_per_move = SECONDS_PER_MOVE * self.tables / tables

    async def age_tables(self) -> None:
        """Skip to when the token of each table's own message has expired, and the bot knows it.

        Nobody taps that message during play, so every match is like this after 15 minutes.
        """
        if not self.stored:
            self._world.expire_tokens(*(party.channel for party in self._parties))
            await asyncio.sleep(1.5 * self._seconds_per_move)

    async def _play(self, party: Party, cue: asyncio.Event, match_id: int | None) -> None:
        party.before_retry = TapWatch(self._bot, SECONDS_PER_MOVE).before_retry
        if match_id:
            # Everyone in a live match has tapped lately, and so lent a token for their hand.
            for person in party.people:
                (hand,) = person.dm.messages.values()
                self._world.tap(person, hand, f"bd:refresh:{match_id}")
            await party.see(lambda: any(map(party.hand, party.people)))
        else:
            await _ask_for_table(party, again_after=_OPENING_SECONDS / 6)
        await party.play(think=partial(_take_cue, cue))

    def _are_all_dealt(self) -> bool:
        return all(
            any(screen.is_card(each.shown) for each in person.dm.messages.values())
            for party in self._parties[::-1]
            for person in party.people
        )

    async def _beat_time(self) -> None:
        """Cues the tables in turn, at random gaps, whether or not the bot is keeping up.

        A draw that the bot makes for a person is one of the moves, so it takes a cue's place.
        """
        dice, due, skipped = random.Random(0), time.monotonic(), 0
        cues = itertools.cycle(dice.sample(self._cues, len(self._cues)))
        while True:
            per_second = len(self._cues) / self._seconds_per_move
            due += dice.expovariate(per_second)
            await asyncio.sleep(due - time.monotonic())
            # Spread out, so that the skipped cues leave no gap in the load.
            if dice.random() * 3 * _COUNT_SECONDS * per_second < self._automatic_draws - skipped:
                skipped += 1
            else:
                next(cues).set()

    async def _count_automatic_draws(self) -> None:
        while True:
            await asyncio.sleep(_COUNT_SECONDS)
            ((self._automatic_draws,),) = self._bot.sql(
                """SELECT count(*) FROM log
                   WHERE match_id >= ? AND cause = 'forced' AND text = 'draw'""",
                min(self.stored, default=0),
            )

    async def _chat(self) -> None:
        onlooker, channels = self._world.add_user(), self.watched_channels
        for channel_id in itertools.cycle(channels):
            await asyncio.sleep(_CHAT_SECONDS / len(channels))
            self._world.chat(onlooker, self._world.channels[channel_id])


def _seats(number: int) -> tuple[int, tuple[str, ...]]:
    # Of each run of forty tables, one of every size in the mix gets a computer.
    has_computer = number // len(_SEATS) % _TABLES_PER_COMPUTER == 0
    return _SEATS[number % len(_SEATS)] - has_computer, ("hard",) * has_computer


def _in_mid_match(number: int, now: float) -> Table:
    """A person is on turn, and has a choice to make."""
    people, computers = _seats(number)
    dice = random.Random(number)
    played = plain_match(dice, people + len(computers), _NO_END)
    table = next(
        each
        for each in itertools.islice(played, dice.randrange(_LONGEST_LOG), None)
        if each.running_match().round.turn < people and not each.draws_itself
    )
    seats = (*table.info.seats[:people], *(Seat(None, level=level) for level in computers))
    return table.amended(seats=seats, pace=Pace.LIVE, since=now + _CLOCKS_AHEAD_SECONDS)


async def _ask_for_table(party: Party, again_after: float) -> None:
    usual, party.retry_seconds = party.retry_seconds, again_after
    await party.play(until=lambda: party.table)
    party.retry_seconds = usual


async def _take_cue(cue: asyncio.Event) -> None:
    await cue.wait()
    cue.clear()
