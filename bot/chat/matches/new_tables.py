"""Opening a table for a request: whether it may be there, its thread, and its first messages."""

from contextlib import suppress
from dataclasses import dataclass

from bot.chat.incoming import permissions
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.chat.matches.message_sync import MessageSync
from bot.chat.outgoing import troubles
from bot.chat.outgoing.sender import MessageSender
from bot.cluster.peers import Peers
from bot.i18n.translator import Text
from bot.storage.messages.posts import NO_SEAT, Post, PostKind, PostStore
from bot.storage.models import Venue
from bot.storage.servers import ServerStore
from bot.tables.admission import Admission, MatchSpec, Placing
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.wording import refusals
from bot.wording.text import channel_mention, plain

# Even one that is closed at once marks its channel as unread.
_OPENINGS = Limit("openings", 12, per_seconds=300)


@dataclass
class NewTables:
    admission: Admission
    channels: AllowedChannels
    limits: PersonLimits
    peers: Peers
    posts: PostStore
    registry: Registry
    sender: MessageSender
    servers: ServerStore
    sights: Sights
    sync: MessageSync

    async def open(self, request: Request, spec: MatchSpec, *, deal: bool) -> None:
        self.peers.require_own(spec.venue.scope_id)
        is_solo = deal and sum(seat.is_person for seat in spec.seats) == 1
        await self.require_welcome(request, spec.venue, is_solo=is_solo)
        if spec.venue.delivery.has_company:
            self.limits.spend(_OPENINGS, request)
        spec = await self.placed(request, spec._replace(asked_at=request.arrived_at))
        table = await (self.admission.start_match if deal else self.admission.open_lobby)(spec)
        pointer = request.shared_tr(
            "{name} opened a Bendomino table in {thread}. Go there to join.",
            name=plain(request.shared_tr, request.name),
            thread=channel_mention(spec.venue.channel_id),
        )
        await self.present(request, table, pointer if spec.venue != request.venue else None)

    async def require_welcome(
        self, request: Request, venue: Venue, *, is_solo: bool = False
    ) -> None:
        """The request may come from elsewhere, as Rematch does from a hand."""
        is_here = venue == request.venue
        if not (is_here or venue.delivery.may_post):
            raise DeclinedError("I can answer only in the chat where you played: do that there.")
        if is_here and request.reply.is_forced_private and not is_solo:
            raise DeclinedError(refusals.FORCED_PRIVATE)
        if not venue.in_server:
            return
        await self.channels.require(request, venue)
        if is_here:
            own_thread = (await self.servers.settings(venue.scope_id)).own_thread
            needed = permissions.IN_THREAD if request.parent_id else permissions.IN_CHANNEL
            opens_thread = own_thread and request.can_hold_threads
            permissions.require(request, permissions.FOR_OWN_THREAD if opens_thread else needed)

    async def placed(self, request: Request, spec: MatchSpec) -> MatchSpec:
        """Where each match has its own thread, opens one. From elsewhere it can open none."""
        venue = spec.venue
        if not (await self.servers.settings(venue.scope_id)).own_thread:
            return spec
        if venue != request.venue and self.channels.can_hold_threads(venue):
            return spec._replace(placing=Placing.HANDS)
        if venue != request.venue or not request.can_hold_threads:
            return spec
        await self.admission.require_room(venue.scope_id, request.user_id)
        name = request.shared_tr("Bendomino with {name}", name=request.name)
        thread_id = await request.reply.open_thread(name)
        await self.sights.note_opened(venue.scope_id, thread_id, venue.channel_id)
        return spec._replace(venue=venue._replace(channel_id=thread_id))

    async def present(self, request: Request, table: Table, pointer: Text | None = None) -> None:
        """Answer with the table and the person's hand, or else with a public `pointer` to them."""
        info = table.info
        request.match_id = info.id
        try:
            await self.sync.heard_from(request, info.id)
            with suppress(*troubles.DISCORD_ERRORS):
                if pointer:
                    sent = await request.reply.send((pointer,), public=True)
                    post = Post(PostKind.POINTER, NO_SEAT, sent.channel_id, sent.message_id)
                    await self.posts.save(info.id, post)
                    if line := self.sender.thread_lines.pop(info.venue.channel_id, None):
                        post = post._replace(kind=PostKind.THREAD_LINE, message_id=line)
                        await self.posts.save(info.id, post)
                    return
                if info.has_table and info.venue == request.venue:
                    await self.sync.answer_with_table(request, table)
                if table.match and not request.venue.delivery.table_is_hand:
                    await self.sync.answer_with_hand(request, table)
        finally:
            # Whatever became of the answer, the table is saved and its messages must follow.
            self.registry.announce(await self.registry.get(info.id))
