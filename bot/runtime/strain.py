"""Tells how busy the bot is, so that it does less for those who are not on turn or not looking."""

import math
import time
from collections import Counter, OrderedDict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from bot.runtime.tuning import Tuning

_PICTURES_BEHIND, _PICTURES_FAR_BEHIND = 8, 32
# The waiting line tops the pictures up to 8, so a mean this near leaves nothing to spare.
_PICTURES_WHEN_FULL = 6
# Of a core, for the event loop. A few tables can take that much only for a moment.
_MOST_SHARE = 0.5
# Past this, hands on turn begin to queue.
_SHARE_WITH_NO_ROOM = 0.65
# A lobby costs little until its match begins, so a rush must be let in a part at a time.
_MOST_GROWTH, _GROWTH_SECONDS = 0.1, 30.0
_SAMPLE_SECONDS = 0.25
# Moves that come together share a commit and the processor's caches, and cost less each.
_BEAT_SECONDS = 0.05
# As long as a live turn.
_IN_PLAY_SECONDS = 120.0


class _RecentMean:
    """Over about the last `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.value = 0.0
        self.at = time.monotonic()

    def add(self, value_since: float) -> float:
        then, self.at = self.at, time.monotonic()
        weight = 1 - math.exp((then - self.at) / self._seconds)
        self.value += weight * (value_since - self.value)
        return self.value


class Strain:
    def __init__(self, tuning: Tuning) -> None:
        self.pictures_waiting = 0
        self._tuning = tuning
        self._pictures = _RecentMean(10.0)
        self._share = _RecentMean(2.0)
        self._lasting_share = _RecentMean(10.0)
        self._loop_cpu = time.thread_time()
        self._opened_at: deque[float] = deque(maxlen=1000)
        # By match, oldest first: its scope, and when it last changed.
        self._in_play: OrderedDict[int, tuple[int, float]] = OrderedDict()
        self._in_play_by_scope: Counter[int] = Counter()

    @contextmanager
    def waiting_picture(self) -> Iterator[None]:
        self._count_picture(1)
        try:
            yield
        finally:
            self._count_picture(-1)

    def note_play(self, match_id: int, scope_id: int) -> None:
        if self._in_play.pop(match_id, None) is None:
            self._in_play_by_scope[scope_id] += 1
        self._in_play[match_id] = scope_id, time.monotonic()
        self._forget_idle()

    def note_opened(self) -> None:
        self._opened_at.append(time.monotonic())

    @property
    def tables_in_play(self) -> int:
        self._forget_idle()
        return len(self._in_play)

    @property
    def is_crowded(self) -> bool:
        return self.tables_in_play >= self._tuning.crowded_tables

    @property
    def is_drawing_behind(self) -> bool:
        return self.pictures_waiting >= _PICTURES_BEHIND

    @property
    def is_drawing_far_behind(self) -> bool:
        return self.pictures_waiting >= _PICTURES_FAR_BEHIND

    @property
    def is_stretched(self) -> bool:
        """The CPU is short just now."""
        return self.is_drawing_behind or (self.is_crowded and self._loop_share() > _MOST_SHARE)

    @property
    def is_full(self) -> bool:
        """The CPU has been short for a while."""
        self._count_picture(0)
        return self._pictures.value >= _PICTURES_WHEN_FULL

    @property
    def has_room(self) -> bool:
        """Another table would not slow those that are playing."""
        if self.is_crowded and self.is_stretched:
            since = time.monotonic() - _GROWTH_SECONDS
            is_rush = sum(at > since for at in self._opened_at) > _MOST_GROWTH * self.tables_in_play
            if is_rush or self._lasting_share.value > _SHARE_WITH_NO_ROOM:
                return False
        return not self.is_full

    def is_thrifty_in(self, scope_id: int) -> bool:
        """Whether boards are drawn only for those who are on turn there, or known to be looking."""
        is_large = self._in_play_by_scope[scope_id] > self._tuning.small_server_tables
        return (self.is_crowded and (is_large or self.is_stretched)) or self.is_full

    def to_next_beat(self, seconds: float = 0.0) -> float:
        """The delay, made a little longer on a crowded bot so that it ends together with others."""
        seconds = max(seconds, 0.0)
        if not self.is_crowded:
            return seconds
        past_beat = (time.monotonic() + seconds) % _BEAT_SECONDS
        return seconds + (_BEAT_SECONDS - past_beat) % _BEAT_SECONDS

    def _count_picture(self, more: int) -> None:
        # A burst counts for its length more than for its height.
        self._pictures.add(min(self.pictures_waiting, 2 * _PICTURES_BEHIND))
        self.pictures_waiting += more

    def _forget_idle(self) -> None:
        oldest = time.monotonic() - _IN_PLAY_SECONDS
        while self._in_play and next(iter(self._in_play.values()))[1] < oldest:
            _, (scope_id, _) = self._in_play.popitem(last=False)
            self._in_play_by_scope[scope_id] -= 1
            if not self._in_play_by_scope[scope_id]:
                del self._in_play_by_scope[scope_id]

    def _loop_share(self) -> float:
        if (seconds := time.monotonic() - self._share.at) >= _SAMPLE_SECONDS:
            before, self._loop_cpu = self._loop_cpu, time.thread_time()
            for mean in (self._share, self._lasting_share):
                mean.add((self._loop_cpu - before) / seconds)
        return self._share.value
