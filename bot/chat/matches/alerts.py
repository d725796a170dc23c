"""A match's real notifications. Edits do not notify, so each is a message of its own."""

from functools import partial

from bot.chat.matches.kit import Kit, Wanted
from bot.chat.matches.panels import Panels
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Button, Notice
from bot.chat.outgoing.kept_message import KeptMessage
from bot.chat.outgoing.sender import Sender
from bot.i18n.translator import Text
from bot.storage.messages.posts import Post, PostKind
from bot.tables.table import Table
from bot.wording.shared_buttons import my_hand_button

# A notification's kind, seat and number.
Key = tuple[PostKind, int, int]


class Alerts:
    def __init__(
        self, kit: Kit, match_id: int, sender: Sender, posts: list[Post], panels: list[Panels]
    ) -> None:
        self._kit, self._match_id, self._sender, self._panels = kit, match_id, sender, panels
        self._kept: dict[Key, KeptMessage] = {
            (post.kind, post.seat, post.number): kit.kept(match_id, post, sender)
            for post in posts
            if post.kind.notifies
        }
        # Until the first DM has been tried, it is not known where an alert should go.
        self.awaits_panel = False

    @property
    def is_refused(self) -> bool:
        return any(each.refusal for each in self._kept.values())

    @property
    def found_channel_gone(self) -> bool:
        return any(each.refusal and troubles.is_gone(each.refusal) for each in self._kept.values())

    async def show(self, table: Table) -> None:
        must_alert = self.is_only_sign_of_turn(table)
        await self.send(table, await self._kit.cards.notices(table, must_alert=must_alert))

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
        for message in self._kept.values():
            message.forget_shown()

    def forget_refusals(self) -> None:
        for message in self._kept.values():
            message.forget_refusals()

    def holds(self, message_id: int) -> bool:
        return any(message.holds(message_id) for message in self._kept.values())

    async def send(self, table: Table, notices: list[Wanted]) -> None:
        wanted = {each[:3]: each for each in notices}
        for key in self._kept.keys() - wanted.keys():
            if await self._kept[key].remove():
                if self._kept[key].stored.message_id:
                    await self._kit.posts.remove(self._match_id, Post(*key[:2]))
                del self._kept[key]
        for key, each in wanted.items():
            if key not in self._kept:
                post = Post(each.kind, each.seat, number=each.number)
                more = each.number, each.occasion
                self._kept[key] = self._kit.kept(self._match_id, post, self._sender, *more)
            await self._send(table, each, self._kept[key])

    async def _send(self, table: Table, wanted: Wanted, message: KeptMessage) -> None:
        """By DM, or where that fails, or there is no hand yet, as a mention at the table."""
        info, panels = table.info, self._panels[wanted.seat]
        if message.stored.message_id:
            # One that was deleted stays deleted.
            await message.show(partial(self._notice, table, wanted, message.stored.channel_id))
            return
        is_playing = table.match and info.seats[wanted.seat].is_present
        if (
            is_playing
            and info.venue.delivery.hands_by_dm
            and not (panels.dm.posted or panels.lacks_dm)
        ):
            self.awaits_panel = True
            return
        if panels.dm.posted and not panels.lacks_dm:
            # A refusal in one place says nothing of the other.
            message.forget_refusals()
            channel_id = panels.dm.posted.channel_id
            await message.show(partial(self._notice, table, wanted, channel_id), channel_id)
            message.forget_refusals()
        if not message.posted:
            channel_id = info.venue.channel_id
            await message.show(partial(self._notice, table, wanted, channel_id), channel_id)

    async def _notice(self, table: Table, wanted: Wanted, channel_id: int) -> Notice:
        info, user_id = table.info, table.info.seats[wanted.seat].user_id or 0
        tr, panel = (
            await self._kit.languages.of_person(user_id),
            self._panels[wanted.seat].dm.posted,
        )
        if panel and channel_id != info.venue.channel_id:
            url = f"https://discord.com/channels/@me/{panel.channel_id}/{panel.message_id}"
            return Notice(wanted.text, (Button(tr("Go to hand"), url), *wanted.buttons))
        hand = [my_hand_button(tr, info.id)] if table.match else []
        return Notice(Text(f"<@{user_id}> {wanted.text}"), (*hand, *wanted.buttons), ping=user_id)
