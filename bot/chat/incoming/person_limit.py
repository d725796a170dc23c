"""Limits how often one person may ask for something costly or notify others, in all processes."""

import math
from typing import NamedTuple

from cachetools import TTLCache
from discord.app_commands import Cooldown

from bot.chat.incoming.request import DeclinedError, Request
from bot.cluster.peers import Peers
from bot.tables.clock import Clock
from bot.wording.text import time_until

_TOPIC = "spent"


class Limit(NamedTuple):
    name: str
    times: int
    per_seconds: float


# For all that a person can do at will to make someone else's phone ring.
NOTIFICATIONS = Limit("notifications", 10, per_seconds=3600)


class PersonLimits:
    def __init__(self, clock: Clock, peers: Peers) -> None:
        self._now, self._peers = clock.now, peers
        self._used: dict[Limit, TTLCache[int, Cooldown]] = {}
        peers.on(_TOPIC, lambda limit, user_id: self._count(Limit(*limit), user_id))

    def spend(self, limit: Limit, request: Request) -> None:
        """Count one request, or decline it with the time at which to try again."""
        if seconds := self._count(limit, request.user_id):
            raise DeclinedError(
                "You have asked for that many times in a row: try again {when}.",
                when=time_until(math.ceil(self._now() + seconds)),
            )
        self._peers.tell_all(_TOPIC, limit, request.user_id)

    def may_notify(self, user_id: int) -> bool:
        """Count one notification that this person causes. Past the limit, do without it."""
        if self._count(NOTIFICATIONS, user_id):
            return False
        self._peers.tell_all(_TOPIC, NOTIFICATIONS, user_id)
        return True

    def _count(self, limit: Limit, user_id: int) -> float | None:
        if limit not in self._used:
            self._used[limit] = TTLCache(100_000, limit.per_seconds, timer=self._now)
        used = self._used[limit].setdefault(user_id, Cooldown(limit.times, limit.per_seconds))
        return used.update_rate_limit(self._now())
