"""Limits how often one person may ask for something costly."""

import math

import discord
from cachetools import TTLCache
from discord.app_commands import Cooldown

from bot.ui.request import DeclinedError, Request
from bot.ui.text import time_until


class PersonLimit:
    def __init__(self, times: int, *, per_seconds: float) -> None:
        self._fresh = Cooldown(times, per_seconds)
        self._used: TTLCache[int, Cooldown] = TTLCache(100_000, per_seconds, timer=_now)

    def spend(self, request: Request) -> None:
        """Count one request, or decline it with the time at which to try again."""
        now, used = _now(), self._used.setdefault(request.user_id, self._fresh.copy())
        if seconds := used.update_rate_limit(now):
            raise DeclinedError(
                "You have asked for that many times in a row: try again {when}.",
                when=time_until(math.ceil(now + seconds)),
            )


def _now() -> float:
    return discord.utils.utcnow().timestamp()
