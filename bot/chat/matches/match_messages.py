"""All the messages of one match. Each catches up by itself, so a slow one holds up no other."""

import logging
import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from functools import partial

import discord

from bot.chat.matches.alerts import Alerts
from bot.chat.matches.kit import Kit
from bot.chat.matches.panels import Panels, is_worth_a_post
from bot.chat.matches.turn_watch import TurnWatch
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.coalescing_job import CoalescingJob
from bot.chat.outgoing.kept_message import BURIED_AFTER_MESSAGES, KeptMessage
from bot.chat.outgoing.reply import FollowUp
from bot.chat.outgoing.secret import compose_for
from bot.chat.outgoing.sender import Posted, Sender
from bot.chat.outgoing.waiting_line import Need, Urgency
from bot.engine.rules import MAX_PLAYERS
from bot.runtime import metrics
from bot.storage.messages.posts import Post, PostKind
from bot.storage.models import Status, TableInfo
from bot.tables import presence
from bot.tables.refusals import only_while_stored
from bot.tables.table import Table

# After a tap, a command or chat in a table's channel.
_WATCHED_SECONDS = 120.0
# For how long a result waits for a channel that is shut.
_RESULT_SECONDS = 3600.0

Show = Callable[[Table], Awaitable[None]]

_log = logging.getLogger(__name__)


