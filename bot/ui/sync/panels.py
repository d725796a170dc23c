"""One person's private messages at one table: the DM panel, and an ephemeral one if it is open."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

import discord

from bot.i18n.languages import Languages
from bot.i18n.translator import Text
from bot.storage.models import TableInfo
from bot.storage.posts import Post, PostKind, PostStore
from bot.tables.table import Table
from bot.ui.cards import Card, Notice
from bot.ui.shared_buttons import my_hand_button
from bot.ui.sync import troubles
from bot.ui.sync.sender import Compose, MessageSender, Posted
from bot.ui.sync.tracked_message import TrackedMessage

# Answers a person's last tap privately. False if it is too late for that.
FollowUp = Callable[[Notice], Awaitable[bool]]


class MatchCards(Protocol):
    """What a match's messages should show now."""

    async def table(self, match_id: int) -> Card: ...

    async def hand(self, match_id: int, seat: int) -> Card: ...


@dataclass(eq=False)
class Panels:
    _sender: MessageSender
    _store: PostStore
    _languages: Languages
    _seat: int
    _compose: Compose
    _follow_ups: Mapping[int, FollowUp]
    dm: TrackedMessage
    dm_is_closed: bool
    _was_told: bool
    ephemeral: Posted | None = None
    _gist_shown: Hashable = None
    _old_ephemerals: list[Posted] = field(default_factory=list)

    def take_ephemeral(self, posted: Posted) -> None:
        if self.ephemeral and self.ephemeral.message_id != posted.message_id:
            self._old_ephemerals.append(self.ephemeral)
        self.ephemeral = posted

    def tapped(self, tap: Posted) -> None:
        for posted in (self.ephemeral, None if self.dm_is_closed else self.dm.posted):
            if posted and posted.message_id == tap.message_id:
                posted.token = tap.token
                return
        # A panel that the bot no longer follows: it is kept fresh while this token lasts.
        self.take_ephemeral(replace(tap, is_ephemeral=True))

    def forget_shown(self) -> None:
        """A stale tap proves that a panel shows something other than what was last sent."""
        self._gist_shown = None
        for posted in (self.ephemeral, self.dm.posted):
            if posted:
                posted.shown = None

    async def show_dm(self, table: Table) -> None:
        seat = table.info.seats[self._seat]
        if seat.user_id is None or seat.is_forgotten or table.info.venue.in_dm:
            return
        user_id, posted, gist = seat.user_id, self.dm.posted, self._gist(table)
        # Watching others move is worth an edit only when it costs no request and holds up nobody.
        is_cheap = posted and posted.live_token and not self._sender.is_stretched
        is_needed = not posted or is_cheap or gist != self._gist_shown
        if is_needed and not self.dm_is_closed:
            may_post = table.info.status.is_open and not seat.away
            find_channel = partial(self._sender.dm_channel, user_id) if may_post else None
            self._gist_shown = None
            try:
                await self.dm.show(self._compose, find_channel, move=False)
            except discord.HTTPException as error:
                if not troubles.is_shut(error):
                    raise
                self.dm_is_closed = True
            self._gist_shown = gist
        if self.dm_is_closed and not self._was_told and table.info.status.is_open:
            await self._tell_dms_are_closed(user_id, table.info)

    async def show_ephemeral(self, _table: Table) -> None:
        if self.ephemeral and self.ephemeral.live_token:
            await self._sender.edit(self.ephemeral, self._compose)
        while self._old_ephemerals:
            await self._sender.delete(self._old_ephemerals.pop())

    def _gist(self, table: Table) -> Hashable:
        """Changes whenever the panel has something that its owner must see or act on."""
        info, match = table.info, table.match or table.running_match()
        seat = info.seats[self._seat]
        return (
            info.status,
            len(match.rounds),
            seat.away,
            any(other.wants_stop for other in info.seats),
            None if seat.away else sum(mover == self._seat for mover, _ in match.round.history),
            table.on_turn is seat and not seat.away and (table.position, info.since),
        )

    async def _tell_dms_are_closed(self, user_id: int, info: TableInfo) -> None:
        tr = await self._languages.of_person(user_id)
        text = tr("I cannot send you DMs, and that is fine: tap **My hand** to play this match.")
        buttons = (my_hand_button(tr, info.id),)
        follow_up = self._follow_ups.get(user_id)
        if not (follow_up and await follow_up(Notice(text, buttons))):
            notice = Notice(Text(f"<@{user_id}> {text}"), buttons, ping=user_id)
            try:
                await self._sender.notify(info.venue.channel_id, notice)
            except discord.HTTPException as error:
                if not troubles.is_shut(error):
                    raise
        self._was_told = True
        await self._store.save(info.id, Post(PostKind.CLOSED_DM, self._seat))
