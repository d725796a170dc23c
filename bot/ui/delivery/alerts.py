"""The one real notification of a turn. Edits do not notify, so it is a message of its own."""

from collections.abc import Callable

import discord

from bot.storage.posts import Post, PostKind
from bot.tables import clock
from bot.tables.table import Table
from bot.ui.cards.blocks import Notice, link
from bot.ui.cards.settings import alerts_button
from bot.ui.cards.table import my_hand_button
from bot.ui.delivery import troubles
from bot.ui.delivery.courier import Posted
from bot.ui.delivery.crew import Crew
from bot.ui.delivery.panels import Panels
from bot.ui.text import channel_mention
from bot.ui.words import labels
from bot.ui.words import match as words


class Alerts:
    def __init__(
        self, crew: Crew, match_id: int, stored: list[Post], panels_of: Callable[[int], Panels]
    ) -> None:
        self._crew = crew
        self._match_id = match_id
        self._panels_of = panels_of
        self._posted = stored
        self._unsaved: Post | None = None
        # Until the first DM has been tried, it is not known where an alert should go.
        self.awaits_panel = False

    async def show(self) -> None:
        table = await self._crew.registry.get(self._match_id)
        info, seat = table.info, table.on_turn
        user_id = seat.user_id if seat and seat.is_present and info.alerted else None
        if user_id and not (await self._crew.stores.people.preferences(user_id)).alerts:
            user_id = None
        for post in list(self._posted):
            if not user_id or post.turn_number != info.turn_number:
                await self._crew.courier.delete(Posted(post.channel_id, post.message_id))
                await self._crew.stores.posts.remove(self._match_id, post)
                self._posted.remove(post)
        if user_id and not self._posted:
            await self._alert(table, user_id)
        if self._unsaved and self._unsaved in self._posted:
            await self._crew.stores.posts.save(self._match_id, self._unsaved)
        self._unsaved = None

    async def _alert(self, table: Table, user_id: int) -> None:
        at = table.require_seat(user_id)
        panels = self._panels_of(at)
        self.awaits_panel = not (panels.dm.posted or panels.dm_is_closed or table.info.venue.in_dm)
        if not self.awaits_panel and (sent := await self._send(table, user_id, panels)):
            turn_number = table.info.turn_number
            self._unsaved = Post(PostKind.ALERT, at, sent.channel_id, sent.message_id, turn_number)
            self._posted.append(self._unsaved)

    async def _send(self, table: Table, user_id: int, panels: Panels) -> Posted | None:
        """By DM, or where that fails as a mention at the table."""
        info = table.info
        deadline, here = int(clock.deadline(info)), info.venue.channel_id
        off = alerts_button(on=False)
        if (panel := panels.dm.posted) and not panels.dm_is_closed:
            url = f"https://discord.com/channels/@me/{panel.channel_id}/{panel.message_id}"
            text = words.ALERT.format(channel=channel_mention(here), deadline=deadline)
            notice = Notice(text, (link(labels.GO_TO_HAND, url), off))
            if sent := await self._try(table, panel.channel_id, notice):
                return sent
        text = words.ALERT_HERE.format(mention=f"<@{user_id}>", deadline=deadline)
        notice = Notice(text, (my_hand_button(info.id), off), ping=user_id)
        return await self._try(table, here, notice)

    async def _try(self, table: Table, channel_id: int, notice: Notice) -> Posted | None:
        nonce = f"{self._match_id}-{table.info.turn_number}-{channel_id % 10**6}"
        try:
            return await self._crew.courier.notify(channel_id, notice, nonce)
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            return None
