"""The gateway: one session per shard, which outlives its connection and can be resumed."""

import asyncio
import json
import secrets
import time
from collections import Counter, deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.loopback import payloads

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME = 0, 1, 2, 6
_INVALID_SESSION, _HELLO, _HEARTBEAT_ACK = 9, 10, 11
_AUTHENTICATION_FAILED, _INVALID_SHARD = 4004, 4010
_HEARTBEAT_MILLISECONDS = 41_250
_EVENTS_KEPT = 2000


class _Connection:
    """Sends in order, without making the sender wait."""

    def __init__(self, socket, transport):
        self.socket = socket
        self.transport = transport
        self.outbox = asyncio.Queue()
        self.shard = None
        self.is_silent = False

    def send(self, op, data=None):
        self.outbox.put_nowait(json.dumps({"op": op, "d": data}))

    async def write(self):
        with suppress(ConnectionError):
            while True:
                frame = await self.outbox.get()
                if not self.is_silent:
                    await self.socket.send_str(frame)


class _Session:
    def __init__(self, connection):
        self.id = secrets.token_hex(16)
        self.connection = connection
        self._sequence = 0
        self._recent = deque(maxlen=_EVENTS_KEPT)

    def dispatch(self, event, data):
        self._sequence += 1
        frame = json.dumps({"op": _DISPATCH, "t": event, "s": self._sequence, "d": data})
        self._recent.append((self._sequence, frame))
        if self.connection:
            self.connection.outbox.put_nowait(frame)

    def can_resume_from(self, sequence):
        return self._sequence - sequence <= len(self._recent)

    def resume(self, connection, last_heard):
        self.connection = connection
        for sequence, frame in self._recent:
            if sequence > last_heard:
                connection.outbox.put_nowait(frame)
        self.dispatch("RESUMED", {})


class Gateway:
    def __init__(self, token, shards, guilds):
        self.url = ""
        self.shards = shards
        self.heard = Counter()
        self.logins_at = []
        # New connections are accepted, and then told nothing.
        self.is_stalling = False
        self._token = token
        self._guilds = guilds
        self._sessions = {}
        self._connections = set()

    def shard_of(self, guild_id):
        """DMs, which have no guild, go to shard 0."""
        return ((guild_id or 0) >> 22) % self.shards

    def is_connected(self, shard=0):
        connection = shard in self._sessions and self._sessions[shard].connection
        return bool(connection) and not connection.is_silent

    def dispatch(self, guild_id, event, data):
        if session := self._sessions.get(self.shard_of(guild_id)):
            session.dispatch(event, data)

    def drop(self, *, resumable, shard=None):
        """Cut one shard's connection, or every one, with no goodbye."""
        for connection in self._connections:
            if shard in (None, connection.shard):
                connection.transport.abort()
        for number, session in list(self._sessions.items()):
            if shard in (None, number):
                session.connection = None
                if not resumable:
                    del self._sessions[number]

    def fall_silent(self, shard=0):
        """The connection stays open, but nothing more gets through it."""
        if self.is_connected(shard):
            self._sessions[shard].connection.is_silent = True

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        transport = request.transport
        try:
            await socket.prepare(request)
        except ConnectionError:
            # The bot died in the middle of connecting.
            return web.Response(status=400)
        connection = _Connection(socket, transport)
        connection.is_silent = self.is_stalling
        self.heard["connection"] += 1
        self._connections.add(connection)
        writing = asyncio.create_task(connection.write())
        connection.send(_HELLO, {"heartbeat_interval": _HEARTBEAT_MILLISECONDS})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and not connection.is_silent:
                    await self._hear(connection, **frame.json())
        finally:
            writing.cancel()
            self._connections.remove(connection)
            for session in self._sessions.values():
                if session.connection is connection:
                    session.connection = None
        return socket

    async def _hear(self, connection, op, d):
        if op == _HEARTBEAT:
            self.heard["heartbeat"] += 1
            connection.send(_HEARTBEAT_ACK)
        elif op in (_IDENTIFY, _RESUME) and d["token"] != self._token:
            await connection.socket.close(code=_AUTHENTICATION_FAILED)
        elif op == _IDENTIFY:
            await self._identify(connection, *d.get("shard", (0, 1)))
        elif op == _RESUME:
            self._resume(connection, d["session_id"], d["seq"] or 0)

    async def _identify(self, connection, shard, shards):
        self.heard["identify"] += 1
        self.logins_at.append(time.monotonic())
        if shards != self.shards:
            await connection.socket.close(code=_INVALID_SHARD)
            return
        connection.shard = shard
        session = self._sessions[shard] = _Session(connection)
        guild_ids = [each for each in self._guilds if self.shard_of(each) == shard]
        ready = {
            "v": 10,
            "user": payloads.BOT,
            "application": payloads.APPLICATION,
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, shards],
            "guilds": [{"id": str(each), "unavailable": True} for each in guild_ids],
        }
        session.dispatch("READY", ready)
        for guild_id in guild_ids:
            session.dispatch("GUILD_CREATE", payloads.guild(guild_id, self._guilds[guild_id]))

    def _resume(self, connection, session_id, last_heard):
        for shard, session in self._sessions.items():
            if session.id == session_id and session.can_resume_from(last_heard):
                connection.shard = shard
                self.heard["resume"] += 1
                session.resume(connection, last_heard)
                return
        connection.send(_INVALID_SESSION, False)
