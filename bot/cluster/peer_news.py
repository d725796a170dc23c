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
        self._peers.on("preferences", self._people.read_again)
        self._peers.on(MISSED, partial(self._people.read_again, None))
        self._peers.on("global limit", self._limit.hold)
        self._peers.on("posted", self._sender.heard_own)
        self._peers.on("chat", lambda *where: self._events.publish(Chatted(*where)))
        self._peers.on("deleted", lambda *which: self._events.publish(MessageDeleted(None, *which)))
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
