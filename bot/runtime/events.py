"""The one bus. An event's class says what happened, and whoever cares listens for that class."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Generic, TypeVar

from bot.runtime.background import Background

A = TypeVar("A")
E = TypeVar("E")
Q = TypeVar("Q", bound="Question[Any]")


class Question(Generic[A]):
    """An event whose sender waits for each listener, and gets their answers."""


class Events:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._listeners: dict[type, list[Callable[[Any], Any]]] = defaultdict(list)

    def on(self, kind: type[E], listener: Callable[[E], Coroutine[Any, Any, Any] | None]) -> None:
        """A plain function is called at once, and a coroutine runs in the background."""
        self._listeners[kind].append(listener)

    def publish(self, event: object) -> None:
        for listener in self._listeners[type(event)]:
            if work := listener(event):
                self._background.track(asyncio.create_task(work))

    def answer(self, kind: type[Q], listener: Callable[[Q], Awaitable[object]]) -> None:
        self._listeners[kind].append(listener)

    async def ask(self, question: Question[A]) -> list[A]:
        """In the order of listening, without those who answer None."""
        answers = [await listener(question) for listener in self._listeners[type(question)]]
        return [answer for answer in answers if answer is not None]
