"""Keeps whatever lasts: finds it at a start, wakes it by time or by event, and retries its step."""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, NamedTuple

from bot.chat.events import ChannelDeleted, Chatted, EventsMissed, MessageDeleted, ServerChanged
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.coalescing_job import CoalescingJob, CoalescingJobs, Subject
from bot.chat.outgoing.guest_sender import GuestSender
from bot.chat.outgoing.kept_message import BURIED_AFTER_MESSAGES, KeptMessage, Save, Whereabouts
from bot.chat.outgoing.notifier import Notifier
from bot.chat.outgoing.sender import MessageSender, Sender
from bot.chat.outgoing.waiting_line import Need
from bot.i18n.languages import Languages
from bot.runtime.background import Background
from bot.runtime.events import Events
from bot.storage.errors import StorageError
from bot.storage.models import Venue
from bot.tables.clock import Clock
from bot.tables.events import Resumed
from bot.tables.pauses import Pauses

# What a step returns to be woken only by an event.
ON_EVENT = math.inf


class Stored(NamedTuple):
    id: int
    venue: Venue
    wake_at: float = 0.0


class Lasting:
    """A kind of thing that is a stored row, and one step that can be repeated or cut off."""

    # For the log.
    name: ClassVar[str]
    need: ClassVar[Need] = Need.NOW

    async def stored(self) -> Iterable[Stored]:
        """Those that this process owns, and that may have something left to do."""
        return ()

    async def step(self, thing: "Thing") -> float | None:
        """Do all that is due. Gives when it next wants waking, or None if it is done with."""
        raise NotImplementedError


@dataclass(eq=False)
class Thing:
    """What is in memory of one stored row."""

    id: int
    venue: Venue
    name: str
    sender: Sender
    job: CoalescingJob = field(init=False)
    messages: dict[str, KeptMessage] = field(default_factory=dict)
    # Others' messages in its channel, since this was last set to 0.
    chatter: int = 0
    is_done: bool = False

    @property
    def is_buried(self) -> bool:
        return self.chatter >= BURIED_AFTER_MESSAGES

    def wake(self) -> None:
        self.job.request()

    def message(
        self, which: str = "", stored: Whereabouts | None = None, save: Save | None = None
    ) -> KeptMessage:
        """Made at the first call, from where it is `stored`."""
        if which not in self.messages:
            name = f"{self.name} {which}"
            self.messages[which] = KeptMessage(name, self.sender, stored or Whereabouts(), save)
        return self.messages[which]


@dataclass(eq=False)
class Keeper:
    """Runs one step of a thing at a time. No time falls due while taps could not reach it."""

    _background: Background
    _clock: Clock
    _events: Events
    _jobs: CoalescingJobs
    _languages: Languages
    _notifier: Notifier
    _pauses: Pauses
    _sender: MessageSender

    def __post_init__(self) -> None:
        self._kinds: dict[type[Lasting], Lasting] = {}
        self._things: dict[tuple[type[Lasting], int], Thing] = {}
        self._by_scope: dict[int, set[Thing]] = defaultdict(set)
        self._held: set[Thing] = set()
        subject = Subject("in taking up what is stored", partial(self._apologise, None))
        resuming = self._jobs.new(subject, self._resume, lambda: None)
        self._events.on(Resumed, lambda _: resuming.request())
        self._events.on(Chatted, self._chatted)
        self._events.on(MessageDeleted, self._deleted)
        self._events.on(EventsMissed, self._doubt_messages)
        self._events.on(ServerChanged, self._try_again)
        self._events.on(ChannelDeleted, self._try_again)

    def keep(self, kind: Lasting) -> None:
        self._kinds[type(kind)] = kind

    def thing(self, kind: type[Lasting], id_: int, venue: Venue) -> Thing:
        """A new one does nothing until it is woken."""
        if (kind, id_) not in self._things:
            sender = self._sender if venue.delivery.may_post else GuestSender(self._sender)
            thing = self._things[kind, id_] = Thing(id_, venue, f"{kind.name} {id_}", sender)
            subject = Subject(f"in {thing.name}", partial(self._apologise, thing))
            step, rest = partial(self._step, kind, thing), partial(self._rest, kind, thing)
            thing.job = self._jobs.new(subject, step, rest, lambda: kind.need)
            self._by_scope[venue.scope_id].add(thing)
        return self._things[kind, id_]

    def find(self, kind: type[Lasting], id_: int) -> Thing | None:
        return self._things.get((kind, id_))

    def wake(self, kind: type[Lasting], id_: int) -> None:
        if thing := self.find(kind, id_):
            thing.wake()

    async def _step(self, kind: type[Lasting], thing: Thing) -> None:
        self._background.cancel(thing)
        wake_at = await self._kinds[kind].step(thing)
        thing.is_done = wake_at is None
        self._arm(thing, ON_EVENT if wake_at is None else wake_at)

    def _arm(self, thing: Thing, wake_at: float) -> None:
        if wake_at != ON_EVENT:
            self._background.later(thing, wake_at - self._clock.now(), partial(self._due, thing))

    async def _due(self, thing: Thing) -> None:
        if self._pauses.covers(thing.venue):
            self._held.add(thing)
        else:
            thing.wake()

    def _rest(self, kind: type[Lasting], thing: Thing) -> None:
        if thing.is_done and thing.job.is_caught_up and self.find(kind, thing.id) is thing:
            del self._things[kind, thing.id]
            self._held.discard(thing)
            self._by_scope[thing.venue.scope_id].remove(thing)
            if not self._by_scope[thing.venue.scope_id]:
                del self._by_scope[thing.venue.scope_id]

    async def _resume(self) -> None:
        """Also finds a row whose writer lost the connection, and so never woke it."""
        held, self._held = self._held, set()
        for thing in held:
            await self._due(thing)
        for kind, lasting in self._kinds.items():
            for id_, venue, wake_at in await lasting.stored():
                if self.find(kind, id_) is None:
                    self._arm(self.thing(kind, id_, venue), wake_at)

    def _chatted(self, event: Chatted) -> None:
        for thing in self._by_scope.get(event.scope_id, ()):
            thing.chatter += thing.venue.channel_id == event.channel_id

    def _deleted(self, event: MessageDeleted) -> None:
        for thing in self._by_scope.get(event.guild_id or 0, ()):
            if any(message.lose(event.message_id) for message in thing.messages.values()):
                thing.wake()

    def _doubt_messages(self, _: EventsMissed) -> None:
        for thing in self._things.values():
            for message in thing.messages.values():
                message.forget_shown()
                message.forget_refusals()
                self._held.add(thing)

    def _try_again(self, event: ServerChanged | ChannelDeleted) -> None:
        for thing in self._by_scope.get(event.guild_id, ()):
            for message in thing.messages.values():
                message.forget_refusals()
                if isinstance(event, ChannelDeleted) and event.channel_id == thing.venue.channel_id:
                    message.forget_shown()
            thing.wake()

    async def _apologise(self, thing: Thing | None) -> None:
        if thing and thing.venue.delivery.may_post:
            with suppress(StorageError, *troubles.DISCORD_ERRORS):
                tr = await self._languages.of_server(thing.venue.scope_id)
                text = tr(
                    "Something went wrong on my side here and has been logged. Nothing is lost, and I will try again."
                )
                key = "error", thing.name
                await self._notifier.notify_once(key, thing.venue.channel_id, Notice(text))
