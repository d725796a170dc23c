"""Stops this process's clocks while a tap could not reach them by way of another."""

import logging
import time
from collections.abc import Hashable
from dataclasses import dataclass

from bot.chat.incoming.gateway_watch import GatewayWatch
from bot.cluster.peers import Peers
from bot.runtime.background import Background
from bot.storage.models import Shard
from bot.tables.clock import Clock
from bot.tables.pauses import Pauses

_TOPIC = "pulse"
_PULSE_SECONDS = 1.0
_SILENT_SECONDS = 5.0

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class PeerWatch:
    """Each process tells the others, every second, which of its shards are connected."""

    _background: Background
    _clock: Clock
    _gateway: GatewayWatch
    _pauses: Pauses
    _peers: Peers

    def __post_init__(self) -> None:
        self._looked_at = time.monotonic()
        self._heard_at: dict[int, float] = {}
        # For each shard that is down, since when.
        self._down: dict[int, float] = {}
        if shards := self._peers.shards:
            self._shards = shards
            others = set(range(shards.total)) - set(shards.numbers)
            self._heard_at = dict.fromkeys(others, self._looked_at)
            self._peers.on(_TOPIC, self._heard)
            self._background.spawn(self._pulse)

    async def _pulse(self) -> None:
        self._background.later(self, _PULSE_SECONDS, self._pulse)
        deaf = [(number, self._gateway.deaf_seconds(number)) for number in self._shards.numbers]
        self._peers.tell_all(_TOPIC, deaf)
        now = time.monotonic()
        gap, self._looked_at = now - self._looked_at, now
        if gap > _SILENT_SECONDS:
            # This process was frozen, so the silence says nothing of the others.
            self._heard_at = dict.fromkeys(self._heard_at, now)
            self._pauses.begin(self, since=self._clock.now() - gap)
            self._pauses.end(self)
        for number, heard_at in self._heard_at.items():
            if now - heard_at > _SILENT_SECONDS and number not in self._down:
                _log.warning("No word from the process with shard %d", number)
                self._down[number] = heard_at
        self._hold_clocks()

    async def _heard(self, deaf: list[tuple[int, float | None]]) -> None:
        now = time.monotonic()
        for number, seconds in deaf:
            if number not in self._heard_at:
                continue
            if seconds is None:
                self._down.pop(number, None)
            else:
                self._down.setdefault(number, min(self._heard_at[number], now - seconds))
            self._heard_at[number] = now
        self._hold_clocks()

    def _hold_clocks(self) -> None:
        """Shard 0 carries every DM. Any other may carry a server that the bot is not in."""
        self._hold((self, "everything"), 0 if 0 in self._down else None)
        self._hold((self, "guests"), min(set(self._down) - {0}, default=None))

    def _hold(self, reason: Hashable, number: int | None) -> None:
        if number is None:
            self._pauses.end(reason)
        else:
            since = self._clock.now() - (time.monotonic() - self._down[number])
            shard = Shard(number, self._shards.total) if number else None
            self._pauses.begin(reason, since=since, shard=shard)
