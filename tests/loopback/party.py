"""People who play one match, by commands and taps on what they can see.

They try again when nothing comes of a tap, as anyone would. They never prod a silent bot with
Refresh or a command, so a match that does not heal by itself stays stuck.
"""

import asyncio
import random
from contextlib import suppress
from typing import NamedTuple

from tests.loopback import screen
from tests.loopback.model import ACKNOWLEDGE_SECONDS, EPHEMERAL, Message, User

_RETRY_SECONDS = ACKNOWLEDGE_SECONDS + 0.5
_DRAWS_BY_CHOICE = 0.05


class Step(NamedTuple):
    """Tap one of these buttons, or with no message give the command that opens the table."""

    person: User
    message: Message | None = None
    custom_ids: tuple[str, ...] = ()
    is_move: bool = False


class Party:
    def __init__(self, world, channel, people, computers=(), *, target=1, seed=0):
        self.channel = channel
        self.people = people
        self.computers = computers
        self.channels = {channel, *(person.dm for person in people)}
        self.moves_tapped = 0
        # The chance that a tap comes with a second one, on any of the same buttons.
        self.double_taps = 0.0
        self.retry_seconds = _RETRY_SECONDS
        self._world = world
        self._target = target
        self._has_seen_table = False
        self._random = random.Random(seed)
        self._changed = asyncio.Event()
        for watched in self.channels:
            watched.watchers.append(self._changed)

    @classmethod
    def gather(cls, world, people=2, computers=(), *, guild_id=None, **terms):
        """New people in a new channel."""
        channel = world.add_channel(guild_id or world.add_guild())
        return cls(world, channel, [world.add_user() for _ in range(people)], computers, **terms)

    @property
    def table(self):
        """The lowest of the channel's lasting cards."""
        table = _last_card(m for m in _newest_first(self.channel) if not m.flags & EPHEMERAL)
        self._has_seen_table |= table is not None
        return table

    @property
    def is_over(self):
        table = self.table
        return self.channel.is_deleted or (table is not None and screen.is_final(table.shown))

    def hand(self, person):
        """Whichever changed last: the panel in the person's DMs, or the one in the channel."""
        private = (m for m in _newest_first(self.channel) if m.reader is person)
        panels = filter(None, [_last_card(_newest_first(person.dm)), _last_card(private)])
        return max(panels, key=lambda panel: panel.shown.at, default=None)

    def close_dms(self, person):
        person.accepts_dms = False
        self._changed.set()

    async def see(self, condition):
        """Wait until something that the party can see makes this true."""
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def play(self, *, until=lambda: False, think=None):
        """Play to the end of the match, or `until`. `think` is awaited before each move."""
        while True:
            await self.see(lambda: self.is_over or until() or self._next_step())
            if self.is_over or until():
                return
            if think and self._next_step().is_move:
                await think()
            if step := self._next_step():
                await self._take(step)

    async def play_moves(self, count):
        goal = self.moves_tapped + count
        await self.play(until=lambda: self.moves_tapped >= goal)

    async def _take(self, step):
        if step.message is None:
            self._open_table(step.person)
        else:
            self._world.tap(step.person, step.message, self._choose(step))
            if self._random.random() < self.double_taps:
                self._world.tap(step.person, step.message, self._random.choice(step.custom_ids))
        self.moves_tapped += step.is_move
        with suppress(TimeoutError):
            async with asyncio.timeout(self.retry_seconds):
                await self.see(lambda: self._next_step() != step)

    def _open_table(self, host):
        if len(self.people) == len(self.computers) == 1:
            level = self.computers[0]
            self._world.command(host, self.channel, "solo", level=level, target=self._target)
        else:
            self._world.command(host, self.channel, "start", target=self._target)

    def _choose(self, step):
        # Draw or Pass is always the last button.
        if len(step.custom_ids) == 1 or self._random.random() < _DRAWS_BY_CHOICE:
            return step.custom_ids[-1]
        return self._random.choice(step.custom_ids[:-1])

    def _next_step(self):
        if self.is_over:
            return None
        table = self.table
        if table is None:
            has_begun = self._has_seen_table or any(self.hand(person) for person in self.people)
            return None if has_begun else Step(self.people[0])
        if "Join" in screen.buttons(table.shown):
            return self._lobby_step(table)
        return self._move_step() or self._open_hand_step(table)

    def _lobby_step(self, lobby):
        host, seated = self.people[0], screen.computers_seated(lobby.shown)
        for person in self.people:
            if not screen.names(lobby.shown, person):
                return _tap(person, lobby, "Join")
        if seated == len(self.computers):
            return _tap(host, lobby, "Start")
        level = self.computers[seated].title()
        for message in _newest_first(self.channel):
            is_fresh = message.reader is host and message.shown.at > lobby.shown.at
            if is_fresh and (custom_id := screen.buttons(message.shown).get(level)):
                # A menu opened while the lobby lagged would seat one computer too many.
                is_needed = screen.computers_before(custom_id) < len(self.computers)
                return _tap(host, message, level) if is_needed else None
        return _tap(host, lobby, "Add computer")

    def _move_step(self):
        steps = [
            Step(person, hand, tuple(moves.values()), is_move=True)
            for person in self.people
            if (hand := self.hand(person)) and (moves := screen.moves(hand.shown))
        ]
        return max(steps, key=lambda step: step.message.shown.at, default=None)

    def _open_hand_step(self, table):
        for person in self.people:
            if not person.accepts_dms and screen.awaits(table.shown, person):
                hand = self.hand(person)
                if hand is None or hand.shown.at < table.shown.at:
                    return _tap(person, table, "My hand")
        return None


def _tap(person, message, label):
    return Step(person, message, (screen.buttons(message.shown)[label],))


def _newest_first(channel):
    return reversed(channel.messages.values())


def _last_card(messages):
    return next((message for message in messages if screen.is_card(message.shown)), None)
