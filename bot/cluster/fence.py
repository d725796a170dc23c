"""Keeps a process silent unless it is sure that no other has taken its place."""

import aiohttp
from aiohttp import TraceRequestChunkSentParams, TraceRequestHeadersSentParams

from bot.cluster.peers import Peers

_Sending = TraceRequestHeadersSentParams | TraceRequestChunkSentParams

# Time to ask the database, for a process that has only been slow.
_PATIENCE_SECONDS = 2.0
_ANSWERS = {"interactions", "webhooks"}


def fence(trace: aiohttp.TraceConfig, peers: Peers) -> None:
    """Checked at the last moment, after any queue. A refusal looks like a network failure."""

    async def require_lease(_session: object, _context: object, request: _Sending) -> None:
        # While the database is down no process can play, and whoever taps is told why.
        is_answer = request.method == "POST" and not _ANSWERS.isdisjoint(request.url.parts)
        if not await peers.await_lease(_PATIENCE_SECONDS, or_outage=is_answer):
            raise aiohttp.ClientConnectionError("this process is not sure of its shards")

    if peers.shards:
        trace.on_request_headers_sent.append(require_lease)
        trace.on_request_chunk_sent.append(require_lease)
