"""One store for everything that is drawn once and used again, bounded in bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import ParamSpec, Protocol, TypeVar, cast

# What an entry costs apart from its pixels: the key and Pillow's objects, rounded up.
ENTRY_OVERHEAD = 2048


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


P = ParamSpec("P")
V = TypeVar("V", bound=Weighed)


class ByteCache:
    """Drops the least recently used values once they weigh more than `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.nbytes = 0
        self._values: OrderedDict[Hashable, Weighed] = OrderedDict()
        self._lock = threading.Lock()

    def keep(self, make: Callable[P, V]) -> Callable[P, V]:
        """Decorate a pure function. Callers share its values, so they must not change them."""

        @wraps(make)
        def fetch(*args: P.args, **kwargs: P.kwargs) -> V:
            key = (make, args, *kwargs.items())
            with self._lock:
                if (known := self._values.get(key)) is not None:
                    self._values.move_to_end(key)
                    return cast("V", known)
            # Made outside the lock: a slow value must not hold up other threads.
            value = make(*args, **kwargs)
            self._store(key, value)
            return value

        return fetch

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
            self.nbytes = 0

    def _store(self, key: Hashable, value: Weighed) -> None:
        with self._lock:
            if key in self._values:
                return
            self._values[key] = value
            self.nbytes += value.nbytes + ENTRY_OVERHEAD
            while self.nbytes > self.limit:
                _, oldest = self._values.popitem(last=False)
                self.nbytes -= oldest.nbytes + ENTRY_OVERHEAD


# A busy bot has two of these, and 8 MiB of finished pictures: 64 MiB in all.
CACHE = ByteCache(limit=28 * 2**20)
cached = CACHE.keep
