"""People who play one match, by commands and taps on what they can see.

They try again when nothing comes of a tap, as anyone would. They never prod a silent bot with
Refresh or a command, so a match that does not heal by itself stays stuck.
"""

import asyncio
import math
import random
from contextlib import suppress
from typing import NamedTuple

from tests.loopback import screen
from tests.loopback.model import ACKNOWLEDGE_SECONDS, EPHEMERAL, Message, User

_RETRY_SECONDS = ACKNOWLEDGE_SECONDS + 0.5
_WAITS_ONCE_ACKNOWLEDGED = 4
_LOOK_SECONDS = 0.3
_DRAWS_BY_CHOICE = 0.05


class Step(NamedTuple):
    """Tap one of these buttons, or with no message give the command that opens the table."""

    person: User
    message: Message | None = None
    custom_ids: tuple[str, ...] = ()

    @property
    def aim(self):
        """None unless the step is a move."""
        return screen.aim_of(self.custom_ids[0]) if self.custom_ids else None


class Party:
    def __init__(self, world, channel, people, computers=(), *, target=1, seed=0):
        self.channel = channel
        self.people = people
        self.computers = computers
        self.channels = {channel, *(person.dm for person in people)}
        self.moves_tapped = 0
        # The chance that a tap comes with a second one, on any of the same buttons.
        self.double_taps = 0.0
        # After this many moves, whoever is next lets their time run out.
        self.dozes_after = None
        self.retry_seconds = _RETRY_SECONDS
        # Awaited with a move's taps before they are made again. See TapWatch.
        self.before_retry = None
        self._world = world
        self._target = target
        self._has_begun = False
        self._last_aim = None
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
        """The lowest of the channel's lasting cards. A match may have none."""
        table = _last_card(m for m in _newest_first(self.channel) if not m.flags & EPHEMERAL)
        self._has_begun |= table is not None
        return table

    @property
    def is_over(self):
        cards = filter(None, [self.table, *map(self.hand, self.people)])
        is_cut_off = self.channel.is_deleted and not any(each.accepts_dms for each in self.people)
        return is_cut_off or any(screen.is_final(card.shown) for card in cards)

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
            if think and self._next_step().aim:
                await think()
            if step := self._next_step():
                await self._take(step)

    async def play_moves(self, count):
        goal = self.moves_tapped + count
        await self.play(until=lambda: self.moves_tapped >= goal)

    async def _take(self, step):
        taps = []
        if step.message is None:
            self._open_table(step.person)
        elif step.aim and step.aim != self._last_aim and self.dozes_after == self.moves_tapped:
            self.dozes_after = None
            step.person.turns_ignored.add(step.aim)
        else:
            taps.append(self._world.tap(step.person, step.message, self._choose(step)))
            if self._random.random() < self.double_taps:
                second = self._random.choice(step.custom_ids)
                taps.append(self._world.tap(step.person, step.message, second))
            self.moves_tapped += bool(step.aim)
            self._last_aim = step.aim or self._last_aim
        await self._wait_for_effect(step, taps)

    async def _wait_for_effect(self, step, taps):
        """Tapping on at a bot that is busy, or cannot hear, would only cost the machine's time."""
        gateway = self._world.gateway
        logins = gateway.heard["identify"]
        for _ in range(_WAITS_ONCE_ACKNOWLEDGED):
            if await self._moves_on_from(step, self.retry_seconds):
                return
            is_heard = any(tap.acknowledged_at and not tap.has_reply for tap in taps)
            if gateway.heard["identify"] > logins or not is_heard:
                break
        if step.aim and self.before_retry:
            await self.before_retry(taps)
        while not gateway.is_connected():
            if await self._moves_on_from(step, _LOOK_SECONDS):
                return

    async def _moves_on_from(self, step, seconds):
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.see(lambda: self.is_over or self._next_step() != step)
                return True
        return False

    def _open_table(self, host):
        if len(self.people) == len(self.computers) == 1:
            level = self.computers[0]
            self._world.command(host, self.channel, "solo", level=level, target=self._target)
        else:
            self._world.command(host, self.channel, "start", target=self._target)

    def _choose(self, step):
        lays = list(filter(screen.lays_a_tile, step.custom_ids))
        if not lays or self._random.random() < _DRAWS_BY_CHOICE:
            return step.custom_ids[-1]
        return self._random.choice(lays)

    def _next_step(self):
        table, hands = self.table, [self.hand(person) for person in self.people]
        if any(hands):
            self._has_begun = True
        elif table and screen.is_lobby(table.shown):
            return self._lobby_step(table)
        if not self._has_begun:
            return Step(self.people[0])
        return self._move_step(hands) or (table and self._open_hand_step(table, hands))

    def _lobby_step(self, lobby):
        host, seated = self.people[0], screen.computers_seated(lobby.shown)
        for person in self.people:
            if not screen.names(lobby.shown, person):
                return _tap(person, lobby, "join")
        if seated == len(self.computers):
            return _tap(host, lobby, "start")
        for menu in _newest_first(self.channel):
            for custom_id in screen.buttons(menu.shown, "add"):
                is_wanted = f":{self.computers[seated]}:" in custom_id
                if is_wanted and screen.computers_before(custom_id) == seated:
                    return Step(host, menu, (custom_id,))
        return _tap(host, lobby, "levels")

    def _move_step(self, hands):
        steps = [
            Step(person, hand, moves)
            for person, hand in zip(self.people, hands, strict=True)
            if hand and (moves := screen.moves(hand.shown))
        ]
        step = max(steps, key=lambda each: each.aim, default=None)
        return None if step and step.aim in step.person.turns_ignored else step

    def _open_hand_step(self, table, hands):
        """People sit in the order in which they joined, ahead of any computers."""
        shown = screen.glimpse(table.shown)
        if shown and not shown.is_round_end and shown.on_turn < len(self.people):
            person, hand = self.people[shown.on_turn], hands[shown.on_turn]
            lacks_dm = not person.accepts_dms or person.sent_to_table_at < math.inf
            # After a round of passes the table looks as it did before them.
            is_stale = hand and not screen.moves(hand.shown) and hand.shown.at < table.shown.at
            if lacks_dm and (hand is None or is_stale or screen.glimpse(hand.shown) != shown):
                return _tap(person, table, "hand")
        return None


def _tap(person, message, verb):
    custom_ids = screen.buttons(message.shown, verb)
    return Step(person, message, custom_ids) if custom_ids else None


def _newest_first(channel):
    return reversed(channel.messages.values())


def _last_card(messages):
    return next((message for message in messages if screen.is_card(message.shown)), None)
