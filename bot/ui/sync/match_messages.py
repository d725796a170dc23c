"""All the messages of one match. Each catches up by itself, so a slow one holds up no other."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.engine.rules import MAX_PLAYERS
from bot.i18n.languages import Languages
from bot.storage.matches import MatchStore
from bot.storage.models import Status
from bot.storage.people import PeopleStore
from bot.storage.posts import NO_SEAT, Post, PostKind, PostStore
from bot.tables import presence
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.ui.sync import troubles
from bot.ui.sync.alerts import Alerts
from bot.ui.sync.coalescing_job import CoalescingJob, CoalescingJobs
from bot.ui.sync.panels import FollowUp, MatchCards, Panels
from bot.ui.sync.sender import Compose, MessageSender, Posted
from bot.ui.sync.tracked_message import TrackedMessage

BURIED_AFTER_MESSAGES = 6
_REPOSTS_PER_MOVE = 6

Show = Callable[[Table], Awaitable[None]]

_log = logging.getLogger(__name__)


@dataclass
class MessageLoader:
    """Finds a match's stored messages again, and puts each together with what it needs."""

    cards: MatchCards
    jobs: CoalescingJobs
    matches: MatchStore
    people: PeopleStore
    posts: PostStore
    registry: Registry
    sender: MessageSender
    languages: Languages

    async def load(self, match_id: int, chatter: Counter[int]) -> "MatchMessages":
        stored = {(post.kind, post.seat): post for post in await self.posts.of_match(match_id)}
        follow_ups: dict[int, FollowUp] = {}

        def tracked(kind: PostKind, seat: int) -> TrackedMessage:
            post = stored.get((kind, seat), Post(kind, seat))
            return TrackedMessage(match_id, post, self.sender, self.posts)

        def panels_of(seat: int) -> Panels:
            compose, dm = partial(self.cards.hand, match_id, seat), tracked(PostKind.PANEL, seat)
            closed = (PostKind.CLOSED_DM, seat) in stored
            return Panels(
                self.sender,
                self.posts,
                self.languages,
                seat,
                compose,
                follow_ups,
                dm,
                closed,
                closed,
            )

        panels = [panels_of(seat) for seat in range(MAX_PLAYERS)]
        posted = [post for post in stored.values() if post.kind is PostKind.ALERT]
        return MatchMessages(
            self.registry,
            self.jobs,
            match_id,
            partial(self.cards.table, match_id),
            partial(self.matches.note_shown, match_id),
            chatter,
            Alerts(self.sender, self.posts, self.people, self.languages, panels, posted),
            tracked(PostKind.TABLE, NO_SEAT),
            panels,
            follow_ups,
        )


@dataclass(eq=False)
class MatchMessages:
    _registry: Registry
    _jobs: CoalescingJobs
    _match_id: int
    _compose_table: Compose
    _note_shown: Callable[[int], None]
    _chatter: Counter[int]
    _alerts: Alerts
    table: TrackedMessage
    panels: list[Panels]
    follow_ups: dict[int, FollowUp]
    _showing: dict[Show, CoalescingJob] = field(default_factory=dict)
    _revision: int = 0
    _deletions: int = 0

    @property
    def is_busy(self) -> bool:
        return any(job.is_busy for job in self._showing.values())

    def refresh(self, table: Table) -> None:
        if table.info.revision > self._revision:
            self._revision, self._deletions = table.info.revision, 0
        if table.match is None:
            self._show(self._show_table)
            return
        # The order in which pictures join the queue: whoever is on turn is waiting most.
        on_turn, players = table.match.round.turn, table.match.players
        self._show_panels(table, on_turn)
        self._show(self._show_table)
        for step in range(1, players):
            self._show_panels(table, (on_turn - step) % players)
        self._show(self._alerts.show)

    def refresh_hand(self, table: Table, seat: int) -> None:
        """Redraw one person's panels, even where no move calls for it."""
        if table.match is None:
            return
        self.panels[seat].forget_shown()
        if table.info.venue.in_dm:
            self.forget_shown()
            self._show(self._show_table)
        if table.info.status.is_open:
            self.refresh(table)
        else:
            self._show_panels(table, seat)

    def tapped(self, tap: Posted, seat: int | None) -> None:
        """Use a tap's token for the message it was on. `seat` is given for a hand's buttons."""
        if self.table.posted and self.table.holds(tap.message_id):
            self.table.posted.token = tap.token
        elif seat is not None:
            self.panels[seat].tapped(tap)

    def forget_shown(self) -> None:
        if self.table.posted:
            self.table.posted.shown = None
        for panels in self.panels:
            panels.forget_shown()

    def deleted(self, table: Table, message_id: int) -> None:
        self.table.lose(message_id)
        for panels in self.panels:
            panels.dm.lose(message_id)
        # Against a bot that deletes every post, wait for the next move rather than fight it.
        self._deletions += 1
        if self._deletions <= _REPOSTS_PER_MOVE:
            self.refresh(table)

    def _show_panels(self, table: Table, seat: int) -> None:
        if table.info.seats[seat].is_person:
            panels = self.panels[seat]
            if panels.ephemeral:
                self._show(panels.show_ephemeral)
            self._show(panels.show_dm, self._after_panel)

    def _show(self, show: Show, then: Callable[[], None] | None = None) -> None:
        async def show_newest() -> None:
            await show(await self._registry.get(self._match_id))

        if show not in self._showing:
            self._showing[show] = self._jobs.new(self._match_id, show_newest, then or self._note)
        self._showing[show].request()

    def _after_panel(self) -> None:
        if self._alerts.awaits_panel:
            self._alerts.awaits_panel = False
            self._show(self._alerts.show)
        self._note()

    def _note(self) -> None:
        if all(job.is_caught_up for job in self._showing.values()):
            self._note_shown(self._revision)

    async def _show_table(self, table: Table) -> None:
        info, channel_id = table.info, table.info.venue.channel_id
        if info.status is Status.UNREACHABLE:
            return

        async def find_channel() -> int:
            return channel_id

        is_buried = self._chatter[channel_id] >= BURIED_AFTER_MESSAGES
        # That a table closed unscored is not worth a new message.
        may_post = info.status.is_open or info.status is Status.FINISHED
        before = self.table.posted
        try:
            await self.table.show(
                self._compose_table, find_channel if may_post else None, move=is_buried
            )
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            _log.info("Match %d has lost its channel (code %d)", self._match_id, error.code)
            await self._registry.change(
                self._match_id, partial(presence.end, status=Status.UNREACHABLE)
            )
        finally:
            if self.table.posted is not before or not info.status.is_open:
                del self._chatter[channel_id]
