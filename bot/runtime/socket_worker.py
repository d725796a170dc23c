"""One worker process that the event loop talks to directly, for jobs that are many and short.

An executor passes each job through two threads, which costs a third of what a picture does.
"""

import asyncio
import multiprocessing
import pickle
import socket
import struct
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from typing import Any

_LENGTH = struct.Struct(">I")


class SocketWorker(asyncio.Protocol):
    """Answers jobs in order. If the process dies, they fail as an executor's would."""

    def __init__(self, settle_in: Callable[[], None]) -> None:
        ours, theirs = socket.socketpair()
        self._process = multiprocessing.get_context("spawn").Process(
            target=_serve, args=(theirs, settle_in), daemon=True
        )
        with theirs:
            self._process.start()
        self._answers: deque[asyncio.Future[Any]] = deque()
        self._received = bytearray()
        self._unsent: list[bytes] = []
        self._transport: asyncio.Transport | None = None
        self._is_broken = False
        self._loop = asyncio.get_running_loop()
        self._connecting = self._loop.create_task(
            self._loop.create_connection(lambda: self, sock=ours)
        )

    def submit(self, job: Callable[..., Any], *arguments: object) -> asyncio.Future[Any]:
        if self._is_broken:
            raise BrokenExecutor
        self._unsent.append(_framed((job, arguments)))
        if len(self._unsent) == 1:
            # A move's pictures are asked for together, and so wake the process once.
            self._loop.call_soon(self._send)
        self._answers.append(self._loop.create_future())
        return self._answers[-1]

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        """Kill the process and wait until it has gone."""
        self.kill()
        self._process.join()

    def connection_made(self, transport: Any) -> None:  # noqa: ANN401
        self._transport = transport
        self._send()

    def data_received(self, data: bytes) -> None:
        received = self._received
        received += data
        while len(received) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(received)[0]
            if len(received) < end:
                break
            error, result = pickle.loads(memoryview(received)[_LENGTH.size : end])
            del received[:end]
            _settle(self._answers.popleft(), error and RuntimeError(error), result)

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_broken = True
        while self._answers:
            _settle(self._answers.popleft(), BrokenExecutor(), None)

    def _send(self) -> None:
        if self._transport and not self._is_broken:
            self._transport.write(b"".join(self._unsent))
            self._unsent.clear()


def _settle(answer: asyncio.Future[Any], error: Exception | None, result: object) -> None:
    if answer.cancelled():
        return
    if error:
        answer.set_exception(error)
    else:
        answer.set_result(result)


def _framed(value: object) -> bytes:
    body = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(body)) + body


def _serve(parent: socket.socket, settle_in: Callable[[], None]) -> None:
    settle_in()
    with suppress(OSError), parent, parent.makefile("rb") as jobs:
        while len(head := jobs.read(_LENGTH.size)) == _LENGTH.size:
            request = jobs.read(_LENGTH.unpack(head)[0])
            try:
                job, arguments = pickle.loads(request)
                answer = _framed((None, job(*arguments)))
            except Exception:
                answer = _framed((traceback.format_exc(), None))
            parent.sendall(answer)
