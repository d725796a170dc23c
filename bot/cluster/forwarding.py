"""Passes a command or a tap to the process that owns what it is about.

That process takes Discord's own payload and handles it from the beginning, answering through the
interaction's token. So a handler must do nothing but read until it is sure to be in the right one.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import discord
from cachetools import TTLCache

from bot.chat.incoming.request import Request
from bot.cluster.peers import Peers
from bot.runtime import metrics
from bot.storage.errors import PeerAwayError
from bot.storage.models import DELIVERIES, Venue

_EVENT = "INTERACTION_CREATE"
_TOPIC = "interaction"
# To its venue's process, to its match's, and back for a new table.
_MOST_HOPS = 3
# An interaction that has had no answer must get one within Discord's three seconds.
_UNANSWERED_SECONDS, _ANSWERED_SECONDS = 1.5, 5.0
# A tapped hand shows hidden tiles, and nothing reads what a tapped message shows.
_UNREAD = {"content": "", "components": [], "attachments": [], "embeds": []}


class Arrival(NamedTuple):
    payload: dict[str, Any]
    hops: int = 0
    # As the first process saw it, which alone knows whether the bot is in that server.
    venue: Venue | None = None
    has_responded: bool = False
    is_thinking: bool = False


@dataclass(eq=False)
class Forwarding:
    _client: discord.Client
    _peers: Peers

    def __post_init__(self) -> None:
        self._arrivals: TTLCache[int, Arrival] = TTLCache(maxsize=10_000, ttl=60)
        if self._peers.shards:
            # discord.py has no public way to see an interaction's payload, or to be given one.
            parsers = self._client._connection.parsers
            self._parse = parsers[_EVENT]
            parsers[_EVENT] = lambda payload: self._arrive(Arrival(payload))
            self._peers.on(_TOPIC, self._take)

    def arrival_of(self, interaction: discord.Interaction) -> Arrival:
        """Told once."""
        return self._arrivals.pop(interaction.id, None) or Arrival({})

    async def pass_on(self, request: Request, arrival: Arrival, scope_id: int) -> None:
        """Raises PeerAwayError unless the other process says that it has it."""
        if not self._peers.shards or arrival.hops >= _MOST_HOPS:
            raise RuntimeError(f"no process takes a request about scope {scope_id}")
        # A command's first answer decides who sees it, so that is left to its handler.
        if request.reply.is_tap:
            await request.reply.acknowledge()
        has_responded, is_thinking = await request.reply.progress()
        payload, venue = dict(arrival.payload), request.venue
        if "message" in payload:
            payload["message"] = payload["message"] | _UNREAD
        with metrics.FORWARD_DELAY.time():
            is_taken = await self._peers.ask(
                self._peers.shards.home_of(scope_id),
                _TOPIC,
                payload,
                arrival.hops + 1,
                (venue.scope_id, venue.channel_id, DELIVERIES.index(venue.delivery)),
                has_responded,
                is_thinking,
                seconds=_ANSWERED_SECONDS if has_responded else _UNANSWERED_SECONDS,
            )
        if not is_taken:
            raise PeerAwayError("the other process has not logged in yet")

    async def _take(
        self, payload: dict[str, Any], hops: int, place: tuple[int, int, int], *progress: bool
    ) -> bool:
        if self._client.user is None:
            return False
        scope_id, channel_id, kind = place
        venue = Venue(scope_id, channel_id, DELIVERIES[kind])
        self._arrive(Arrival(payload, hops, venue, *progress))
        return True

    def _arrive(self, arrival: Arrival) -> None:
        self._arrivals[int(arrival.payload["id"])] = arrival
        self._parse(cast(Any, arrival.payload))
