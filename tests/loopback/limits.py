"""Discord's rate limits, with the headers and the 429s that report them."""

import time
from collections import defaultdict
from typing import NamedTuple


class Limit(NamedTuple):
    requests: int
    seconds: float


GLOBAL = Limit(50, 1.0)
PER_CHANNEL = Limit(5, 5.0)
THREADS = Limit(50, 300.0)
PER_TOKEN = Limit(5, 2.0)


class RateLimitedError(Exception):
    def __init__(self, retry_after, scope, headers=()):
        super().__init__(scope)
        self.body = {
            "message": "You are being rate limited.",
            "retry_after": round(retry_after + 0.001, 3),
            "global": scope == "global",
        }
        self.headers = {
            **dict(headers),
            **({"X-RateLimit-Global": "true"} if scope == "global" else {}),
            "X-RateLimit-Scope": scope,
            "Retry-After": str(int(retry_after) + 1),
            # Without it discord.py takes a 429 for a ban by Cloudflare.
            "Via": "1.1 loopback",
        }


class _Window:
    """Opens with its first request."""

    def __init__(self):
        self.used = 0
        self._closes_at = 0.0

    @property
    def seconds_left(self):
        return max(0.0, self._closes_at - time.monotonic())

    def admits(self, limit):
        if not self.seconds_left:
            self.used, self._closes_at = 0, time.monotonic() + limit.seconds
        self.used += 1
        return self.used <= limit.requests


class Limits:
    def __init__(self):
        self._global = _Window()
        self._routes = defaultdict(_Window)

    def spend_global(self):
        if not self._global.admits(GLOBAL):
            raise RateLimitedError(self._global.seconds_left, "global")

    def spend(self, limit, bucket, owner):
        """Count a request against one channel's or token's bucket. Returns the reply's headers."""
        window = self._routes[bucket, owner]
        is_admitted = window.admits(limit)
        headers = {
            "X-RateLimit-Bucket": bucket,
            "X-RateLimit-Limit": str(limit.requests),
            "X-RateLimit-Remaining": str(max(0, limit.requests - window.used)),
            "X-RateLimit-Reset": f"{time.time() + window.seconds_left:.3f}",
            "X-RateLimit-Reset-After": f"{window.seconds_left + 0.001:.3f}",
        }
        if not is_admitted:
            raise RateLimitedError(window.seconds_left, "user", headers)
        return headers
