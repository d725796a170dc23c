"""One lock for each key, kept only while somebody holds or awaits it."""

import asyncio
from collections.abc import Hashable
from typing import TypeVar
from weakref import WeakValueDictionary

K = TypeVar("K", bound=Hashable)


class Locks(WeakValueDictionary[K, asyncio.Lock]):
    def of(self, key: K) -> asyncio.Lock:
        return self.setdefault(key, asyncio.Lock())
