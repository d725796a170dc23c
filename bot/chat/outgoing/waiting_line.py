"""Shares out what alerts, and the hands on turn, leave of the requests and the CPU."""

import asyncio
import math
import time
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from bot.chat.outgoing.pacer import GlobalLimit
from bot.runtime.background import Background
from bot.runtime.strain import Strain
from bot.runtime.tuning import Tuning

# A table that has waited this long goes before hands off turn, and in turn with watched tables.
_OVERDUE_SECONDS = 20.0
# Even what can be spared goes in the end.
_LONGEST_SECONDS = 600.0
# In turns of the pacer. So many may be booked ahead of a hand, or made up for after a late timer.
_LEEWAY = 3
# A hand may join the line while requests are held for long.
_LOOK_SECONDS = 0.025


class Need(IntEnum):
    """How soon a message should catch up."""

    NOW = 0
    # A hand whose owner is not on turn. It waits for the CPU, but never for requests.
    OFF_TURN = 1
    WATCHED = 2
    UNWATCHED = 3
    SPARE = 4
    # A table that is not worth a picture for each move. After a while it waits as an unwatched one.
    HELD = 5


# Stands for one message, and is asked again at each review.
Urgency = Callable[[], Need]


class _Place(NamedTuple):
    since: float
    # Cancelled to call the message. A simulated Discord takes any other wait for a hang.
    sleep: asyncio.Task[None]


class WaitingLine:
    """A message waits here before it is composed, so the moves made meanwhile cost it nothing."""

    def __init__(
        self, background: Background, limit: GlobalLimit, strain: Strain, tuning: Tuning
    ) -> None:
        self._background = background
        self._held_seconds = tuning.held_table_seconds
        self._limit = limit
        self._strain = strain
        self._places: dict[Need, dict[Urgency, _Place]] = {n: {} for n in Need if n < Need.HELD}
        self._held: dict[Urgency, asyncio.Task[None]] = {}
        self._next_call = -math.inf
        self._last_called = Need.NOW
        self._is_calling = False

    def __len__(self) -> int:
        return sum(map(len, self._places.values()))

    async def wait(self, urgency: Urgency) -> None:
        since = time.monotonic()
        if (need := urgency()) is Need.HELD:
            await self._hold(urgency)
            need = min(urgency(), Need.UNWATCHED)
        if need is Need.NOW:
            return
        if need is Need.OFF_TURN:
            if not (self._places[need] or self._strain.is_drawing_behind):
                return
        elif not (self._is_calling or self._delay()):
            self._spend_turn()
            return
        place = _Place(since, asyncio.create_task(asyncio.sleep(_LONGEST_SECONDS)))
        self._places[need][urgency] = place
        if not self._is_calling:
            self._is_calling = True
            self._background.spawn(self._call_in_turn)
        try:
            await asyncio.wait([place.sleep])
        finally:
            place.sleep.cancel()
            for places in self._places.values():
                places.pop(urgency, None)

    def review(self, urgency: Urgency) -> None:
        """Move a waiting message forward, if it has become more urgent."""
        if urgency in self._held and urgency() is not Need.HELD:
            self._held[urgency].cancel()
        for was, places in self._places.items():
            if urgency in places:
                if (need := urgency()) is Need.NOW:
                    places.pop(urgency).sleep.cancel()
                elif need < was:
                    self._places[need][urgency] = places.pop(urgency)
                return

    async def _hold(self, urgency: Urgency) -> None:
        self._held[urgency] = sleep = asyncio.create_task(asyncio.sleep(self._held_seconds))
        try:
            await asyncio.wait([sleep])
        finally:
            self._held.pop(urgency).cancel()

    async def _call_in_turn(self) -> None:
        try:
            while len(self):
                while not (delay := self._delay()) and (need := self._next_need()):
                    self._call(need)
                    self._last_called = need
                    self._spend_turn()
                if self._places[Need.OFF_TURN] and not self._strain.is_drawing_behind:
                    # One at a time, as its picture is counted only once it has been composed.
                    self._call(Need.OFF_TURN)
                    await asyncio.sleep(0)
                elif len(self):
                    await asyncio.sleep(min(delay, _LOOK_SECONDS) or _LOOK_SECONDS)
        finally:
            self._is_calling = False

    def _call(self, need: Need) -> None:
        places = self._places[need]
        places.pop(next(iter(places))).sleep.cancel()

    def _next_need(self) -> Need | None:
        """Of the messages that wait for a request."""
        if self._is_overdue(Need.UNWATCHED) and self._last_called is Need.WATCHED:
            return Need.UNWATCHED
        waiting = (need for need, places in self._places.items() if places)
        return next((need for need in waiting if need > Need.OFF_TURN), None)

    def _is_overdue(self, need: Need) -> bool:
        oldest = next(iter(self._places[need].values()), None)
        return oldest is not None and time.monotonic() - oldest.since > _OVERDUE_SECONDS

    def _is_cpu_short(self) -> bool:
        if self._is_overdue(Need.WATCHED) or self._is_overdue(Need.UNWATCHED):
            return self._strain.is_drawing_far_behind
        return self._strain.is_drawing_behind or bool(self._places[Need.OFF_TURN])

    def _delay(self) -> float:
        pacer = self._limit.queue
        longest = max(
            self._next_call - time.monotonic(),
            pacer.backlog_seconds - _LEEWAY * pacer.gap,
            pacer.gap if self._is_cpu_short() else 0.0,
        )
        # No timer is finer.
        return longest if longest > 0.001 else 0.0

    def _spend_turn(self) -> None:
        # Kept apart from the pacer, which an edit through a token never books.
        gap = self._limit.queue.gap
        self._next_call = max(self._next_call, time.monotonic() - _LEEWAY * gap) + gap
