"""People who hold a tournament, by commands and taps on what they can see, and its audit."""

import asyncio
import random
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import combinations

from tests.loopback import screen
from tests.loopback.model import EPHEMERAL

_LOOK_SECONDS = 0.25
# For what is not safe to repeat, as a second command would make a second tournament.
_CREATE_SECONDS = 20.0


class Night:
    """The first of the people organises it. Nobody prods a silent bot with Refresh."""

    def __init__(self, world, people, *, system="swiss", think=0.0, seed=0, shard=0):
        self.channel = world.add_channel(world.add_guild(shard))
        self.people = people
        self.id = None
        self.started_at = None
        self.retry_seconds = 3.5
        self._world = world
        self._system = system
        self._think = think
        self._random = random.Random(seed)
        self._joined = set()
        people[0].permissions = 1 << 33

    @property
    def message(self):
        for message in self.channel.messages.values():
            if not message.flags & EPHEMERAL and (found := tournament_in(message.shown)):
                self.id = self.id or found
                if found == self.id:
                    return message
        return None

    @property
    def is_over(self):
        return bool((message := self.message) and "podium.png" in message.shown.files)

    async def play(self):
        async with asyncio.TaskGroup() as group:
            players = [group.create_task(self._take_part(each)) for each in self.people]
            await self._organise()
            for each in players:
                each.cancel()

    async def _organise(self):
        organiser, world, tried_at = self.people[0], self._world, -_CREATE_SECONDS
        while not self.is_over:
            message, waited = self.message, time.monotonic() - tried_at
            if not self.id and waited > _CREATE_SECONDS and world.gateway.is_connected():
                tried_at = time.monotonic()
                options = {"system": self._system, "target": 1}
                world.command(organiser, self.channel, "create", "bendomino-tournament", **options)
            elif len(self._joined) == len(self.people) and waited > self.retry_seconds:
                for start in screen.buttons(message.shown, "t-start") if message else ():
                    tried_at = world.tap(organiser, message, start).at
                    self.started_at = self.started_at or tried_at
            await asyncio.sleep(_LOOK_SECONDS)

    async def _take_part(self, person):
        changed, answered = asyncio.Event(), {}
        person.dm.watchers.append(changed)
        await asyncio.sleep(self._random.uniform(0, len(self.people) / 10))
        while person not in self._joined:
            await self._join(person)
        self.channel.watchers.append(changed)
        while True:
            changed.clear()
            if step := self._next_step(person, answered):
                if screen.aim_of(step[1]):
                    await asyncio.sleep(self._random.uniform(0, 2 * self._think))
                answered[step[0].shown] = self._world.tap(person, *step)
            with suppress(TimeoutError):
                async with asyncio.timeout(self.retry_seconds):
                    await changed.wait()

    async def _join(self, person):
        if message := self.message:
            self._world.tap(person, message, screen.buttons(message.shown, "t-join")[0])
        give_up_at = time.monotonic() + (self.retry_seconds if message else _LOOK_SECONDS)
        while time.monotonic() < give_up_at and person not in self._joined:
            await asyncio.sleep(_LOOK_SECONDS)
            if any(m.shown.content.startswith("You are") for m in self._private(person)):
                self._joined.add(person)

    def _next_step(self, person, answered):
        """A move in the hand that changed last, or else the button under a mention."""
        private = [*person.dm.messages.values(), *self._private(person)]
        hands = [each for each in private if screen.is_card(each.shown)]
        hand = max(hands, key=lambda m: (screen.match_in(m.shown) or 0, m.shown.at), default=None)

        def is_new(message):
            tap = answered.get(message.shown)
            return tap is None or tap.age > self.retry_seconds

        if hand and (moves := screen.moves(hand.shown)) and is_new(hand):
            lays = list(filter(screen.lays_a_tile, moves))
            return hand, self._random.choice(lays or moves)
        for message in self.channel.messages.values():
            shown = message.shown
            is_unanswered = hand is None or hand.id < message.id
            if f"<@{person.id}>" in shown.content and is_unanswered and is_new(message):
                for custom_id in (
                    *screen.buttons(shown, "t-match"),
                    *screen.buttons(shown, "hand"),
                ):
                    return message, custom_id
        return None

    def _private(self, person):
        return [each for each in self.channel.messages.values() if each.reader is person]


def tournament_in(version):
    """The id of the tournament whose one message this is, if any."""
    ids = (*screen.buttons(version, "t-join"), *screen.buttons(version, "t-standings"))
    return int(ids[0].rpartition(":")[2]) if ids else None


def tournament_faults(night, world, sql):
    """Holds a tournament that should be over against its matches, and against what was shown."""
    name = f"tournament {night.id}"
    if not night.is_over:
        yield f"{name} shows no podium"
    if night.id is None:
        return
    here = f"WHERE tournament_id = {night.id}"
    entries = sql(f"SELECT seed, user_id, place, attendance FROM tournament_entries {here}")
    user_of = {seed: user_id for seed, user_id, *_ in entries}
    if sorted(user_of.values()) != sorted(each.id for each in night.people):
        yield f"{name} has other entrants than those who joined"
    if [place for *_, place, _ in entries].count(1) != 1:
        yield f"{name} does not have one champion"
    if any(attendance != "present" for *_, attendance in entries):
        yield f"{name} withdrew someone who was playing"
    played = defaultdict(list)
    for source, *seat in sql(
        "SELECT source, user_id, won FROM matches LEFT JOIN results ON matches.id = match_id"
        f" WHERE channel_id = {night.channel.id} ORDER BY seat"
    ):
        played[source].append((seat[0], bool(seat[1])))
    seatings, meetings = Counter(), Counter()
    for number, board, *seeds, won in sql(
        f"SELECT round, board, first, second, won_seed FROM tournament_pairings {here}"
    ):
        seatings.update((number, seed) for seed in seeds if seed)
        meetings[frozenset(seeds)] += 1
        due = [(user_of[seed], seed == won) for seed in seeds] if all(seeds) else []
        if played.pop(f"tournament:{night.id}:{number}:{board}", []) != due:
            yield f"{name} has the wrong result on board {board} of round {number}"
    if played or max([*seatings.values(), *meetings.values()], default=1) > 1:
        yield f"{name} paired someone twice"
    yield from (f"{name} {fault}" for fault in _message_faults(night, world))


def _message_faults(night, world):
    shown_from, calls = {}, defaultdict(set)
    for version in world.versions:
        if version.channel_id == night.channel.id and version.reader is None:
            if tournament_in(version) == night.id:
                shown_from.setdefault(world.messages[version.message_id], version.at)
            elif screen.buttons(version, "t-match"):
                mentions, _, words = version.content.partition("\n")
                for mention in mentions.split():
                    calls[mention, words].add(version.message_id)
    if any(shown_from[later] < first.deleted_at for first, later in combinations(shown_from, 2)):
        yield "had two messages at once"
    if any(len(each) > 1 for each in calls.values()):
        yield "called someone twice to one match"
