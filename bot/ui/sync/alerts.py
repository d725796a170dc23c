"""The one real notification of a turn. Edits do not notify, so it is a message of its own."""

from dataclasses import dataclass

import discord

from bot.i18n.languages import Languages
from bot.storage.people import PeopleStore
from bot.storage.posts import Post, PostKind, PostStore
from bot.tables import clock
from bot.tables.table import Table
from bot.ui.cards import Button, Notice
from bot.ui.shared_buttons import PREFER, my_hand_button
from bot.ui.sync import troubles
from bot.ui.sync.panels import Panels
from bot.ui.sync.sender import MessageSender, Posted
from bot.ui.text import channel_mention, time_until


@dataclass(eq=False)
class Alerts:
    _sender: MessageSender
    _store: PostStore
    _people: PeopleStore
    _languages: Languages
    _panels: list[Panels]
    _posted: list[Post]
    _unsaved: Post | None = None
    # Until the first DM has been tried, it is not known where an alert should go.
    awaits_panel: bool = False

    async def show(self, table: Table) -> None:
        info, seat = table.info, table.on_turn
        user_id = seat.user_id if seat and seat.is_present and info.alerted else None
        if user_id and not (await self._people.preferences(user_id)).alerts:
            user_id = None
        for post in list(self._posted):
            if not user_id or post.turn_number != info.turn_number:
                await self._sender.delete(Posted(post.channel_id, post.message_id))
                await self._store.remove(info.id, post)
                self._posted.remove(post)
        if user_id and not self._posted:
            await self._alert(table, user_id)
        if self._unsaved and self._unsaved in self._posted:
            await self._store.save(info.id, self._unsaved)
        self._unsaved = None

    async def _alert(self, table: Table, user_id: int) -> None:
        at = table.require_seat(user_id)
        panels = self._panels[at]
        self.awaits_panel = not (panels.dm.posted or panels.dm_is_closed or table.info.venue.in_dm)
        if not self.awaits_panel and (sent := await self._send(table, user_id, panels)):
            turn_number = table.info.turn_number
            self._unsaved = Post(PostKind.ALERT, at, sent.channel_id, sent.message_id, turn_number)
            self._posted.append(self._unsaved)

    async def _send(self, table: Table, user_id: int, panels: Panels) -> Posted | None:
        """By DM, or where that fails as a mention at the table."""
        tr, info = await self._languages.of_person(user_id), table.info
        when, here = time_until(clock.deadline(info)), info.venue.channel_id
        off = PREFER.button(tr("Turn alerts off"), "alerts", False)
        if (panel := panels.dm.posted) and not panels.dm_is_closed:
            url = f"https://discord.com/channels/@me/{panel.channel_id}/{panel.message_id}"
            text = tr(
                "It is your turn at Bendomino in {channel}. Time is up {when}.",
                channel=channel_mention(here),
                when=when,
            )
            notice = Notice(text, (Button(tr("Go to hand"), url), off))
            if sent := await self._try(table, panel.channel_id, notice):
                return sent
        text = tr(
            "{mention} it is your turn at Bendomino. Time is up {when}.",
            mention=f"<@{user_id}>",
            when=when,
        )
        notice = Notice(text, (my_hand_button(tr, info.id), off), ping=user_id)
        return await self._try(table, here, notice)

    async def _try(self, table: Table, channel_id: int, notice: Notice) -> Posted | None:
        nonce = f"{table.info.id}-{table.info.turn_number}-{channel_id % 10**6}"
        try:
            return await self._sender.notify(channel_id, notice, nonce)
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            return None
