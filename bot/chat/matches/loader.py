"""Puts a match's messages together."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.chat.matches.alerts import Alerts
from bot.chat.matches.error_notifier import ErrorNotifier
from bot.chat.matches.guest_messages import GuestMessages
from bot.chat.matches.match_messages import MatchMessages
from bot.chat.matches.panels import NO_DM, FollowUp, MatchCards, Panels
from bot.chat.matches.token_handover import TokenHandover
from bot.chat.matches.turn_watch import TurnWatch
from bot.chat.outgoing.coalescing_job import CoalescingJobs
from bot.chat.outgoing.guest_sender import GuestSender
from bot.chat.outgoing.kept_message import KeptMessage, Whereabouts
from bot.chat.outgoing.notifier import Notifier
from bot.chat.outgoing.sender import MessageSender
from bot.chat.outgoing.strain import Strain
from bot.engine.rules import MAX_PLAYERS
from bot.i18n.languages import Languages
from bot.runtime.events import Events
from bot.storage.models import TableInfo
from bot.storage.posts import NO_SEAT, Post, PostKind, PostStore
from bot.tables.clock import Clock
from bot.tables.registry import Registry
from bot.tables.timekeeper import Timekeeper


@dataclass
class MessageLoader:
    """Finds a match's stored messages again, and puts each together with what it needs."""

    cards: MatchCards
    clock: Clock
    errors: ErrorNotifier
    events: Events
    notifier: Notifier
    handover: TokenHandover
    jobs: CoalescingJobs
    posts: PostStore
    registry: Registry
    sender: MessageSender
    strain: Strain
    timekeeper: Timekeeper
    languages: Languages

    async def load(
        self, match_id: int, chatter: Counter[int], on_all_shown: Callable[[TableInfo], None]
    ) -> MatchMessages:
        stored = {(post.kind, post.seat): post for post in await self.posts.of_match(match_id)}
        follow_ups: dict[int, FollowUp] = {}

        info = (await self.registry.get(match_id)).info
        chat = GuestSender(self.sender) if not info.venue.delivery.may_post else None
        sender = chat or self.sender

        def tracked(kind: PostKind, seat: int) -> KeptMessage:
            post = stored.get((kind, seat), Post(kind, seat))

            async def save(at: Whereabouts) -> None:
                await self.posts.save(match_id, Post(kind, seat, *at[:2], is_owed=at.is_owed))

            where = Whereabouts(post.channel_id, post.message_id, post.is_owed)
            message = KeptMessage(f"{match_id} {kind} {seat}", sender, where, save)
            if message.posted:
                message.posted.token = self.handover.token_for(post.message_id)
            return message

        def panels_of(seat: int) -> Panels:
            compose, dm = partial(self.cards.hand, match_id, seat), tracked(PostKind.PANEL, seat)
            no_dm = [stored[why, seat] for why in NO_DM if (why, seat) in stored]
            is_owed = {post.kind: post.is_owed for post in no_dm}
            return Panels(
                self.sender,
                self.notifier,
                self.events,
                self.posts,
                self.languages,
                seat,
                compose,
                follow_ups,
                dm,
                chat is not None or PostKind.CLOSED_DM in is_owed,
                is_owed,
            )

        panels = [panels_of(seat) for seat in range(MAX_PLAYERS)]
        posted = {(*at, post.number): post for at, post in stored.items() if post.kind.notifies}
        make: Callable[..., MatchMessages] = MatchMessages
        if chat:
            make = partial(
                GuestMessages,
                chat=chat,
                _cards=self.cards,
                _clock=self.clock,
                _first_status=info.status,
            )
        return make(
            self.registry,
            self.jobs,
            self.errors.subject(match_id),
            match_id,
            partial(self.cards.table, match_id),
            on_all_shown,
            self.languages,
            self.strain,
            TurnWatch(self.clock, self.timekeeper),
            chatter,
            Alerts(sender, self.posts, self.cards, self.languages, panels, posted),
            tracked(PostKind.TABLE, NO_SEAT),
            panels,
            follow_ups,
        )
