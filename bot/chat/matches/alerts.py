"""A match's real notifications. Edits do not notify, so each is a message of its own."""

from dataclasses import dataclass, field

import discord

from bot.chat.matches.panels import MatchCards, Panels, Wanted
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Button, Notice
from bot.chat.outgoing.kept_message import KeptMessage, Whereabouts
from bot.chat.outgoing.sender import Posted, Sender, given, nonce_for
from bot.i18n.languages import Languages
from bot.i18n.translator import Text
from bot.storage.posts import Post, PostKind, PostStore
from bot.tables.table import Table
from bot.wording.shared_buttons import my_hand_button

# A notification's kind, seat and number.
Key = tuple[PostKind, int, int]


@dataclass(eq=False)
class Alerts:
    _sender: Sender
    _store: PostStore
    _cards: MatchCards
    _languages: Languages
    _panels: list[Panels]
    _posted: dict[Key, Post]
    _unsaved: set[Key] = field(default_factory=set)
    # The nonces of posts that got no reply.
    _unanswered: dict[Key, str] = field(default_factory=dict)
    _worded: dict[Key, Text] = field(default_factory=dict)
    # Until the first DM has been tried, it is not known where an alert should go.
    awaits_panel: bool = False
    is_refused: bool = False

    async def show(self, table: Table) -> None:
        must_alert = self.is_only_sign_of_turn(table)
        await self.send(table, await self._cards.notices(table, must_alert=must_alert))

    def is_only_sign_of_turn(self, table: Table) -> bool:
        """With no table and no hand to edit, the alert is sent even to one who turned them off."""
        info = table.info
        if (
            info.has_table
            or info.is_practice
            or not info.venue.delivery.hands_by_dm
            or table.match is None
        ):
            return False
        is_awaited = table.on_turn is not None and table.on_turn.is_present
        return is_awaited and self._panels[table.match.round.turn].is_out_of_reach

    def forget_shown(self) -> None:
        self._worded.clear()

    def holds(self, message_id: int) -> bool:
        return any(post.message_id == message_id for post in self._posted.values())

    async def send(self, table: Table, notices: list[Wanted]) -> None:
        wanted = {each[:3]: each for each in notices}
        for key, nonce in list(self._unanswered.items()):
            if found := self._sender.found_by(nonce):
                self._keep(key, found)
        for key in self._posted.keys() - wanted.keys():
            post = self._posted[key]
            await self._sender.delete(Posted(post.channel_id, post.message_id))
            await self._store.remove(table.info.id, post)
            del self._posted[key]
        self._worded = {key: text for key, text in self._worded.items() if key in wanted}
        for key, each in wanted.items():
            if key not in self._posted:
                await self._send(table, each)
            elif self._worded.get(key) != each.text:
                post = self._posted[key]
                notice = await self._notice(table, each, post.channel_id)
                where = Whereabouts(post.channel_id, post.message_id)
                await KeptMessage("", self._sender, where, None).show(given(notice))
            self._worded[key] = each.text
        for key in self._unsaved & self._posted.keys():
            await self._store.save(table.info.id, self._posted[key])
        self._unsaved.clear()

    async def _send(self, table: Table, wanted: Wanted) -> None:
        """By DM, or where that fails, or there is no hand yet, as a mention at the table."""
        info, key = table.info, wanted[:3]
        panels, places = self._panels[wanted.seat], [info.venue.channel_id]
        if panels.dm.posted and not panels.lacks_dm:
            places.insert(0, panels.dm.posted.channel_id)
        expects_panel = (
            table.match
            and info.seats[wanted.seat].is_present
            and not info.venue.delivery.table_is_hand
        )
        if expects_panel and not (panels.dm.posted or panels.lacks_dm):
            self.awaits_panel = True
            return
        for channel_id in places:
            nonce = self._unanswered[key] = nonce_for(info.id, *key, wanted.occasion, channel_id)
            try:
                notice = await self._notice(table, wanted, channel_id)
                self._keep(key, await self._sender.post(channel_id, given(notice), nonce))
                self.is_refused = False
                return
            except discord.HTTPException as error:
                if not troubles.is_shut(error):
                    raise
        self.is_refused = True

    def _keep(self, key: Key, sent: Posted) -> None:
        kind, seat, number = key
        del self._unanswered[key]
        self._posted[key] = Post(kind, seat, sent.channel_id, sent.message_id, number)
        self._unsaved.add(key)

    async def _notice(self, table: Table, wanted: Wanted, channel_id: int) -> Notice:
        info, user_id = table.info, table.info.seats[wanted.seat].user_id or 0
        tr, panel = await self._languages.of_person(user_id), self._panels[wanted.seat].dm.posted
        if panel and channel_id != info.venue.channel_id:
            url = f"https://discord.com/channels/@me/{panel.channel_id}/{panel.message_id}"
            return Notice(wanted.text, (Button(tr("Go to hand"), url), *wanted.buttons))
        hand = [my_hand_button(tr, info.id)] if table.match else []
        return Notice(Text(f"<@{user_id}> {wanted.text}"), (*hand, *wanted.buttons), ping=user_id)
