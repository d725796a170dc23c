"""One person's private messages at one table: the DM panel, and an ephemeral one if it is open."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial

import discord

from bot.storage.posts import Post, PostKind
from bot.tables.table import Table
from bot.ui.cards.blocks import Card, Notice
from bot.ui.cards.table import my_hand_button
from bot.ui.delivery import troubles
from bot.ui.delivery.courier import Posted
from bot.ui.delivery.crew import Crew
from bot.ui.delivery.slot import Slot
from bot.ui.words import match as words

# Answers a person's last tap privately. False if it is too late for that.
Whisper = Callable[[Notice], Awaitable[bool]]


class Panels:
    def __init__(
        self,
        crew: Crew,
        match_id: int,
        seat: int,
        posts: Mapping[tuple[PostKind, int], Post],
        whispers: Mapping[int, Whisper],
    ) -> None:
        self._crew = crew
        self._match_id = match_id
        self._seat = seat
        self._whispers = whispers
        stored = posts.get((PostKind.PANEL, seat), Post(PostKind.PANEL, seat))
        self.dm = Slot(match_id, stored, crew.courier, crew.stores.posts)
        self.dm_is_closed = self._was_told = (PostKind.CLOSED_DM, seat) in posts
        self._gist_shown: Hashable = None
        self.ephemeral: Posted | None = None
        self._old_ephemerals: list[Posted] = []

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

    async def show_dm(self) -> None:
        table = await self._crew.registry.get(self._match_id)
        seat = table.info.seats[self._seat]
        if seat.user_id is None or seat.is_forgotten or table.info.venue.in_dm:
            return
        user_id, posted, gist = seat.user_id, self.dm.posted, self._gist(table)
        # Watching others move is worth an edit only when it costs no request and holds up nobody.
        is_cheap = posted and posted.live_token and not self._crew.courier.is_stretched
        is_needed = not posted or is_cheap or gist != self._gist_shown
        if is_needed and not self.dm_is_closed:
            may_post = table.info.status.is_open and not seat.away
            find_channel = partial(self._crew.courier.dm_channel, user_id) if may_post else None
            self._gist_shown = None
            try:
                await self.dm.show(self._compose, find_channel, move=False)
            except discord.HTTPException as error:
                if not troubles.is_shut(error):
                    raise
                self.dm_is_closed = True
            self._gist_shown = gist
        if self.dm_is_closed and not self._was_told and table.info.status.is_open:
            await self._tell_dms_are_closed(user_id, table.info.venue.channel_id)

    async def show_ephemeral(self) -> None:
        if self.ephemeral and self.ephemeral.live_token:
            await self._crew.courier.edit(self.ephemeral, self._compose)
        while self._old_ephemerals:
            await self._crew.courier.delete(self._old_ephemerals.pop())

    async def _compose(self) -> Card:
        return await self._crew.hand_card(self._match_id, self._seat)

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

    async def _tell_dms_are_closed(self, user_id: int, channel_id: int) -> None:
        buttons = (my_hand_button(self._match_id),)
        whisper = self._whispers.get(user_id)
        if not (whisper and await whisper(Notice(words.DMS_CLOSED, buttons))):
            text = words.DMS_CLOSED_IN_CHANNEL.format(mention=f"<@{user_id}>")
            try:
                await self._crew.courier.notify(channel_id, Notice(text, buttons, ping=user_id))
            except discord.HTTPException as error:
                if not troubles.is_shut(error):
                    raise
        self._was_told = True
        await self._crew.stores.posts.save(self._match_id, Post(PostKind.CLOSED_DM, self._seat))
