"""The things that Discord keeps. Times are `time.monotonic()`."""

import asyncio
import secrets
import time
from dataclasses import dataclass, field
from enum import Enum

EPHEMERAL = 1 << 6
LOADING = 1 << 7
COMPONENTS_V2 = 1 << 15

ACKNOWLEDGE_SECONDS = 3.0
TOKEN_SECONDS = 15 * 60.0


class Refusal(Enum):
    UNAUTHORIZED = (401, 0)
    UNKNOWN_CHANNEL = (404, 10003)
    UNKNOWN_MESSAGE = (404, 10008)
    UNKNOWN_WEBHOOK = (404, 10015)
    UNKNOWN_INTERACTION = (404, 10062)
    ALREADY_ACKNOWLEDGED = (400, 40060)
    CLOSED_DM = (403, 50007)
    EXPIRED_TOKEN = (401, 50027)
    INVALID_FORM_BODY = (400, 50035)


class RefusedError(Exception):
    def __init__(self, refusal):
        super().__init__(refusal.name)
        self.status, self.code = refusal.value


@dataclass(eq=False)
class User:
    id: int
    name: str
    accepts_dms: bool = True
    dm: "Channel | None" = None


@dataclass(eq=False)
class Channel:
    """A server's text channel, or with a `recipient` a DM. Each change sets the `watchers`."""

    id: int
    guild_id: int | None = None
    recipient: User | None = None
    is_deleted: bool = False
    messages: dict[int, "Message"] = field(default_factory=dict)
    watchers: list[asyncio.Event] = field(default_factory=list)


@dataclass(frozen=True, slots=True, eq=False)
class Version:
    """What a message showed from one moment on. With no `reader`, everyone could see it."""

    at: float
    channel_id: int
    message_id: int
    reader: User | None
    content: str
    components: list[dict]


@dataclass(eq=False)
class Message:
    id: int
    channel: Channel
    flags: int
    reader: User | None
    file_sizes: dict[str, int] = field(default_factory=dict)
    shown: Version | None = None


@dataclass(eq=False)
class Interaction:
    """A command, or a tap on a button of `message`. Its token edits the `original`."""

    id: int
    user: User
    channel: Channel
    message: Message | None = None
    custom_id: str | None = None
    token: str = field(default_factory=lambda: secrets.token_hex(24))
    at: float = field(default_factory=time.monotonic)
    acknowledged_at: float | None = None
    original: Message | None = None
    token_seconds: float = TOKEN_SECONDS

    @property
    def age(self):
        return time.monotonic() - self.at
