"""Keeps Python's garbage collector from holding up taps."""

import gc
import time
from dataclasses import dataclass

# At Python's 700, what a move makes is looked over several times before its edits have gone.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
# A full collection stops everything, for about a millisecond a live table.
_MOST_SHARE_OF_TIME = 0.004
_OLDEST, _NEVER = 2, 2**30


def tune_collector() -> None:
    # What is imported stays, so no collection needs to go through it.
    gc.freeze()
    _set_thresholds(allows_full=True)
    gc.callbacks.append(FullCollections().heard)


@dataclass
class FullCollections:
    """Puts the next one off for longer, the longer the last one took."""

    _began: float = 0.0
    _next_at: float = 0.0

    def heard(self, phase: str, details: dict[str, int]) -> None:
        if phase == "start":
            self._began = time.thread_time()
            return
        if details["generation"] == _OLDEST:
            took = time.thread_time() - self._began
            self._next_at = time.monotonic() + took / _MOST_SHARE_OF_TIME
        _set_thresholds(allows_full=time.monotonic() >= self._next_at)


def _set_thresholds(*, allows_full: bool) -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 1, 1 if allows_full else _NEVER)
