"""One person's private messages at one table: the DM panel, and an ephemeral one if it is open."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial

import discord

from bot.chat.events import HandTried
from bot.chat.matches.kit import Kit
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Card, Notice
from bot.chat.outgoing.reply import FollowUp
from bot.chat.outgoing.secret import compose_for
from bot.chat.outgoing.sender import Posted
from bot.chat.outgoing.waiting_line import Need
from bot.i18n.translator import Text, translatable
from bot.storage.messages.posts import Post, PostKind
from bot.storage.models import Audience, Status, TableInfo
from bot.tables.table import Table
from bot.wording.shared_buttons import my_hand_button
from bot.wording.text import seat_names

NO_DM = translatable(
    {
        PostKind.CLOSED_DM: "I cannot send you DMs, and that is fine: tap **My hand** to play this match.",
        PostKind.LATE_DM: "Discord will not let me DM you just now: tap **My hand** to play.",
    }
)


class Panels:
    def __init__(
        self,
        kit: Kit,
        info: TableInfo,
        seat: int,
        posts: list[Post],
        follow_ups: Mapping[int, FollowUp],
    ) -> None:
        own = {post.kind: post for post in posts if post.seat == seat}
        self._kit, self._seat, self._follow_ups = kit, seat, follow_ups
        self._scope_id = info.venue.scope_id
        self._hand = partial(kit.cards.hand, info.id, seat)
        self.dm = kit.kept(info.id, own.get(PostKind.PANEL, Post(PostKind.PANEL, seat)), kit.sender)
        self.dm_is_closed = PostKind.CLOSED_DM in own or not info.venue.delivery.may_post
        # Each reason for having no DM that is stored, and whether it is still to be told.
        self._is_owed = {why: own[why].is_owed for why in NO_DM if why in own}
        self._was_told: set[PostKind] = set()
        # Discord would not open the DM yet.
        self._dm_is_late = False
        self.ephemeral: Posted | None = None
        self._old_ephemerals: list[Posted] = []
        self._gist_shown: Hashable = None
        # Part of the gist, so that an edit which is already on its way cannot satisfy a redraw.
        self._redraws = 0
        # They have asked to see it while they wait, however busy the bot is.
        self.wants_board = False
        # Left with its old buttons it would be tapped again, which costs more than showing it.
        self._was_tapped = False

    @property
    def lacks_dm(self) -> bool:
        return self.dm_is_closed or self._dm_is_late

    @property
    def is_out_of_reach(self) -> bool:
        return self.lacks_dm and not (self.ephemeral and self.ephemeral.live_token)

    @property
    def _may_rest(self) -> bool:
        return not self.wants_board and self._kit.strain.is_thrifty_in(self._scope_id)

    def need(self, table: Table) -> Need:
        is_waiting = table.match and table.on_turn and table.match.round.turn != self._seat
        is_owed = self._is_owed or self.dm.stored.is_owed or self._was_tapped
        if is_owed or not (is_waiting and self.dm.posted):
            return Need.NOW
        # After a restart it is not known what a hand shows.
        is_in_doubt = self._gist_shown is None and not self.dm.posted.live_token
        return Need.SPARE if is_in_doubt else Need.OFF_TURN

    def take_ephemeral(self, posted: Posted) -> None:
        if self.ephemeral and self.ephemeral.message_id == posted.message_id:
            self.ephemeral.token = posted.token
            return
        if self.ephemeral:
            self._old_ephemerals.append(self.ephemeral)
        self.ephemeral = posted

    def tapped(self, tap: Posted) -> None:
        if tap.is_ephemeral or self.dm_is_closed:
            # A panel in closed DMs too is kept fresh only while this token lasts.
            self.take_ephemeral(replace(tap, is_ephemeral=True))
        else:
            # The tap can come before the reply to the post, or after that was lost.
            self.dm.take(tap)
            self._was_tapped = True

    def forget_shown(self) -> None:
        """A stale tap proves that a panel shows something other than what was last sent."""
        self._gist_shown = None
        self._redraws += 1
        self.dm.forget_shown()
        if self.ephemeral:
            self.ephemeral.shown = None

    async def show_dm(self, table: Table) -> None:
        seat = table.info.seats[self._seat]
        if seat.user_id is None or seat.is_forgotten or not table.info.venue.delivery.hands_by_dm:
            return
        # First, so that one which a crash left in doubt is repeated while its nonce is known.
        for why in list(self._is_owed):
            await self._point_to_my_hand(seat.user_id, table.info, why)
        user_id, posted, gist = seat.user_id, self.dm.posted, self._gist(table)
        self._was_tapped = False
        # Watching others move is worth an edit only when it costs no request and holds up nobody.
        is_cheap = posted and posted.live_token and not self._kit.strain.is_stretched
        is_cheap = is_cheap and not self._may_rest
        is_needed = not (posted and posted.shown) or is_cheap or gist != self._gist_shown
        if is_needed and not self.dm_is_closed:
            self._gist_shown = None
            try:
                await self._show_dm(user_id, table.info)
            except discord.HTTPException as error:
                if error.code == troubles.DMS_OPENED_TOO_FAST:
                    await self._point_to_my_hand(user_id, table.info, PostKind.LATE_DM)
                    self._dm_is_late = True
                if not troubles.is_shut(error):
                    raise
                self.dm_is_closed = True
                if error.code != troubles.CLOSED_DM:
                    await self._kit.notifier.doubt_dm_channel(user_id)
            self._gist_shown, self._dm_is_late = gist, False
        if self.dm_is_closed:
            await self._point_to_my_hand(user_id, table.info, PostKind.CLOSED_DM)

    async def _show_dm(self, user_id: int, info: TableInfo) -> None:
        dm, is_first = self.dm, not self.dm.stored.message_id
        may_post = is_worth_a_post(info) and not info.seats[self._seat].away
        if not (may_post and dm.stored.is_owed):
            await dm.show(self._compose)
        if may_post and (dm.stored.is_owed or dm.refusal or not dm.posted):
            headline = await self._headline(user_id, info) if is_first else None
            await dm.show(
                self._compose, await self._kit.notifier.dm_channel(user_id), headline=headline
            )
        if dm.refusal:
            raise dm.refusal
        if is_first and dm.posted:
            self._kit.events.publish(HandTried(info.source))

    async def _headline(self, user_id: int, info: TableInfo) -> Notice | None:
        """Whoever plays computers alone has just asked for the match, and needs no telling."""
        if info.is_practice or not info.status.is_open:
            return None
        tr, team = await self._kit.languages.of_person(user_id), info.rules.team_of(self._seat)
        rivals = (name for at, name in enumerate(seat_names(tr, info.seats)) if at not in team)
        return Notice(
            tr("Your match at Bendomino against {names} has begun.", names=tr.listed(rivals))
        )

    async def show_ephemeral(self, _table: Table) -> None:
        if self.ephemeral and self.ephemeral.live_token:
            audience = Audience.ONE if self.ephemeral.is_ephemeral else Audience.SEVERAL
            await self._kit.sender.edit(self.ephemeral, partial(compose_for, audience, self._hand))
        while self._old_ephemerals:
            old = self._old_ephemerals[0]
            if not (self.ephemeral and self.ephemeral.message_id == old.message_id):
                await self._kit.sender.delete(old)
            del self._old_ephemerals[0]

    async def _compose(self) -> Card:
        return (await self._hand(may_rest=self._may_rest)).shown_to(Audience.ONE)

    def _gist(self, table: Table) -> Hashable:
        """Changes whenever the panel has something that its owner must see or act on."""
        info, match = table.info, table.match or table.running_match()
        seat = info.seats[self._seat]
        return (
            (info.status, info.is_last_deal),
            (len(match.rounds), self._redraws),
            (seat.away, seat.resigned, seat.auto_draw, info.may_claim(self._seat), info.has_table),
            any(other.wants_stop for other in info.seats),
            None if seat.away else sum(mover == self._seat for mover, _ in match.round.history),
            table.on_turn is seat and not seat.away and (table.position, info.since),
        )

    async def _point_to_my_hand(self, user_id: int, info: TableInfo, why: PostKind) -> None:
        if not (self._is_owed.get(why, True) and info.status.is_open):
            return
        if why not in self._is_owed:
            await self._kit.posts.save(info.id, Post(why, self._seat, is_owed=True))
            self._is_owed[why] = True
        if why not in self._was_told:
            await self._tell(user_id, info, why)
            self._was_told.add(why)
        await self._kit.posts.save(info.id, Post(why, self._seat))
        self._is_owed[why] = False
        self._kit.events.publish(HandTried(info.source))

    async def _tell(self, user_id: int, info: TableInfo, why: PostKind) -> None:
        tr = await self._kit.languages.of_person(user_id)
        text, buttons = tr(NO_DM[why]), (my_hand_button(tr, info.id),)
        follow_up = self._follow_ups.get(user_id)
        # A contest mentions all such players in one message.
        if not (info.in_contest or (follow_up and await follow_up(Notice(text, buttons)))):
            notice = Notice(Text(f"<@{user_id}> {text}"), buttons, ping=user_id)
            key = "no DM", info.id, self._seat, why
            await self._kit.notifier.notify_once(key, info.venue.channel_id, notice)


def is_worth_a_post(info: TableInfo) -> bool:
    """That a table closed unscored is shown only in the messages that it already has."""
    return info.status.is_open or info.status is Status.FINISHED
