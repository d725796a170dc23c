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
from bot.ui.sync.sender import MessageSender, Posted, nonce_for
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
    # The nonce and the row of an alert whose post got no reply.
    _unanswered: tuple[str, Post] | None = None
    _deadline_shown: float | None = None
    # Until the first DM has been tried, it is not known where an alert should go.
    awaits_panel: bool = False

    async def show(self, table: Table) -> None:
        info, seat = table.info, table.on_turn
        user_id = seat.user_id if seat and seat.is_present and info.alerted else None
        if user_id and not (await self._people.preferences(user_id)).alerts:
            user_id = None
        if self._unanswered and (found := self._sender.found_by(self._unanswered[0])):
            self._keep(self._unanswered[1], found)
        for post in list(self._posted):
            if not user_id or post.turn_number != info.turn_number:
                await self._sender.delete(Posted(post.channel_id, post.message_id))
                await self._store.remove(info.id, post)
                self._posted.remove(post)
        if user_id and not self._posted:
            await self._alert(table, user_id)
        elif user_id and self._deadline_shown != clock.deadline(info):
            for post in self._posted:
                notice = await self._notice(table, user_id, post.channel_id)
                await self._sender.reword(Posted(post.channel_id, post.message_id), notice)
            self._deadline_shown = clock.deadline(info)
        if self._unsaved and self._unsaved in self._posted:
            await self._store.save(info.id, self._unsaved)
        self._unsaved = None

    async def _alert(self, table: Table, user_id: int) -> None:
        """By DM, or where that fails as a mention at the table."""
        info, at = table.info, table.require_seat(user_id)
        panels, places = self._panels[at], [info.venue.channel_id]
        if panels.dm.posted and not panels.lacks_dm:
            places.insert(0, panels.dm.posted.channel_id)
        self.awaits_panel = not (panels.dm.posted or panels.lacks_dm or info.venue.in_dm)
        for channel_id in () if self.awaits_panel else places:
            nonce = nonce_for(info.id, PostKind.ALERT, info.turn_number, channel_id)
            post = Post(PostKind.ALERT, at, turn_number=info.turn_number)
            self._unanswered, self._deadline_shown = (nonce, post), clock.deadline(info)
            try:
                notice = await self._notice(table, user_id, channel_id)
                self._keep(post, await self._sender.notify(channel_id, notice, nonce))
                return
            except discord.HTTPException as error:
                if not troubles.is_shut(error):
                    raise

    def _keep(self, post: Post, sent: Posted) -> None:
        self._unanswered = None
        self._unsaved = post._replace(channel_id=sent.channel_id, message_id=sent.message_id)
        self._posted.append(self._unsaved)

    async def _notice(self, table: Table, user_id: int, channel_id: int) -> Notice:
        tr, info = await self._languages.of_person(user_id), table.info
        when, here = time_until(clock.deadline(info)), info.venue.channel_id
        off = PREFER.button(tr("Turn alerts off"), "alerts", False)
        if channel_id != here and (panel := self._panels[table.require_seat(user_id)].dm.posted):
            url = f"https://discord.com/channels/@me/{panel.channel_id}/{panel.message_id}"
            text = tr(
                "It is your turn at Bendomino in {channel}. Time is up {when}.",
                channel=channel_mention(here),
                when=when,
            )
            return Notice(text, (Button(tr("Go to hand"), url), off))
        text = tr(
            "{mention} it is your turn at Bendomino. Time is up {when}.",
            mention=f"<@{user_id}>",
            when=when,
        )
        return Notice(text, (my_hand_button(tr, info.id), off), ping=user_id)
