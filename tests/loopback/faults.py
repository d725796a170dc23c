"""Decides which requests go wrong, and how, and how long each spends on its way."""

import random
import time
from collections import Counter, deque
from enum import Enum


class Fault(Enum):
    """The status of the reply (None drops the connection), and whether the request took effect."""

    RATE_LIMITED = (429, False)
    INTERNAL_ERROR = (500, False)
    BAD_GATEWAY = (502, False)
    UNAVAILABLE = (503, False)
    TIMED_OUT_AFTER_EFFECT = (504, True)
    UNAVAILABLE_AFTER_EFFECT = (503, True)
    DROPPED = (None, False)
    DROPPED_AFTER_EFFECT = (None, True)

    def __init__(self, status, takes_effect):
        self.status = status
        self.takes_effect = takes_effect


class Spell:
    """A fault that lasts."""

    def __init__(self):
        self._ends_at = 0.0

    def last(self, seconds):
        """From now. 0 ends it."""
        self._ends_at = time.monotonic() + seconds

    @property
    def seconds_left(self):
        return max(0.0, self._ends_at - time.monotonic())


class Faults:
    def __init__(self):
        self.struck = Counter()
        # Every request gets a 503, while the gateway stays up.
        self.outage = Spell()
        # Every request that counts gets a global 429.
        self.global_limit = Spell()
        # Opening a DM gets error 40003.
        self.dms_too_fast = Spell()
        # The least and the most seconds from a request to its reply.
        self.delay = (0.0, 0.0)
        # How much longer a request with a file takes to arrive.
        self.upload_seconds = 0.0
        self._planned = {}
        self._chance = 0.0
        self._random = random.Random(0)

    def plan(self, channel, *faults):
        """The next requests that post or edit in this channel meet these, one each. None spares."""
        self._planned.setdefault(channel, deque()).extend(faults)

    def at_random(self, chance, seed=0):
        self._chance, self._random = chance, random.Random(seed)

    def draw(self, channel):
        fault = None
        if planned := self._planned.get(channel):
            fault = planned.popleft()
        elif self._random.random() < self._chance:
            fault = self._random.choice(list(Fault))
        if fault:
            self.struck[fault] += 1
        return fault

    def draw_delays(self, *, has_files):
        """Seconds before the request takes effect, and after. Requests can overtake each other."""
        total = self._random.uniform(*self.delay)
        before = self._random.uniform(0, total)
        return before + has_files * self.upload_seconds, total - before
