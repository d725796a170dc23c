"""Share buttons: each posts something private for the channel to see, once and where it is welcome."""

from dataclasses import dataclass
from datetime import date
from hashlib import sha256

from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.days import Days
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Card
from bot.i18n.translator import Text, Translator, translatable
from bot.storage.messages.shares import Share, ShareStore
from bot.wording.text import plain

_SHARE_ELSEWHERE = translatable(
    "This server keeps Bendomino to certain channels: share it in {channels}."
)


@dataclass
class Sharing:
    """`subject` is any value that tells one thing from another. Each is posted once a day."""

    channels: AllowedChannels
    days: Days
    shares: ShareStore

    async def is_offered(self, request: Request, subject: object, day: date | None = None) -> bool:
        # Where it is not welcome it is still offered, and the tap says where to go.
        if not request.venue.delivery.has_company:
            return False
        return not await self.shares.is_claimed(await self._share(request, subject, day))

    async def post(
        self, request: Request, subject: object, public: Card, rest: Card, day: date | None = None
    ) -> None:
        """`rest` takes the place of the tapped card, and has no Share button."""
        await self._require_welcome(request)
        if not await self.shares.claim(share := await self._share(request, subject, day)):
            raise DeclinedError("You have already shared that: look for it further up.")
        try:
            await request.reply.update(rest)
            await request.reply.send(public, public=True)
        except Exception:
            await self.shares.release(share)
            raise

    async def _share(self, request: Request, subject: object, day: date | None) -> Share:
        day = day or (await self.days.now(request)).date()
        digest = sha256(repr(subject).encode()).hexdigest()[:16]
        return Share(request.venue.scope_id, request.user_id, day.toordinal(), digest)

    async def _require_welcome(self, request: Request) -> None:
        if not request.venue.delivery.has_company:
            raise DeclinedError("Nobody else would see it here: share it in a server.")
        await self.channels.require(request, request.venue, _SHARE_ELSEWHERE)
        rights = request.permissions
        may_send = rights.send_messages_in_threads if request.parent_id else rights.send_messages
        if not may_send if request.venue.delivery.may_post else request.reply.is_forced_private:
            raise DeclinedError("You may not post in this channel: share it in one where you may.")


def shared_by(tr: Translator, name: str) -> Text:
    return tr("-# Shared by {name}", name=plain(tr, name))
