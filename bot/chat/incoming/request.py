"""One command or tap, as plain values, and the methods that are declared to handle one."""

from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any, cast

import discord

from bot.chat.outgoing.reply import Reply
from bot.i18n.translator import Translator
from bot.runtime.parts import Parts
from bot.storage.models import Seat, Venue


class DeclinedError(Exception):
    """A sentence that is translated, filled in with `values`, and told to the person privately."""

    def __init__(self, message: str, /, **values: object) -> None:
        super().__init__(message)
        self.values = values


@dataclass(slots=True)
class Request:
    user_id: int
    name: str
    venue: Venue
    # The channel that the request's thread is under.
    parent_id: int | None
    can_hold_threads: bool
    # With their roles, for their rights in other channels. None outside a server.
    member: discord.Member | None
    permissions: discord.Permissions
    bot_permissions: discord.Permissions
    tr: Translator
    # For what everyone in the channel will see.
    shared_tr: Translator
    reply: Reply
    arrived_at: float
    # For the log, should the request fail.
    match_id: int | None = None

    @property
    def person(self) -> Seat:
        return Seat(self.user_id, self.name)


class Handler:
    """A function, or a method whose class is made from the bot's parts when it is first used."""

    function: Any

    def call(
        self, parts: Parts, request: Request, *values: object, **named: object
    ) -> Awaitable[Any]:
        class_name, is_method, _ = self.function.__qualname__.partition(".")
        owner = [parts.get(self.function.__globals__[class_name])] if is_method else []
        return cast(Awaitable[Any], self.function(*owner, request, *values, **named))
