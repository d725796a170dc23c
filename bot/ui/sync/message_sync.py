"""Keeps the messages of each match that is being played up to date with its table."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.runtime.background import Background
from bot.storage.matches import MatchStore
from bot.storage.posts import PostStore
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.ui.request import Request
from bot.ui.sync.coalescing_job import CoalescingJob, CoalescingJobs
from bot.ui.sync.match_messages import MatchMessages, MessageLoader
from bot.ui.sync.panels import MatchCards
from bot.ui.sync.sender import MessageSender

_IDLE_SECONDS = 60.0
# As long as the token of a tap can save requests.
_TAPPED_SECONDS = 900.0
# Leaves most of the request limit to the matches that people are playing.
_CATCH_UPS_PER_SECOND = 4
_FIRST_CATCH_UPS = 20


@dataclass(eq=False)
class MessageSync:
    _background: Background
    _cards: MatchCards
    _jobs: CoalescingJobs
    _loader: MessageLoader
    _matches: MatchStore
    _posts: PostStore
    _registry: Registry
    _sender: MessageSender

    def __post_init__(self) -> None:
        self._loaded: dict[int, MatchMessages] = {}
        self._loading: dict[int, CoalescingJob] = {}
        self._chatter: Counter[int] = Counter()
        self._in_doubt: set[int] = set()
        self._catch_up_run = 0
        self._registry.subscribe(self.refresh)

    def refresh(self, table: Table) -> None:
        match_id = table.info.id
        if messages := self._loaded.get(match_id):
            messages.refresh(table)
            return
        if match_id not in self._loading:
            load, done = (
                partial(self.refresh_match, match_id),
                partial(self._loading.__delitem__, match_id),
            )
            self._loading[match_id] = self._jobs.new(match_id, load, done)
        self._loading[match_id].request()

    async def refresh_match(self, match_id: int) -> None:
        (await self._load(match_id)).refresh(await self._registry.get(match_id))

    async def redraw_hand(self, match_id: int, user_id: int) -> None:
        messages, table = await self._load(match_id), await self._registry.get(match_id)
        messages.refresh_hand(table, table.require_seat(user_id))

    async def heard_from(self, request: Request, match_id: int) -> MatchMessages:
        """For handing a token to. Use it at once: it may be dropped during the next await."""
        messages = await self._load(match_id)
        messages.follow_ups[request.user_id] = request.reply.follow_up
        self._drop_when_idle(match_id, _TAPPED_SECONDS)
        return messages

    async def answer_with_table(self, request: Request, table: Table) -> None:
        """The answer takes the place of the table's earlier message."""
        posted = await request.reply.send(await self._cards.table(table.info.id), public=True)
        (await self.heard_from(request, table.info.id)).table.take(posted)
        del self._chatter[posted.channel_id]

    async def answer_with_hand(self, request: Request, table: Table) -> None:
        match_id, seat = table.info.id, table.require_seat(request.user_id)
        posted = await request.reply.send(await self._cards.hand(match_id, seat))
        (await self.heard_from(request, match_id)).panels[seat].take_ephemeral(posted)
        if table.info.status.is_open:
            await self.refresh_match(match_id)

    def heard_chat(self, channel_id: int) -> None:
        if self._registry.open_at(channel_id) is not None:
            self._chatter[channel_id] += 1

    async def message_deleted(self, message_id: int) -> None:
        self._sender.recently_deleted.append(message_id)
        match_id = await self._posts.match_with(message_id)
        if match_id is not None:
            with suppress(RefusedError):
                table = await self._registry.get(match_id)
                if table.info.status.is_open:
                    (await self._load(match_id)).deleted(table, message_id)

    def missed_events(self) -> None:
        """Any message may have been deleted unnoticed, which only an edit will reveal."""
        self._in_doubt.update(self._loaded)

    async def catch_up(self) -> None:
        """Show whatever a crash or an outage left unshown. A later call takes over."""
        self._catch_up_run = run = self._catch_up_run + 1
        lagging = [*self._in_doubt, *await self._matches.unshown()]
        for count, match_id in enumerate(dict.fromkeys(lagging)):
            if count >= _FIRST_CATCH_UPS:
                await asyncio.sleep(1 / _CATCH_UPS_PER_SECOND)
            if run != self._catch_up_run or self._background.is_closing:
                return
            with suppress(RefusedError):
                table = await self._registry.get(match_id)
                messages = await self._load(match_id)
                if match_id in self._in_doubt and table.info.status.is_open:
                    messages.forget_shown()
                self._in_doubt.discard(match_id)
                messages.refresh(table)

    async def _load(self, match_id: int) -> MatchMessages:
        if match_id not in self._loaded:
            messages = await self._loader.load(match_id, self._chatter)
            if self._loaded.setdefault(match_id, messages) is messages:
                self._drop_when_idle(match_id, _IDLE_SECONDS)
        return self._loaded[match_id]

    def _drop_when_idle(self, match_id: int, seconds: float) -> None:
        async def check() -> None:
            if (messages := self._loaded.get(match_id)) and messages.is_busy:
                self._drop_when_idle(match_id, _IDLE_SECONDS)
            else:
                self._loaded.pop(match_id, None)

        self._background.later(("messages", match_id), seconds, check)
