"""Keeps the messages of each match that is being played up to date with its table."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.chat.events import (
    ChannelDeleted,
    Chatted,
    EventsMissed,
    MessageDeleted,
    ServerChanged,
    ServerLeft,
)
from bot.chat.incoming.gateway_watch import GatewayWatch
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.guest_messages import GuestMessages
from bot.chat.matches.kit import Kit
from bot.chat.matches.match_messages import MatchMessages
from bot.chat.outgoing import troubles
from bot.chat.outgoing.coalescing_job import CoalescingJob
from bot.chat.outgoing.sender import Posted
from bot.runtime.background import Background
from bot.storage.errors import ElsewhereError, StorageError
from bot.storage.matches import MatchStore
from bot.storage.models import Status, TableInfo
from bot.tables import presence
from bot.tables.clock import deadline
from bot.tables.events import ClockFailed, Resumed, TableChanged, TimeIsUp
from bot.tables.refusals import RefusedError, only_while_stored
from bot.tables.table import Table
from bot.wording import refusals

_IDLE_SECONDS = 60.0
# How long past its time a turn waits for a player whom neither DMs nor the channel can reach.
_HIDDEN_SECONDS = 900.0
# As long as the token of a tap can save requests.
_TAPPED_SECONDS = 900.0
# Catching up gives way to the matches that people are playing, once requests queue this long.
_CATCH_UP_BACKLOG_SECONDS = 0.2
_CATCH_UPS_PER_SECOND = 20
_FIRST_CATCH_UPS = 20
_END_UNREACHABLE = partial(presence.end, status=Status.UNREACHABLE)


@dataclass(eq=False)
class MessageSync:
    _background: Background
    _gateway: GatewayWatch
    _kit: Kit
    _matches: MatchStore

    def __post_init__(self) -> None:
        self._loaded: dict[int, MatchMessages] = {}
        self._loading: dict[int, CoalescingJob] = {}
        self._chatter: Counter[int] = Counter()
        self._in_doubt: set[int] = set()
        self._catch_up_run = 0
        self._never_shown: set[int] = set()
        self._kit.events.on(TableChanged, lambda changed: self.refresh(changed.table))
        self._kit.events.on(Resumed, self._catch_up)
        self._kit.events.on(TimeIsUp, self._check_turn)
        self._kit.events.on(ClockFailed, lambda failed: self._kit.errors.apologise(failed.match_id))
        self._kit.events.on(Chatted, self._chatted)
        self._kit.events.on(MessageDeleted, self._deleted)
        self._kit.events.on(EventsMissed, lambda _: self._in_doubt.update(self._loaded))
        self._kit.events.on(ServerChanged, self._try_again)
        self._kit.events.on(ChannelDeleted, self._lose_channel)
        self._kit.events.on(ServerLeft, self._lose_server)

    async def start(self) -> None:
        """Note the turns that the last run may have ended without showing."""
        self._never_shown = set(await self._matches.unshown())
        await self._kit.handover.start(self._lasting_messages)

    def _lasting_messages(self) -> Iterator[tuple[int, Posted]]:
        """Not a guest's: what it may write also depends on the follow-ups it has used."""
        return (
            (match_id, message.posted)
            for match_id, messages in self._loaded.items()
            if not isinstance(messages, GuestMessages)
            for message in messages.lasting
            if message.posted
        )

    def refresh(self, table: Table) -> None:
        match_id = table.info.id
        if messages := self._loaded.get(match_id):
            messages.refresh(table)
            return
        if match_id not in self._loading:
            load = partial(self.refresh_match, match_id)
            self._loading[match_id] = self._kit.jobs.new(
                self._kit.errors.subject(match_id), load, partial(self._rest_loading, match_id)
            )
        self._loading[match_id].request()

    async def refresh_match(self, match_id: int) -> None:
        with only_while_stored():
            (await self._load(match_id)).refresh(await self._kit.registry.get(match_id))

    async def redraw_hand(self, match_id: int, user_id: int, *, with_board: bool = False) -> None:
        messages, table = await self._load(match_id), await self._kit.registry.get(match_id)
        seat = table.require_seat(user_id)
        messages.panels[seat].wants_board |= with_board
        messages.refresh_hand(table, seat)

    async def remove_hand(self, match_id: int, user_id: int) -> None:
        """For someone who has left and is about to be forgotten: it could never be edited again."""
        messages, table = await self._load(match_id), await self._kit.registry.get(match_id)
        for posted in messages.detach_hand(table, table.require_seat(user_id)):
            with suppress(*troubles.DISCORD_ERRORS):
                await self._kit.sender.delete(posted)

    async def heard_from(self, request: Request, match_id: int) -> MatchMessages:
        """For handing a token to. Use it at once: it may be dropped during the next await."""
        venue = (await self._kit.registry.get(match_id)).info.venue
        messages = await self._load(match_id)
        messages.follow_ups[request.user_id] = request.reply.follow_up
        if isinstance(messages, GuestMessages) and venue.channel_id == request.venue.channel_id:
            messages.chat.lend(request.user_id, request.reply)
        self._drop_when_idle(match_id, _TAPPED_SECONDS)
        self._kit.handover.note_tap()
        return messages

    async def before_guest_tap(self, request: Request) -> None:
        """A tap on a public message is spent on that message: nothing else could ever edit it."""
        tap = await request.reply.acknowledge()
        if tap and (match_id := await self._kit.posts.match_with(tap.message_id)):
            # If the bot was in this server then, the match may be another process's.
            with suppress(ElsewhereError):
                table = await self._kit.registry.get(match_id)
                (await self.heard_from(request, match_id)).tapped(table, tap, None)
                self.refresh(table)
        elif tap is None and request.match_id:
            # With no token the clock has no other way to learn that Discord is failing.
            table = await self._kit.registry.get(request.match_id)
            if table.is_turn_of(request.user_id):
                self._kit.timekeeper.restart_clock(table.info)

    async def after_answer(self, request: Request) -> None:
        """A token can post only once it has been answered, which may be after the move."""
        self._note_watched(request.venue.channel_id)
        match_id = request.match_id or 0
        messages = self._loaded.get(match_id)
        if isinstance(messages, GuestMessages) and request.reply in messages.chat.replies.values():
            with suppress(StorageError):
                await self.refresh_match(match_id)

    async def answer_with_table(self, request: Request, table: Table) -> None:
        """The answer takes the place of the table's earlier message, at the next refresh."""
        await self._matches.require_own(table.info.id)
        if request.reply.is_forced_private and table.match:
            return
        placeholder = await request.reply.placeholder(public=True)
        if placeholder.is_ephemeral:
            await self._kit.sender.delete(placeholder)
            if table.match or not table.info.is_solo:
                return
            await self._kit.registry.change(
                table.info.id, partial(presence.end, status=Status.STOPPED)
            )
            raise DeclinedError(refusals.FORCED_PRIVATE)
        (await self.heard_from(request, table.info.id)).table.take(placeholder)
        del self._chatter[placeholder.channel_id]

    async def answer_with_hand(self, request: Request, table: Table) -> None:
        match_id, seat = table.info.id, table.require_seat(request.user_id)
        if table.match is None:
            table.running_match()
        await self._matches.require_own(match_id)
        placeholder = await request.reply.placeholder()
        messages = await self.heard_from(request, match_id)
        messages.open_hand(await self._kit.registry.get(match_id), seat, placeholder)

    def _chatted(self, event: Chatted) -> None:
        if self._kit.registry.open_at(event.channel_id) is not None:
            self._chatter[event.channel_id] += 1
            self._note_watched(event.channel_id)

    async def _deleted(self, event: MessageDeleted) -> None:
        self._kit.sender.recently_deleted.append(event.message_id)
        if event.guild_id and self._kit.registry.open_at(event.channel_id) is None:
            return
        if match_id := await self._kit.posts.match_with(event.message_id):
            with suppress(RefusedError, ElsewhereError):
                table = await self._kit.registry.get(match_id)
                if table.info.status.is_open:
                    (await self._load(match_id)).deleted(table, event.message_id)

    def _try_again(self, event: ServerChanged) -> None:
        for messages in self._loaded.values():
            messages.try_again(event.guild_id)

    async def _lose_channel(self, event: ChannelDeleted) -> None:
        if match_id := self._kit.registry.open_at(event.channel_id):
            with suppress(RefusedError):
                await self._kit.registry.change(match_id, presence.lose_channel)

    async def _lose_server(self, event: ServerLeft) -> None:
        """With no server in common, Discord would refuse the hands too."""
        for match_id in await self._matches.open_in(event.guild_id):
            with suppress(RefusedError):
                await self._kit.registry.change(match_id, _END_UNREACHABLE)

    async def _check_turn(self, event: TimeIsUp) -> None:
        """Time is up. It runs out only if taps can arrive and the turn can be shown."""
        info = event.table.info
        if not await self._gateway.is_hearing(info.venue):
            return
        # After a failure the timekeeper asks again.
        with suppress(RefusedError, StorageError):
            messages, table = await self._load(info.id), await self._kit.registry.get(info.id)
            if self._restart_if_never_shown(table) or not self._kit.clock.is_time_up(table):
                return
            is_overdue = self._kit.clock.now() > deadline(info) + _HIDDEN_SECONDS
            if messages.is_turn_hidden_for_good and not info.in_contest:
                # Playing on would only give a loss to someone who was never shown their turn.
                await self._kit.registry.change(info.id, _END_UNREACHABLE)
            elif messages.is_turn_hidden_for_good or (messages.is_turn_hidden and is_overdue):
                messages.give_up_check()
                self._kit.timekeeper.let_time_run_out(table.info)
            else:
                messages.check_turn(table)

    def _restart_if_never_shown(self, table: Table) -> bool:
        is_owed = table.info.id in self._never_shown and table.info.status.is_open
        self._never_shown.discard(table.info.id)
        if is_owed:
            self._kit.timekeeper.restart_clock(table.info)
        return is_owed

    async def _catch_up(self, _: Resumed) -> None:
        """Show whatever a crash or an outage left unshown. A later call takes over."""
        self._catch_up_run = run = self._catch_up_run + 1
        lagging = [*self._in_doubt, *await self._matches.unshown()]
        for count, match_id in enumerate(dict.fromkeys(lagging)):
            if count >= _FIRST_CATCH_UPS:
                backlog = self._kit.sender.backlog_seconds - _CATCH_UP_BACKLOG_SECONDS
                await asyncio.sleep(max(backlog, 1 / _CATCH_UPS_PER_SECOND))
            if run != self._catch_up_run or self._background.is_closing:
                return
            with suppress(RefusedError):
                table = await self._kit.registry.get(match_id)
                messages = await self._load(match_id)
                if match_id in self._in_doubt and table.info.status.is_open:
                    messages.forget_shown()
                    messages.table.forget_refusals()
                self._in_doubt.discard(match_id)
                # A restarted clock is announced, and so shown.
                if not self._restart_if_never_shown(table):
                    messages.refresh(table)

    def _note_watched(self, channel_id: int) -> None:
        if messages := self._loaded.get(self._kit.registry.open_at(channel_id) or 0):
            messages.note_watched()

    def _rest_loading(self, match_id: int) -> None:
        if self._loading[match_id].is_caught_up:
            del self._loading[match_id]

    def _all_shown(self, info: TableInfo) -> None:
        self._matches.note_shown(info.id, info.revision)
        if not info.status.is_open:
            self._drop_when_idle(info.id, 0)
            # Or a crash would have every match of the last hour shown again.
            self._background.spawn(self._kit.timekeeper.save_heartbeat)

    async def _load(self, match_id: int) -> MatchMessages:
        if match_id not in self._loaded:
            await self._matches.require_own(match_id)
            posts = await self._kit.posts.of_match(match_id)
            info = (await self._kit.registry.get(match_id)).info
            kind = MatchMessages if info.venue.delivery.may_post else GuestMessages
            messages = kind(self._kit, info, posts, self._chatter, self._all_shown)
            if self._loaded.setdefault(match_id, messages) is messages:
                self._drop_when_idle(match_id, _IDLE_SECONDS)
        return self._loaded[match_id]

    def _drop_when_idle(self, match_id: int, seconds: float) -> None:
        async def check() -> None:
            if (messages := self._loaded.get(match_id)) and (
                messages.is_busy or messages.is_shut_out
            ):
                self._drop_when_idle(match_id, _IDLE_SECONDS)
            else:
                self._loaded.pop(match_id, None)

        self._background.later(("messages", match_id), seconds, check)
