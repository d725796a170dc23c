"""What a match's messages are made with, and what they ask of the features that word them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bot.chat.matches.error_notifier import ErrorNotifier
from bot.chat.matches.token_handover import TokenHandover
from bot.chat.outgoing.cards import Button, Card
from bot.chat.outgoing.coalescing_job import CoalescingJobs
from bot.chat.outgoing.kept_message import KeptMessage, Whereabouts
from bot.chat.outgoing.notifier import Notifier
from bot.chat.outgoing.secret import Secret
from bot.chat.outgoing.sender import MessageSender, Sender
from bot.i18n.languages import Languages
from bot.i18n.translator import Text, Translator
from bot.runtime.events import Events
from bot.runtime.strain import Strain
from bot.storage.messages.posts import Post, PostKind, PostStore
from bot.storage.models import TableInfo
from bot.tables.clock import Clock
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.tables.timekeeper import Timekeeper


class Wanted(NamedTuple):
    """A notification that a seat should have now. One with another `number` is sent anew."""

    kind: PostKind
    seat: int
    number: int
    text: Text
    buttons: tuple[Button, ...]
    # Discord drops a repeat within a few minutes, unless this differs.
    occasion: int = 0


class MatchCards(Protocol):
    """What a match's messages should show now."""

    async def table(self, match_id: int) -> Card | Secret: ...

    async def hand(self, match_id: int, seat: int, *, may_rest: bool = False) -> Secret: ...

    async def onlooker(self, tr: Translator, table: Table) -> Card: ...

    async def notices(self, table: Table, *, must_alert: bool = False) -> list[Wanted]: ...


class LobbyCards(Protocol):
    async def compose(self, tr: Translator, info: TableInfo) -> Card: ...

    def notices(self, tr: Translator, info: TableInfo, at: int) -> Iterable[Wanted]: ...


@dataclass
class Kit:
    cards: MatchCards
    clock: Clock
    errors: ErrorNotifier
    events: Events
    handover: TokenHandover
    jobs: CoalescingJobs
    languages: Languages
    notifier: Notifier
    posts: PostStore
    registry: Registry
    sender: MessageSender
    strain: Strain
    timekeeper: Timekeeper

    def kept(self, match_id: int, post: Post, sender: Sender, *more: int) -> KeptMessage:
        """`more` tells it from others of its kind and seat."""

        async def save(at: Whereabouts) -> None:
            await self.posts.save(match_id, post._replace(**at._asdict()))

        name = " ".join(map(str, (match_id, post.kind, post.seat, *more)))
        stored = Whereabouts(post.channel_id, post.message_id, post.is_owed)
        message = KeptMessage(name, sender, stored, save)
        if message.posted:
            message.posted.token = self.handover.token_for(post.message_id)
        return message
