"""Tells when the CPU is short, so that pictures which nobody needs are left undrawn."""

import math
import time

from bot.tables.registry import Registry

_PICTURES_BEHIND, _PICTURES_FAR_BEHIND = 8, 32
# Of a core, for the event loop. A few tables can take that much only for a moment.
_MOST_SHARE, _MANY_TABLES = 0.5, 100
_SAMPLE_SECONDS = 0.05
# The event loop's share of a core is averaged over about this long.
_MEMORY_SECONDS = 2.0


class Strain:
    def __init__(self, registry: Registry) -> None:
        self.pictures_waiting = 0
        self._registry = registry
        self._share = 0.0
        self._sampled = time.monotonic(), time.thread_time()

    @property
    def is_drawing_behind(self) -> bool:
        return self.pictures_waiting >= _PICTURES_BEHIND

    @property
    def is_drawing_far_behind(self) -> bool:
        return self.pictures_waiting >= _PICTURES_FAR_BEHIND

    @property
    def is_stretched(self) -> bool:
        is_crowded = self._registry.open_count >= _MANY_TABLES
        return self.is_drawing_behind or (is_crowded and self._loop_share() > _MOST_SHARE)

    def _loop_share(self) -> float:
        now, (then, cpu_then) = time.monotonic(), self._sampled
        if (seconds := now - then) >= _SAMPLE_SECONDS:
            self._sampled = _, cpu = now, time.thread_time()
            weight = 1 - math.exp(-seconds / _MEMORY_SECONDS)
            self._share += weight * ((cpu - cpu_then) / seconds - self._share)
        return self._share
