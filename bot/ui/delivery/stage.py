"""All the messages of one match. Each catches up by itself, so a slow one holds up no other."""

import logging
from collections import Counter
from collections.abc import Callable
from functools import partial

import discord

from bot.runtime.background import Job
from bot.storage.models import Status
from bot.storage.posts import NO_SEAT, Post, PostKind
from bot.tables import presence
from bot.tables.table import Table
from bot.ui.delivery import troubles
from bot.ui.delivery.alerts import Alerts
from bot.ui.delivery.chaser import Chaser
from bot.ui.delivery.courier import Posted
from bot.ui.delivery.crew import Crew
from bot.ui.delivery.panels import Panels, Whisper
from bot.ui.delivery.slot import Slot

BURIED_AFTER_MESSAGES = 6
_REPOSTS_PER_MOVE = 6

_log = logging.getLogger(__name__)


class Stage:
    def __init__(self, crew: Crew, match_id: int, posts: list[Post], chatter: Counter[int]) -> None:
        self._crew = crew
        self._match_id = match_id
        self._chatter = chatter
        self._posts = {(post.kind, post.seat): post for post in posts}
        stored = self._posts.get((PostKind.TABLE, NO_SEAT), Post(PostKind.TABLE))
        self.table = Slot(match_id, stored, crew.courier, crew.stores.posts)
        self.whispers: dict[int, Whisper] = {}
        self._panels: dict[int, Panels] = {}
        alerts = [post for post in posts if post.kind is PostKind.ALERT]
        self._alerts = Alerts(crew, match_id, alerts, self.panels)
        self._chasers: dict[Job, Chaser] = {}
        self._revision = 0
        self._deletions = 0

    @property
    def is_busy(self) -> bool:
        return any(chaser.is_busy for chaser in self._chasers.values())

    def panels(self, seat: int) -> Panels:
        if seat not in self._panels:
            self._panels[seat] = Panels(
                self._crew, self._match_id, seat, self._posts, self.whispers
            )
        return self._panels[seat]

    def refresh(self, table: Table) -> None:
        if table.info.revision > self._revision:
            self._revision, self._deletions = table.info.revision, 0
        if table.match is None:
            self._chase(self._show_table)
            return
        # The order in which pictures join the queue: whoever is on turn is waiting most.
        on_turn, players = table.match.round.turn, table.match.players
        self._chase_panels(table, on_turn)
        self._chase(self._show_table)
        for step in range(1, players):
            self._chase_panels(table, (on_turn - step) % players)
        self._chase(self._alerts.show)

    def refresh_hand(self, table: Table, seat: int) -> None:
        """Redraw one person's panels, even where no move calls for it."""
        if table.match is None:
            return
        self.panels(seat).forget_shown()
        if table.info.venue.in_dm:
            self.forget_shown()
            self._chase(self._show_table)
        if table.info.status.is_open:
            self.refresh(table)
        else:
            self._chase_panels(table, seat)

    def tapped(self, tap: Posted, seat: int | None) -> None:
        """Use a tap's token for the message it was on. `seat` is given for a hand's buttons."""
        if self.table.posted and self.table.holds(tap.message_id):
            self.table.posted.token = tap.token
        elif seat is not None:
            self.panels(seat).tapped(tap)

    def forget_shown(self) -> None:
        if self.table.posted:
            self.table.posted.shown = None
        for panels in self._panels.values():
            panels.forget_shown()

    def deleted(self, table: Table, message_id: int) -> None:
        self.table.lose(message_id)
        for kind, seat in self._posts:
            if kind is PostKind.PANEL:
                self.panels(seat)
        for panels in self._panels.values():
            panels.dm.lose(message_id)
        # Against a bot that deletes every post, wait for the next move rather than fight it.
        self._deletions += 1
        if self._deletions <= _REPOSTS_PER_MOVE:
            self.refresh(table)

    def _chase_panels(self, table: Table, seat: int) -> None:
        if table.info.seats[seat].is_person:
            panels = self.panels(seat)
            if panels.ephemeral:
                self._chase(panels.show_ephemeral)
            self._chase(panels.show_dm, self._after_panel)

    def _chase(self, job: Job, then: Callable[[], None] | None = None) -> None:
        if job not in self._chasers:
            self._chasers[job] = Chaser(self._match_id, job, self._crew, then or self._note)
        self._chasers[job].request()

    def _after_panel(self) -> None:
        if self._alerts.awaits_panel:
            self._alerts.awaits_panel = False
            self._chase(self._alerts.show)
        self._note()

    def _note(self) -> None:
        if all(chaser.is_caught_up for chaser in self._chasers.values()):
            self._crew.stores.matches.note_shown(self._match_id, self._revision)

    async def _show_table(self) -> None:
        info = (await self._crew.registry.get(self._match_id)).info
        channel_id = info.venue.channel_id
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
                partial(self._crew.table_card, self._match_id),
                find_channel if may_post else None,
                move=is_buried,
            )
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            _log.info("Match %d has lost its channel (code %d)", self._match_id, error.code)
            await self._crew.registry.change(
                self._match_id, partial(presence.end, status=Status.UNREACHABLE)
            )
        finally:
            if self.table.posted is not before or not info.status.is_open:
                del self._chatter[channel_id]
