"""Shares out what hands and alerts leave of the requests and the CPU."""

import asyncio
import math
import time
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from bot.runtime.background import Background
from bot.ui.sync.pacer import GlobalLimit
from bot.ui.sync.strain import Strain

# Once a table has waited this long, those that people are watching get only every other turn.
_OVERDUE_SECONDS = 20.0
# Even what can be spared goes in the end.
_LONGEST_SECONDS = 600.0
# In turns of the pacer. So many may be booked ahead of a hand, or made up for after a late timer.
_LEEWAY = 2


class Need(IntEnum):
    """How soon a message should catch up."""

    NOW = 0
    WATCHED = 1
    UNWATCHED = 2
    SPARE = 3


# Stands for one message, and is asked again at each review.
Urgency = Callable[[], Need]


class _Place(NamedTuple):
    since: float
    # Cancelled to call the message. A simulated Discord takes any other wait for a hang.
    sleep: asyncio.Task[None]


class WaitingLine:
    """A message waits here before it is composed, so the moves made meanwhile cost it nothing."""

    def __init__(self, background: Background, limit: GlobalLimit, strain: Strain) -> None:
        self._background = background
        self._limit = limit
        self._strain = strain
        self._places: dict[Need, dict[Urgency, _Place]] = {need: {} for need in Need}
        self._next_call = -math.inf
        self._last_called = Need.NOW
        self._is_calling = False

    def __len__(self) -> int:
        return sum(map(len, self._places.values()))

    async def wait(self, urgency: Urgency) -> None:
        need = urgency()
        if need is Need.NOW:
            return
        if not (self._is_calling or self._delay()):
            self._spend_turn()
            return
        place = _Place(time.monotonic(), asyncio.create_task(asyncio.sleep(_LONGEST_SECONDS)))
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
        for was, places in self._places.items():
            if urgency in places:
                if (need := urgency()) is Need.NOW:
                    places.pop(urgency).sleep.cancel()
                elif need < was:
                    self._places[need][urgency] = places.pop(urgency)
                return

    async def _call_in_turn(self) -> None:
        try:
            while len(self):
                if not (delay := self._delay()):
                    self._last_called = self._next_need()
                    places = self._places[self._last_called]
                    places.pop(next(iter(places))).sleep.cancel()
                    self._spend_turn()
                await asyncio.sleep(delay)
        finally:
            self._is_calling = False

    def _next_need(self) -> Need:
        oldest = next(iter(self._places[Need.UNWATCHED].values()), None)
        is_overdue = oldest and time.monotonic() - oldest.since > _OVERDUE_SECONDS
        if is_overdue and self._last_called is Need.WATCHED:
            return Need.UNWATCHED
        return next(need for need in Need if self._places[need])

    def _delay(self) -> float:
        pacer = self._limit.queue
        longest = max(
            self._next_call - time.monotonic(),
            pacer.backlog_seconds - _LEEWAY * pacer.gap,
            pacer.gap if self._strain.is_drawing_behind else 0.0,
        )
        # No timer is finer.
        return longest if longest > 0.001 else 0.0

    def _spend_turn(self) -> None:
        # Kept apart from the pacer, which an edit through a token never books.
        gap = self._limit.queue.gap
        self._next_call = max(self._next_call, time.monotonic() - _LEEWAY * gap) + gap
