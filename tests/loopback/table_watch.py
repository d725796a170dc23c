"""Notices a public table that has stopped following its match, which the result would hide.

A table may skip moves, and people who never think can outrun it for a whole match. So once it is a
few moves behind they wait for it before each move, though never for so long as to lose the turn.
"""

import asyncio
import math
import time
from contextlib import suppress

from tests.loopback import screen

_MOVES_UNNOTICED = 4
_SHARE_OF_A_TURN = 0.25


class TableWatch:
    """Give `before_move` to the party as its `think`. The audit reports the channel if marked."""

    def __init__(self, party, server, bot, patience_seconds):
        self._party = party
        self._faults = server.faults
        self._bot = bot
        self._patience_seconds = patience_seconds
        self._shown = None
        # Since the table last changed: by move, how long people waited for it in fair weather.
        self._waited = {}

    async def before_move(self):
        if self._party.channel.is_deleted:
            return
        if self._has_changed():
            self._shown, self._waited = self._on_the_table(), {}
        hands = filter(None, map(self._party.hand, self._party.people))
        aim = max(screen.aim_of(move) for hand in hands for move in screen.moves(hand.shown))
        if aim in self._waited or self._party.channel.table_froze_at < math.inf:
            return
        self._waited[aim], began = 0.0, time.monotonic()
        if len(self._waited) <= _MOVES_UNNOTICED:
            return
        was_fair = self._is_fair_since(began)
        seconds = min(self._patience_seconds, _SHARE_OF_A_TURN * self._bot.setup.turn_seconds)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._party.see(lambda: self._party.is_over or self._has_changed())
                return
        if not (was_fair and self._is_fair_since(began)):
            self._waited = dict.fromkeys(self._waited, 0.0)
            return
        self._waited[aim] = seconds
        if sum(self._waited.values()) >= self._patience_seconds:
            self._party.channel.table_froze_at = aim.position

    def _on_the_table(self):
        return (table := self._party.table) and screen.glimpse(table.shown)

    def _has_changed(self):
        return self._on_the_table() != self._shown

    def _is_fair_since(self, moment):
        bot, faults = self._bot, self._faults
        is_refused = faults.outage.seconds_left or faults.global_limit.seconds_left
        return bot.is_running and bot.spawned_at < moment and not is_refused
