"""The things that Discord keeps. Times are `time.monotonic()`."""

import asyncio
import math
import secrets
import time
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from tests.loopback.captions import Caption

EPHEMERAL = 1 << 6
LOADING = 1 << 7
COMPONENTS_V2 = 1 << 15

ACKNOWLEDGE_SECONDS = 3.0
TOKEN_SECONDS = 15 * 60.0
GUEST_FOLLOW_UPS = 5


class Refusal(Enum):
    UNAUTHORIZED = (401, 0)
    UNKNOWN_CHANNEL = (404, 10003)
    UNKNOWN_MESSAGE = (404, 10008)
    UNKNOWN_WEBHOOK = (404, 10015)
    UNKNOWN_INTERACTION = (404, 10062)
    ALREADY_ACKNOWLEDGED = (400, 40060)
    DMS_OPENED_TOO_FAST = (400, 40003)
    TOO_MANY_FOLLOW_UPS = (400, 40094)
    MISSING_ACCESS = (403, 50001)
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
    permissions: int = 0
    # What they alone see is for the daily deal's audit to judge.
    plays_daily: bool = False
    # When a notice first pointed this person to My hand, for want of a DM.
    sent_to_table_at: float = math.inf
    # The match and position of each turn that they let run out on purpose.
    turns_ignored: set[tuple[int, int]] = field(default_factory=set)


@dataclass(eq=False)
class Channel:
    """A server's text channel, or with a `recipient` a DM. Each change sets the `watchers`."""

    id: int
    guild_id: int | None = None
    recipient: User | None = None
    is_deleted: bool = False
    # Where the bot is not a member: whose install brings it there, and who lacks Use External Apps.
    installer: User | None = None
    is_group: bool = False
    muted: set[User] = field(default_factory=set)
    messages: dict[int, "Message"] = field(default_factory=dict)
    watchers: list[asyncio.Event] = field(default_factory=list)
    # The position at which people gave up waiting for the table. See TableWatch.
    table_froze_at: float = math.inf


class File(NamedTuple):
    size: int
    caption: Caption | None


@dataclass(frozen=True, slots=True, eq=False)
class Version:
    """What a message showed from one moment on. With no `reader`, everyone could see it."""

    at: float
    channel_id: int
    message_id: int
    reader: User | None
    content: str
    components: list[dict]
    files: dict[str, File]


@dataclass(eq=False)
class Message:
    id: int
    channel: Channel
    flags: int
    reader: User | None
    shown: Version | None = None
    deleted_at: float = math.inf

    @property
    def is_lasting(self):
        return self.deleted_at == math.inf and not self.flags & EPHEMERAL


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
    # When the first answer left the bot, before any delay on its way.
    answered_at: float = math.inf
    original: Message | None = None
    token_seconds: float = TOKEN_SECONDS
    # A message of its own, such as a refusal.
    has_reply: bool = False
    # The bot sent a follow-up, whether or not a fault then stopped it.
    reply_was_tried: bool = False
    # When the move that it asked for was given up on. See TapWatch.
    dropped_at: float | None = None
    follow_ups: list[Message] = field(default_factory=list)

    @property
    def age(self):
        return time.monotonic() - self.at
