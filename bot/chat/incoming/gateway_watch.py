"""Stops the clocks that a shard's taps belong to, from the last moment that it was heard.

discord.py finds a silent connection a minute late, and has no public way to say when it last
heard anything, so this reads the connection's keep-alive.
"""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

import discord
from discord.gateway import KeepAliveHandler

from bot.chat.outgoing import troubles
from bot.cluster.peers import Peers
from bot.runtime.background import Background
from bot.runtime.shared_work import SharedWork
from bot.runtime.tuning import Tuning
from bot.storage.errors import StorageError
from bot.storage.models import Shard, Venue
from bot.tables.clock import Clock
from bot.tables.pauses import Pauses

# Also keeps the extra heartbeats well within the gateway's 120 frames a minute.
_RECENT_SECONDS = 1.5
_LOOK_SECONDS = 0.05
_RESUMABLE = 4000
_TOPIC = "hearing"

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class GatewayWatch:
    _background: Background
    _client: discord.Client
    _clock: Clock
    _pauses: Pauses
    _peers: Peers
    _tuning: Tuning

    def __post_init__(self) -> None:
        self._keep_alives: dict[int, KeepAliveHandler] = {}
        self._asking: SharedWork[bool] = SharedWork()
        self.shards_down: set[int] = set()
        self._peers.on(_TOPIC, self._hears_for_peer)

    def connected(self, shard_id: int) -> None:
        shard = cast(discord.AutoShardedClient, self._client).shards[shard_id]
        # A simulated connection has none, and cannot fall silent.
        if keep_alive := getattr(shard._parent.ws, "_keep_alive", None):
            self._keep_alives[shard_id] = keep_alive

    def lost(self, shard_id: int) -> None:
        self.shards_down.add(shard_id)
        since = self._clock.now() - self._silent_seconds(shard_id)
        # Taps in DMs all come through shard 0, and any match may be played from there.
        shard = Shard(shard_id, self._client.shard_count or 1) if shard_id else None
        self._pauses.begin(("shard", shard_id), since=since, shard=shard)

    def regained(self, shard_id: int) -> None:
        self.shards_down.discard(shard_id)
        self._pauses.end(("shard", shard_id))

    async def is_hearing(self, venue: Venue) -> bool:
        """Whether a tap on this match would arrive now. If not, its clock is stopped."""
        count = self._client.shard_count or 1
        shard_ids = [n for n in self._keep_alives if n == 0 or Shard(n, count).may_carry(venue)]
        return await self._hears(shard_ids) and await self._peers_hear(venue)

    def deaf_seconds(self, shard_id: int) -> float | None:
        """None for a shard that is connected."""
        is_up = shard_id in self._keep_alives and shard_id not in self.shards_down
        return None if is_up else self._silent_seconds(shard_id)

    async def _peers_hear(self, venue: Venue) -> bool:
        shards, seconds = self._peers.shards, 2 * self._tuning.gateway_answer_seconds
        try:
            if not venue.delivery.may_post:
                return all(await self._peers.ask_all(_TOPIC, True, seconds=seconds))
            if shards and 0 not in shards.numbers:
                return bool(await self._peers.ask(0, _TOPIC, False, seconds=seconds))
        except StorageError:
            return False
        return self._peers.has_lease

    async def _hears_for_peer(self, on_every_shard: bool) -> bool:
        shards = self._peers.shards
        shard_ids = list(shards.numbers) if shards and on_every_shard else [0]
        is_up = all(self.deaf_seconds(number) is None for number in shard_ids)
        return is_up and await self._hears(shard_ids)

    async def _hears(self, shard_ids: list[int]) -> bool:
        return all([await self._asking.run(n, partial(self._ask, n)) for n in shard_ids])

    async def _ask(self, shard_id: int) -> bool:
        if self._silent_seconds(shard_id) < _RECENT_SECONDS:
            return True
        keep_alive = self._keep_alives[shard_id]
        with suppress(discord.ConnectionClosed, *troubles.NETWORK_ERRORS):
            async with asyncio.timeout(self._tuning.gateway_answer_seconds):
                await keep_alive.ws.send_heartbeat(keep_alive.beat())
                while self._silent_seconds(shard_id) >= _RECENT_SECONDS:  # noqa: ASYNC110
                    await asyncio.sleep(_LOOK_SECONDS)
            return True
        if keep_alive is self._keep_alives[shard_id] and shard_id not in self.shards_down:
            _log.warning("Shard %d does not answer: reconnecting", shard_id)
            self.lost(shard_id)
            self._background.spawn(partial(keep_alive.ws.close, _RESUMABLE))
        return False

    def _silent_seconds(self, shard_id: int) -> float:
        keep_alive = self._keep_alives.get(shard_id)
        return time.perf_counter() - keep_alive._last_recv if keep_alive else 0.0
