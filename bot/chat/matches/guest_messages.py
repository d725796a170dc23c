"""A match's messages in a chat where the bot is a guest: a table, notices, and ephemeral hands.

A token edits only the message that it made or was tapped on. Taps in a hand therefore cannot keep
the table's token fresh, and the table is posted anew through them before that token expires.
"""

from contextlib import suppress
from functools import partial
from typing import Any

from bot.chat.matches.kit import Kit, Wanted
from bot.chat.matches.match_messages import MatchMessages, Show
from bot.chat.matches.panels import is_worth_a_post
from bot.chat.outgoing import sender, troubles
from bot.chat.outgoing.cards import Card, Notice, rows
from bot.chat.outgoing.guest_sender import GuestSender, OutOfReachError
from bot.chat.outgoing.secret import compose_for
from bot.chat.outgoing.sender import Compose, Posted, Sender, given
from bot.chat.outgoing.waiting_line import Urgency
from bot.i18n.translator import Text
from bot.storage.messages.posts import PostKind
from bot.storage.models import Pace, Status, TableInfo
from bot.tables import telling
from bot.tables.table import Table
from bot.wording.shared_buttons import my_hand_button

# Of a token's life. It leaves over a live turn in which the old table can still be deleted.
_RENEW_AFTER = 0.8


class GuestMessages(MatchMessages):
    def __init__(self, kit: Kit, info: TableInfo, *more: Any) -> None:  # noqa: ANN401
        self.chat = GuestSender(kit.sender)
        # As it was when these messages were loaded.
        self._first_status = info.status
        self._has_dealt_hands = False
        self._old_notices: list[Posted] = []
        super().__init__(kit, info, *more)

    def _sender(self) -> Sender:
        return self.chat

    def tapped(self, table: Table, tap: Posted, seat: int | None) -> None:
        if tap.is_ephemeral:
            super().tapped(table, tap, seat)
        elif tap.is_notice:
            self.chat.hold_notice(tap)
            self._old_notices += [] if self._alerts.holds(tap.message_id) else [tap]
        else:
            if not (self._first_status.is_open or self.table.holds(tap.message_id)):
                # No new table follows the end, so the one that was tapped shows the result.
                self.table.posted = None
            self.table.take(tap)

    def _show(self, show: Show, urgency: Urgency | None = None) -> None:
        # Whether someone was told depends on both, so the table's job sends the notices too.
        if show != self._alerts.show:
            super()._show(show, urgency)

    async def _show_table(self, table: Table) -> None:
        if table.awaits_telling and self.chat.newest:
            step = partial(telling.restart_if_late, now=self._kit.clock.now())
            table = await self._kit.registry.change(self._match_id, step)
        wanted = await self._kit.cards.notices(table)
        alert = next((each for each in wanted if each.kind is PostKind.ALERT), None)
        # A slow turn outlasts every token. With the alert in the table, nothing is left behind.
        call = alert if table.info.pace is Pace.SLOW else None
        with suppress(OutOfReachError):
            is_told = await self._bring_up_to_date(table, call)
            await self._deal_hands(table)
            while self._old_notices:
                await self.chat.delete(self._old_notices.pop())
            await self._alerts.send(table, [each for each in wanted if each is not call])
            if table.awaits_telling and (is_told or (alert and not call)):
                turn, now = table.info.turn_number, self._kit.clock.now()
                await self._kit.registry.change(
                    self._match_id, lambda latest: telling.note_told(latest, turn, now)
                )

    async def _bring_up_to_date(self, table: Table, call: Wanted | None) -> bool:
        """Whether the table is now current, and has notified whom it calls."""
        info, called = table.info, call and table.info.seats[call.seat].user_id
        if table.leaves_nothing:
            await self.table.remove()
            return True

        async def compose() -> Card:
            card = await compose_for(info.venue.delivery.audience, self._compose_table)
            return (f"<@{called}> {call.text}", *card, *rows(call.buttons)) if call else card

        wants_table = is_worth_a_post(info) and (info.has_table or not info.is_practice)
        may_post = wants_table and self._first_status.is_open
        must_call = call is not None and table.awaits_telling
        if not (may_post and self.chat.newest and (must_call or self._is_ageing())):
            await self.table.show(compose)
            is_current = bool(self.table.posted and self.table.posted.shown)
            # One is owed where Discord refused the edit, or took it only in words.
            if (is_current and not self.table.stored.is_owed) or not (
                may_post and self.chat.newest
            ):
                return is_current and not must_call
        # Only once the new one is up: a chat with no table has nothing left to tap.
        first: Compose = compose
        if call and called and must_call:
            hand = my_hand_button(await self._kit.languages.of_person(called), info.id)
            # It begins as plain words, or the phone's notification would have none.
            first = given(Notice(Text(f"<@{called}> {call.text}"), (hand,), ping=called))
        self.table.take(await self.chat.post(info.venue.channel_id, first))
        await self.table.show(compose)
        if self.table.stored.is_owed and self.chat.newest:
            self.table.take(await self.chat.post(info.venue.channel_id, compose))
            await self.table.show(compose)
        return True

    def _is_ageing(self) -> bool:
        token, newest = self.table.posted and self.table.posted.live_token, self.chat.newest
        gained = newest.received_at - token.issued_at if token and newest else 0.0
        return gained > _RENEW_AFTER * sender.TOKEN_SECONDS

    async def _deal_hands(self, table: Table) -> None:
        """With no DMs to send, the tap by which each person sat down opens their hand."""
        if self._first_status is not Status.LOBBY or self._has_dealt_hands or not table.on_turn:
            return
        self._has_dealt_hands = True
        for seat, panels in zip(table.info.seats, self.panels, strict=False):
            reply = self.chat.replies.get(seat.user_id or 0)
            if reply and reply.is_live and not panels.ephemeral:
                with suppress(*troubles.DISCORD_ERRORS):
                    panels.take_ephemeral(await reply.placeholder())
                    self._show(panels.show_ephemeral)
