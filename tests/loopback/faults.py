"""Decides which requests go wrong, and how."""

import random
from collections import Counter, deque
from enum import Enum


class Fault(Enum):
    """The status of the reply (None drops the connection), and whether the request took effect."""

    RATE_LIMITED = (429, False)
    INTERNAL_ERROR = (500, False)
    BAD_GATEWAY = (502, False)
    UNAVAILABLE = (503, False)
    TIMED_OUT_AFTER_EFFECT = (504, True)
    DROPPED = (None, False)
    DROPPED_AFTER_EFFECT = (None, True)

    def __init__(self, status, takes_effect):
        self.status = status
        self.takes_effect = takes_effect


class Faults:
    def __init__(self):
        self.struck = Counter()
        self._planned = {}
        self._chance = 0.0
        self._random = random.Random(0)

    def plan(self, channel, *faults):
        """The next requests that post or edit in this channel meet these faults, one each."""
        self._planned.setdefault(channel, deque()).extend(faults)

    def at_random(self, chance, seed=0):
        self._chance, self._random = chance, random.Random(seed)

    def draw(self, channel):
        if planned := self._planned.get(channel):
            fault = planned.popleft()
        elif self._random.random() < self._chance:
            fault = self._random.choice(list(Fault))
        else:
            return None
        self.struck[fault] += 1
        return fault
