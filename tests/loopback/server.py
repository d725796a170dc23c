"""The HTTP server: authorises, limits, breaks and counts each request on its way to a route."""

import asyncio
import json
import re
import time
from collections import Counter
from functools import partial
from typing import NamedTuple

from aiohttp import web

from tests.loopback import captions
from tests.loopback.faults import Fault, Faults
from tests.loopback.limits import PER_CHANNEL, PER_TOKEN, THREADS, Limits, RateLimitedError
from tests.loopback.model import File, Refusal, RefusedError
from tests.loopback.routes import ROUTES, Call, Kind, Route, follow_up, open_dm, open_thread
from tests.loopback.world import World

TOKEN = "made-up.token.for-the-loopback-server"

_INJECTED_RETRY_SECONDS = 0.3
_FILENAME = re.compile(rb'filename="([^"]+)"')


class Served(NamedTuple):
    at: float
    route: Route
    status: int | None
    size: int


class Server:
    """An async context manager. Leaving it raises any error of the server's own."""

    def __init__(self, *, shards=1):
        self.world = World(TOKEN, shards)
        self.faults = Faults()
        self.served = []
        # Told the method, path and body of each request.
        self.on_request = lambda *_: None
        self.port = 0
        # How many whole requests have come to each port.
        self.requests_at = Counter()
        self._limits = Limits()
        self._own_errors = []

    async def __aenter__(self):
        app = web.Application(client_max_size=10 * 2**20)
        app.router.add_get("/gateway{slash:/?}", self.world.gateway.serve)
        for route in ROUTES:
            app.router.add_route(route.method, f"/api/v10{route.path}", partial(self._serve, route))
        app.router.add_route("*", "/{anything:.*}", self._unknown)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1.0)
        await self._runner.setup()
        self.port = await self.another_port()
        self.world.gateway.url = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        self.world.gateway.drop(resumable=False)
        await self._runner.cleanup()
        # To the bot these looked like any other 500, which it would have healed in silence.
        if self._own_errors:
            raise self._own_errors[0]

    async def another_port(self):
        """For telling one process's requests from another's."""
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        return self._runner.addresses[-1][1]

    async def _unknown(self, request):
        self._own_errors.append(NotImplementedError(f"{request.method} {request.path}"))
        return web.Response(status=501)

    async def _serve(self, route, request):
        try:
            raw = await request.read()
        except ConnectionError:
            # The bot died in the middle of sending.
            return web.Response(status=400)
        self.requests_at[int(request.host.rpartition(":")[2])] += 1
        call = Call(request.match_info, *_parse(request, raw), request.query)
        self.on_request(request.method, request.path.removeprefix("/api/v10"), call.body)
        if route.kind is Kind.CALLBACK and (tap := self.world.interactions.get(call.path["token"])):
            tap.answered_at = min(tap.answered_at, time.monotonic())
        before, after = self.faults.draw_delays(has_files=bool(call.files))
        await asyncio.sleep(before)
        try:
            response = self._respond(route, request, call)
        except Exception as error:
            self._own_errors.append(error)
            raise
        status = getattr(response, "status", None)
        self.served.append(Served(time.monotonic(), route, status, len(raw)))
        await asyncio.sleep(after)
        if response is None and request.transport:
            request.transport.abort()
        return web.Response() if response is None else response

    def _respond(self, route, request, call):
        """None drops the connection."""
        if route.answer is follow_up and call.path["token"] in self.world.interactions:
            self.world.interactions[call.path["token"]].reply_was_tried = True
        if self.faults.outage.seconds_left:
            return web.Response(status=503, text="no healthy upstream")
        headers, fault = {}, None
        try:
            if not route.kind.is_exempt and request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise RefusedError(Refusal.UNAUTHORIZED)
            headers = self._spend(route, call.path)
            if route.kind is not Kind.LOGIN:
                fault = self.faults.draw(self._channel_shown_in(route, call.path))
            if fault is Fault.RATE_LIMITED:
                raise RateLimitedError(_INJECTED_RETRY_SECONDS, "shared", headers)
            if route.answer is open_dm and self.faults.dms_too_fast.seconds_left:
                raise RefusedError(Refusal.DMS_OPENED_TOO_FAST)
            answer = route.answer(self.world, call) if not fault or fault.takes_effect else None
        except RateLimitedError as error:
            return _json(429, error.body, error.headers)
        except RefusedError as error:
            return _json(error.status, {"code": error.code, "message": str(error)}, headers)
        if fault:
            return web.Response(status=fault.status, text=fault.name) if fault.status else None
        if answer is None:
            return web.Response(status=204, headers=headers)
        return _json(200, answer, headers)

    def _spend(self, route, path):
        if not route.kind.is_exempt:
            if seconds := self.faults.global_limit.seconds_left:
                raise RateLimitedError(seconds, "global")
            self._limits.spend_global()
        if "channel" in path:
            limit = THREADS if route.answer is open_thread else PER_CHANNEL
            return self._limits.spend(limit, route.answer.__name__, path["channel"])
        if route.kind is Kind.TOKEN:
            return self._limits.spend(PER_TOKEN, "webhook", path["token"])
        return {}

    def _channel_shown_in(self, route, path):
        if route.kind.is_exempt and path["token"] in self.world.interactions:
            return self.world.interactions[path["token"]].channel
        return self.world.channels.get(int(path.get("channel", 0)))


def _parse(request, raw):
    """The JSON body, and each file. aiohttp's multipart reader is far slower."""
    _, is_multipart, boundary = request.headers.get("Content-Type", "").partition("boundary=")
    if not is_multipart:
        return json.loads(raw or "{}"), {}
    body, files = {}, {}
    for part in raw.split(f"--{boundary}".encode())[1:-1]:
        head, _, data = part.removesuffix(b"\r\n").partition(b"\r\n\r\n")
        if filename := _FILENAME.search(head):
            files[filename[1].decode()] = File(len(data), captions.read(data))
        else:
            body = json.loads(data)
    return body, files


def _json(status, body, headers):
    # discord.py reads JSON only when the type has no charset after it.
    data = json.dumps(body).encode()
    return web.Response(status=status, body=data, headers=headers, content_type="application/json")
