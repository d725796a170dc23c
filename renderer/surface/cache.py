"""Stores for what is drawn once and used again, bounded in bytes."""

import threading
from collections.abc import Callable, Hashable, MutableMapping
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, cast

import cachetools

F = TypeVar("F", bound=Callable[..., Any])


def _weight(art: Any) -> int:  # noqa: ANN401
    # Its pixels, and up to 2 KiB for its key and Pillow's objects.
    return int(art.nbytes) + 2048


# With 12 MiB of finished pictures in the bot, these make 64 MiB.
CACHE = cachetools.LRUCache[Hashable, Any](28 * 2**20, getsizeof=_weight)
# Parts of the positions now in play. They expire, so that a quiet bot holds few.
BANDS: cachetools.Cache[Hashable, Any] = cachetools.TTLCache(24 * 2**20, ttl=60, getsizeof=_weight)
LOCK = threading.Lock()


def cached(make: F) -> F:
    """Decorate a pure function. Callers share its values, so they must not change them."""
    return _kept_in(CACHE, make)


def cached_briefly(make: F) -> F:
    return _kept_in(BANDS, make)


def _kept_in(store: MutableMapping[Hashable, Any], make: F) -> F:
    # A picture looks up a hundred sprites, and cachetools' own decorator takes twice as long.
    @wraps(make)
    def kept(*arguments: Hashable, **options: Hashable) -> object:
        key = (make, *arguments, *options.items())
        try:
            with LOCK:
                return store[key]
        except KeyError:
            pass
        value = make(*arguments, **options)
        # One that is larger than the whole store is refused.
        with LOCK, suppress(ValueError):
            store[key] = value
        return value

    return cast(F, kept)