class MatchMessages:
    def __init__(
        self,
        kit: Kit,
        info: TableInfo,
        posts: list[Post],
        chatter: Counter[int],
        on_all_shown: Callable[[TableInfo], None],
    ) -> None:
        self._kit, self._match_id = kit, info.id
        self._chatter, self._on_all_shown = chatter, on_all_shown
        self._compose_table = partial(kit.cards.table, info.id)
        sender = self._sender()
        table = next((post for post in posts if post.kind is PostKind.TABLE), Post(PostKind.TABLE))
        self.table = kit.kept(info.id, table, sender)
        self.follow_ups: dict[int, FollowUp] = {}
        self.panels = [Panels(kit, info, at, posts, self.follow_ups) for at in range(MAX_PLAYERS)]
        self._alerts = Alerts(kit, info.id, sender, posts, self.panels)
        self._turn = TurnWatch(kit.clock, kit.timekeeper)
        self._showing: dict[Show, CoalescingJob] = {}
        self._latest: Table | None = None
        self._table_behind_since: float | None = None
        self._told_of_threads = False
        self._watched_at = -math.inf

    def _sender(self) -> Sender:
        return self._kit.sender

    @property
    def is_busy(self) -> bool:
        return not all(job.is_caught_up for job in self._showing.values())

    @property
    def lasting(self) -> list[KeptMessage]:
        return [self.table, *(panels.dm for panels in self.panels)]

    @property
    def is_shut_out(self) -> bool:
        """Its table or its alert is behind, and waits for Discord to allow it again."""
        if self._latest is None or self._latest.info.status is Status.UNREACHABLE:
            return False
        info = self._latest.info
        if info.status.is_open:
            return bool(self._alerts.is_refused or (info.has_table and self.table.refusal))
        is_recent = self._kit.clock.now() - info.since < _RESULT_SECONDS
        return bool(self.table.refusal and info.has_table and is_recent)

    @property
    def is_turn_hidden(self) -> bool:
        table = self._latest
        if table is None or not self.is_shut_out:
            return False
        panels = self._panels_on_turn(table)
        if table.info.has_table and not self.table.refusal:
            return False
        return panels is None or panels.is_out_of_reach

    @property
    def is_turn_hidden_for_good(self) -> bool:
        return self.is_turn_hidden and self._alerts.found_channel_gone

    def try_again(self, guild_id: int) -> None:
        if self._latest and self._latest.info.venue.scope_id == guild_id:
            self.table.forget_refusals()
            self._alerts.forget_refusals()
            if self.is_shut_out or self.table.stored.is_owed:
                self.refresh(self._latest)

    def refresh(self, table: Table) -> None:
        revision = self._latest.info.revision if self._latest else 0
        if table.info.revision > revision:
            for message in self.lasting:
                message.note_news()
            self._table_behind_since = self._table_behind_since or time.monotonic()
        if table.info.revision >= revision:
            self._latest = table
        self._turn.fell_behind()
        if table.match is None:
            self._show(self._show_table)
            self._show(self._alerts.show)
            return
        self._kit.strain.note_play(table.info.id, table.info.venue.scope_id)
        # The order in which pictures join the queue: whoever is on turn is waiting most.
        on_turn, players = table.match.round.turn, table.match.players
        self._show_panels(table, on_turn)
        self._show(self._show_table)
        for step in range(1, players):
            self._show_panels(table, (on_turn - step) % players)
        self._show(self._alerts.show)

    def note_watched(self) -> None:
        self._watched_at = time.monotonic()
        self._review_table()

    def check_turn(self, table: Table) -> None:
        """Send the turn once more, to learn whether its player can still see it."""
        if not self._turn.is_checking:
            panels = self._panels_on_turn(table)
            if panels:
                panels.forget_shown()
            if panels is None or panels.lacks_dm:
                self.table.forget_shown()
            if self._alerts.is_only_sign_of_turn(table):
                self._alerts.forget_shown()
            self._turn.check(self._place_of_turn(table))
            self.refresh(table)

    def give_up_check(self) -> None:
        self._turn.check(None)

    def open_hand(self, table: Table, seat: int, placeholder: Posted) -> None:
        self.panels[seat].take_ephemeral(placeholder)
        if table.info.status.is_open:
            self.refresh(table)
        else:
            self._show(self.panels[seat].show_ephemeral)

    def refresh_hand(self, table: Table, seat: int) -> None:
        """Redraw one person's panels, even where no move calls for it."""
        if table.match is None:
            return
        self.panels[seat].forget_shown()
        if table.info.venue.delivery.table_is_hand:
            self.forget_shown()
            self._show(self._show_table)
        if table.info.status.is_open:
            self.refresh(table)
        else:
            self._show_panels(table, seat)

    def tapped(self, table: Table, tap: Posted, seat: int | None) -> None:
        """Use a tap's token for the message it was on. `seat` is given for a hand's buttons."""
        # In a match played in a DM, the one lasting hand is the table.
        is_own_hand = (
            seat is not None and table.info.venue.delivery.table_is_hand and not tap.is_ephemeral
        )
        if is_own_hand or self.table.holds(tap.message_id):
            self.table.take(tap)
        elif seat is not None:
            self.panels[seat].tapped(tap)

    def detach_hand(self, table: Table, seat: int) -> list[Posted]:
        """A person's private messages, which from now on are not followed."""
        panels = self.panels[seat]
        lasting = self.table if table.info.venue.delivery.table_is_hand else panels.dm
        found = [posted for posted in (lasting.posted, panels.ephemeral) if posted]
        lasting.posted = panels.ephemeral = None
        return found

    def forget_shown(self) -> None:
        self.table.forget_shown()
        for panels in self.panels:
            panels.forget_shown()

    def deleted(self, table: Table, message_id: int) -> None:
        if any(message.lose(message_id) for message in self.lasting):
            self.refresh(table)

    def _show_panels(self, table: Table, seat: int) -> None:
        if table.info.seats[seat].is_person:
            panels = self.panels[seat]
            if panels.ephemeral:
                self._show(panels.show_ephemeral)
            self._show(panels.show_dm, lambda: panels.need(self._latest or table))

    def _show(self, show: Show, urgency: Urgency | None = None) -> None:
        async def show_newest() -> None:
            # A match that is deleted or set aside has nothing left to show.
            with only_while_stored():
                await show(await self._kit.registry.get(self._match_id))

        if show not in self._showing:
            urgency = self._table_need if show == self._show_table else urgency
            self._showing[show] = self._kit.jobs.new(
                self._kit.errors.subject(self._match_id),
                show_newest,
                partial(self._rested, show),
                urgency,
            )
        self._showing[show].request()

    def _table_need(self) -> Need:
        """A public table can wait only while everyone plays from a hand that is kept current."""
        table, posted = self._latest, self.table.posted
        if not (table and table.match and table.info.venue.delivery.hands_by_dm and posted):
            return Need.NOW
        panels = self._panels_on_turn(table)
        is_current = posted.shown and not (self._table_behind_since or self._is_buried(table))
        if is_current or (panels and panels.lacks_dm):
            return Need.NOW
        is_watched = not table.on_turn or time.monotonic() - self._watched_at < _WATCHED_SECONDS
        if not is_watched and self._kit.strain.is_thrifty_in(table.info.venue.scope_id):
            return Need.HELD
        is_free = posted.live_token and not self._is_buried(table)
        if is_free and (is_watched or not posted.shown or not self._kit.strain.is_stretched):
            return Need.NOW
        return Need.WATCHED if is_watched else Need.UNWATCHED

    def _review_table(self) -> None:
        if job := self._showing.get(self._show_table):
            job.review()

    def _is_buried(self, table: Table) -> bool:
        return self._chatter[table.info.venue.channel_id] >= BURIED_AFTER_MESSAGES

    def _rested(self, show: Show) -> None:
        # A hand may have found its DMs closed, which leaves its player with the table.
        self._review_table()
        is_table_shown = show == self._show_table and self._showing[show].is_caught_up
        if is_table_shown and self._table_behind_since:
            metrics.TABLE_DELAY.observe(time.monotonic() - self._table_behind_since)
            self._table_behind_since = None
        table = self._latest
        needs_alert = table is not None and self._alerts.is_only_sign_of_turn(table)
        if (self._alerts.awaits_panel or needs_alert) and show != self._alerts.show:
            self._alerts.awaits_panel = False
            self._show(self._alerts.show)
        if table is None or (needs_alert and not table.info.alerted):
            return
        if self._is_turn_shown(table) and not self.is_turn_hidden:
            self._turn.caught_up(table.info, self._place_of_turn(table))
        if not (self.is_busy or self.is_shut_out):
            self._on_all_shown(table.info)

    def _panels_on_turn(self, table: Table) -> Panels | None:
        """None where the table's own message is all that there is to see."""
        if table.match and table.on_turn and not table.info.venue.delivery.table_is_hand:
            return self.panels[table.match.round.turn]
        return None

    def _is_turn_shown(self, table: Table) -> bool:
        panels, needed = self._panels_on_turn(table), list[Show]([self._alerts.show])
        needed.append(panels.show_dm if panels and not panels.lacks_dm else self._show_table)
        needed += [panels.show_ephemeral] if panels else []
        return all(self._showing[show].is_caught_up for show in needed if show in self._showing)

    def _place_of_turn(self, table: Table) -> Hashable:
        panels = self._panels_on_turn(table)
        posted = (panels.dm if panels and not panels.lacks_dm else self.table).posted
        return posted.message_id if posted else 0

    async def _show_table(self, table: Table) -> None:
        info, channel_id = table.info, table.info.venue.channel_id
        if table.leaves_nothing:
            await self._remove_table(info)
            return
        if info.status is Status.UNREACHABLE:
            return

        is_buried, before = self._is_buried(table), self.table.posted
        # A match that has given up its table only edits the message that it had.
        may_post = is_worth_a_post(info) and (info.has_table or info.venue.delivery.table_is_hand)
        try:
            compose = partial(compose_for, info.venue.delivery.audience, self._compose_table)
            await self.table.show(compose, channel_id if may_post else None, move=is_buried)
        except discord.HTTPException as error:
            if error.code == troubles.TOO_MANY_THREADS:
                await self._tell_of_threads()
            raise
        finally:
            if info.has_table and (self.table.posted is not before or not info.status.is_open):
                del self._chatter[channel_id]
        if self.table.refusal and troubles.is_gone(self.table.refusal):
            await self._kit.registry.change(self._match_id, presence.lose_channel)

    async def _remove_table(self, info: TableInfo) -> None:
        await self.table.remove()
        del self._chatter[info.venue.channel_id]
        for post in await self._kit.posts.of_match(info.id):
            # Only a thread that was opened for this match has a pointer.
            if post.kind is PostKind.POINTER:
                await self._kit.sender.archive(info.venue.channel_id)
            if post.kind in (PostKind.POINTER, PostKind.THREAD_LINE):
                await self._kit.sender.delete(Posted(post.channel_id, post.message_id))
                await self._kit.posts.remove(info.id, post)

    async def _tell_of_threads(self) -> None:
        if not self._told_of_threads:
            self._told_of_threads = True
            for user_id, follow_up in list(self.follow_ups.items()):
                tr = await self._kit.languages.of_person(user_id)
                text = tr(
                    "This match's thread went to sleep, and the server has too many active threads to wake it. The table will catch up once a manager closes some."
                )
                await follow_up(Notice(text))
