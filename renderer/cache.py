"""One store for everything that is drawn once and used again, bounded in bytes."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar, cast

import cachetools.keys

F = TypeVar("F", bound=Callable[..., Any])

# A busy bot has two of these, and 8 MiB of finished pictures: 64 MiB in all. An entry costs its
# pixels, and up to 2 KiB for its key and Pillow's objects.
CACHE = cachetools.LRUCache[Hashable, Any](28 * 2**20, getsizeof=lambda art: art.nbytes + 2048)
LOCK = threading.Lock()


def cached(make: F) -> F:
    """Decorate a pure function. Callers share its values, so they must not change them."""
    return cast(F, cachetools.cached(CACHE, partial(cachetools.keys.hashkey, make), LOCK)(make))
