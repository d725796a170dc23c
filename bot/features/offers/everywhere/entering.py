"""Choosing to play strangers: what they will see, how many are waiting, and the wait itself."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import discord
from discord import ButtonStyle

from bot.chat.incoming.buttons import button
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Button, Card, Section, rows
from bot.chat.outgoing.notifier import Notifier
from bot.cluster.peers import Peers
from bot.features.offers.cards import PACE_NAMES, WAIT_EVERYWHERE
from bot.features.offers.everywhere.matchmaker import Matchmaker
from bot.features.offers.everywhere.owner import STRANGERS, Owning
from bot.features.offers.everywhere.queries import StrangerStore
from bot.features.offers.offer import Offer, wait_of
from bot.features.offers.offering import Offering
from bot.features.offers.queries import OfferStore
from bot.storage.errors import StorageError
from bot.storage.exclusions import ExclusionStore
from bot.storage.models import EVERYWHERE, Pace, Seat
from bot.storage.totals import ALL_SEASONS
from bot.wording.shared_buttons import LADDER, PLAY_EVERYWHERE
from bot.wording.terms import terms_text
from bot.wording.text import lines, plain, rating_text

# The shortest match that is rated, and the same for all, so that only the pace divides people.
_TARGET = 30
_TOPIC = "servers"


@dataclass
class Entering:
    client: discord.Client
    exclusions: ExclusionStore
    matchmaker: Matchmaker
    notifier: Notifier
    offering: Offering
    owning: Owning
    peers: Peers
    store: OfferStore
    strangers: StrangerStore

    def __post_init__(self) -> None:
        self.peers.on(_TOPIC, lambda: len(self.client.guilds))

    async def is_offered(self) -> bool:
        """In one server there are no strangers."""
        servers = len(self.client.guilds)
        with suppress(StorageError):
            servers += sum(await self.peers.ask_all(_TOPIC, seconds=1)) if servers < 2 else 0
        return servers > 1

    @PLAY_EVERYWHERE.handler
    async def ask(self, request: Request, pace: Pace | None = None) -> None:
        await self._require_welcome(request)
        await request.reply.send(await self._card(request, [pace] if pace else list(Pace)))

    @WAIT_EVERYWHERE.handler
    async def wait(self, request: Request, pace: Pace) -> None:
        self.peers.require_own(EVERYWHERE.scope_id)
        await request.reply.acknowledge()
        await self._require_welcome(request)
        try:
            channel_id = await self.notifier.dm_channel(request.user_id)
            await self.offering.wait(request, _wait(request, pace, channel_id))
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            await self.notifier.doubt_dm_channel(request.user_id)
            raise DeclinedError(
                "These matches are played in DMs, and I cannot send you any: allow DMs from a server that we share, then try again."
            ) from None
        finally:
            self.matchmaker.wake()
        if request.venue.delivery.has_company:
            text = request.tr("**Now go to your DMs with me:** your match will be there.")
            link = Button(request.tr("Go to DMs"), f"https://discord.com/channels/@me/{channel_id}")
            await request.reply.update((text, *rows([link])))
        else:
            await request.reply.dismiss()

    @button("unblock-all")
    async def unblock_all(self, request: Request) -> None:
        self.peers.require_own(EVERYWHERE.scope_id)
        await self.strangers.unblock_all(request.user_id)
        self.matchmaker.wake()
        await request.reply.update(await self._card(request, list(Pace)))

    async def _require_welcome(self, request: Request) -> None:
        if not await self.is_offered():
            raise DeclinedError(
                "I am in only one server, so there is nobody elsewhere to play: use `/bendomino find` in that server."
            )
        if await self.exclusions.is_excluded(EVERYWHERE.scope_id, request.user_id):
            raise DeclinedError(
                "This bot's owner has excluded you from playing everywhere: you can still play in your servers and chats."
            )

    async def _card(self, request: Request, paces: list[Pace]) -> Card:
        tr, user_id = request.tr, request.user_id
        rated = await self.store.ratings(EVERYWHERE.scope_id, ALL_SEASONS, [user_id])
        waiting = Counter(w.pace for w in await self.matchmaker.waiting() if w.sender_id != user_id)
        text = tr(
            "## Play everywhere\nI find you a stranger near your rating, from any server or chat. They, and anyone who opens the ladder, see **your display name, {name}, and your rating there, {rating}**. They see nothing of your server.\n-# You play in your DMs with me. There is no chat, and you can block an opponent afterwards.",
            name=plain(tr, _public_name(request)),
            rating=rating_text(rated[user_id]),
        )
        choices = [
            Section(
                lines(
                    tr("**Waiting now: {count}**", count=waiting[pace]),
                    f"-# {terms_text(tr, _wait(request, pace).info)}",
                ),
                WAIT_EVERYWHERE.button(tr(PACE_NAMES[pace]), pace, style=ButtonStyle.primary),
            )
            for pace in paces
        ]
        buttons = [LADDER.button(tr("Ladder"))]
        if blocked := await self.strangers.count_blocked(user_id):
            buttons.append(self.unblock_all.button(tr("Unblock all ({count})", count=blocked)))
        if self.owning.is_owner(request):
            buttons.append(STRANGERS.button(tr("Exclude someone"), 1))
        return (text, *choices, *rows(buttons))


def _wait(request: Request, pace: Pace, channel_id: int = 0) -> Offer:
    """Its one message is in the person's DMs."""
    person = Seat(request.user_id, _public_name(request))
    return wait_of(person, EVERYWHERE._replace(channel_id=channel_id), _TARGET, pace)


def _public_name(request: Request) -> str:
    """Never a nickname, which belongs to a server."""
    member = request.member
    return (member.global_name or member.name) if member else request.name
