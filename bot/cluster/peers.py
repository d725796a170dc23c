"""The other processes on the same database: what is theirs, and telling or asking them things.

A process that runs alone owns everything and has nobody to tell, so callers need not know which.
"""

import asyncio
import json
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from inspect import isawaitable
from typing import Any

from bot.runtime.background import Background
from bot.storage.database import Database
from bot.storage.errors import DatabaseAwayError, ElsewhereError, PeerAwayError, StorageError

# A function or a coroutine, which takes and gives only what JSON can hold.
Topic = Callable[..., object]

# Told to all, this process included, when one of them may have missed messages or lost its own.
MISSED = "missed"
# Any process that is running answers this.
ROLL_CALL = "roll call"

_EVERYONE = "bendomino"
_ANSWER = "answer"
_ANSWER_SECONDS = 5.0
_LEASE_LOOK_SECONDS = 0.05


class Peers:
    def __init__(self, database: Database, background: Background) -> None:
        self.shards = database.shards
        self._background = background
        self._wire = database.backend.wire
        self._topics: dict[str, Topic] = {ROLL_CALL: lambda: None}
        self._answers: dict[str, asyncio.Future[list[Any] | None]] = {}
        self._name = secrets.token_hex(8)

    def owns(self, scope_id: int) -> bool:
        return self.shards is None or self.shards.home_of(scope_id) in self.shards.numbers

    def require_own(self, scope_id: int) -> None:
        if not self.owns(scope_id):
            raise ElsewhereError(scope_id)

    @property
    def has_lease(self) -> bool:
        """Whether it is certain that no other process has taken this one's place."""
        return self._wire is None or self._wire.has_lease

    async def await_lease(self, seconds: float, *, or_outage: bool = False) -> bool:
        """With `or_outage`, it is also enough that the database is down for everyone."""
        give_up_at = time.monotonic() + seconds
        while not (self.has_lease or (or_outage and self._is_outage)):
            if time.monotonic() > give_up_at:
                return False
            await asyncio.sleep(_LEASE_LOOK_SECONDS)
        return True

    def on(self, topic: str, handle: Topic) -> None:
        self._topics[topic] = handle

    def tell_all(self, topic: str, *values: object) -> None:
        """Every other process, if it is there to hear."""
        self._send(_EVERYONE, topic, values)

    def tell_owner(self, scope_id: int, topic: str, *values: object) -> None:
        if self.shards:
            self._send(_channel(self.shards.home_of(scope_id)), topic, values)

    async def ask(
        self, shard: int, topic: str, *values: object, seconds: float = _ANSWER_SECONDS
    ) -> Any:  # noqa: ANN401
        """Raises PeerAwayError if no answer comes, or DatabaseAwayError."""
        return (await self._ask(shard, topic, values, seconds))[1]

    async def ask_all(
        self, topic: str, *values: object, seconds: float = _ANSWER_SECONDS
    ) -> list[Any]:
        """Every other process, one after another."""
        answers, shard = [], 0
        while self.shards and shard < self.shards.total:
            if shard in self.shards.numbers:
                last = self.shards.last
            else:
                last, answer = await self._ask(shard, topic, values, seconds)
                answers.append(answer)
            shard = last + 1
        return answers

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        if not (self._wire and self.shards):
            yield
            return
        channels = [_EVERYONE, _channel(self._name), *map(_channel, self.shards.numbers)]
        # Not a background task, as those need the lease until the last of them has ended.
        running = asyncio.create_task(self._wire.run(channels, self._receive, self._joined))
        try:
            await self.await_lease(_ANSWER_SECONDS)
            yield
        finally:
            running.cancel()
            await asyncio.wait([running])

    @property
    def _is_outage(self) -> bool:
        return self._wire is not None and self._wire.is_server_down

    def _joined(self) -> None:
        self.tell_all(MISSED)
        self._background.spawn(partial(self._handle, self._name, None, MISSED, []))

    async def _ask(
        self, shard: int, topic: str, values: tuple[object, ...], seconds: float
    ) -> list[Any]:
        if self._is_outage:
            raise DatabaseAwayError("the server is down")
        question = secrets.token_hex(8)
        answer: asyncio.Future[list[Any] | None] = asyncio.Future()
        self._answers[question] = answer
        self._send(_channel(shard), topic, values, question)
        try:
            await asyncio.wait([answer], timeout=seconds)
        finally:
            del self._answers[question]
        if (result := answer.result() if answer.done() else None) is None:
            raise PeerAwayError(f"the process with shard {shard} gave no answer")
        return result

    def _send(self, channel: str, topic: str, values: object, question: str | None = None) -> None:
        if self._wire:
            self._wire.send(channel, json.dumps([self._name, question, topic, values]))

    def _receive(self, message: str) -> None:
        sender, question, topic, values = json.loads(message)
        if topic == _ANSWER:
            if answer := self._answers.get(question):
                answer.set_result(values)
        elif sender != self._name and not self._background.is_closing:
            self._background.spawn(partial(self._handle, sender, question, topic, values))

    async def _handle(
        self, sender: str, question: str | None, topic: str, values: list[object]
    ) -> None:
        result = None
        try:
            # A topic is unknown to a process that is still starting, or of an earlier version.
            if self.shards and (handle := self._topics.get(topic)):
                with suppress(StorageError):
                    answer = handle(*values)
                    result = [self.shards.last, await answer if isawaitable(answer) else answer]
        finally:
            if question:
                self._send(_channel(sender), _ANSWER, result, question)


def _channel(whose: object) -> str:
    return f"{_EVERYONE} {whose}"
