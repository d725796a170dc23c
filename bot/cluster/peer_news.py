"""What one process learns that another needs: events in DMs, settings, and a global limit."""

from dataclasses import dataclass
from functools import partial

from bot.chat.events import Chatted, MessageDeleted
from bot.chat.outgoing.pacer import GlobalLimit
from bot.chat.outgoing.sender import MessageSender
from bot.cluster.peers import MISSED, Peers
from bot.runtime.events import Events
from bot.storage.matches import MatchStore
from bot.storage.messages.posts import PostStore
from bot.storage.people import PeopleStore


@dataclass(eq=False)
class PeerNews:
    _events: Events
    _limit: GlobalLimit
    _matches: MatchStore
    _peers: Peers
    _people: PeopleStore
    _posts: PostStore
    _sender: MessageSender

    def __post_init__(self) -> None:
        self._people.on_changed = partial(self._peers.tell_all, "preferences")
        self._limit.on_refused = partial(self._peers.tell_all, "global limit")
        self._peers.on("preferences", self._preferences_changed)
        self._peers.on(MISSED, self._preferences_changed)
        self._peers.on("global limit", self._refused)
        self._peers.on("posted", self._posted)
        self._peers.on("chat", self._chat)
        self._peers.on("deleted", self._deleted)
        if self._peers.shards:
            self._events.on(Chatted, self._pass_chat_on)
            self._events.on(MessageDeleted, self._pass_deletion_on)

    def posted_in_dm(self, nonce: str, channel_id: int, message_id: int) -> None:
        """Whichever process posted it may have lost the reply."""
        self._peers.tell_all("posted", nonce, channel_id, message_id)

    def _pass_chat_on(self, event: Chatted) -> None:
        if not self._peers.owns(event.scope_id):
            self._peers.tell_owner(event.scope_id, "chat", *event)

    async def _pass_deletion_on(self, event: MessageDeleted) -> None:
        match_id = None if event.guild_id else await self._posts.match_with(event.message_id)
        if match_id and (scope_id := await self._matches.scope_elsewhere(match_id)):
            self._peers.tell_owner(scope_id, "deleted", event.channel_id, event.message_id)

    async def _preferences_changed(self, user_id: int | None = None) -> None:
        self._people.read_again(user_id)

    async def _refused(self, seconds: float) -> None:
        self._limit.hold(seconds)

    async def _posted(self, nonce: str, channel_id: int, message_id: int) -> None:
        self._sender.heard_own(nonce, channel_id, message_id)

    async def _chat(self, scope_id: int, channel_id: int) -> None:
        self._events.publish(Chatted(scope_id, channel_id))

    async def _deleted(self, channel_id: int, message_id: int) -> None:
        self._events.publish(MessageDeleted(None, channel_id, message_id))
