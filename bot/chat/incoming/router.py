"""Takes each command and tap to its handler, and is the one place where errors are answered."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, cast

import discord

from bot.chat.incoming import buttons
from bot.chat.incoming.current_names import CurrentNames
from bot.chat.incoming.request import DeclinedError, Handler, Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.outgoing import troubles
from bot.chat.outgoing.encoder import CardEncoder
from bot.chat.outgoing.reply import Reply
from bot.cluster.forwarding import Arrival, Forwarding
from bot.cluster.peers import Peers
from bot.engine.errors import IllegalMoveError
from bot.i18n.languages import Languages
from bot.i18n.translator import Text
from bot.runtime.background import Background
from bot.runtime.parts import Parts
from bot.storage.errors import ElsewhereError, StorageError
from bot.storage.matches import MatchStore
from bot.storage.models import Venue
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.wording import refusals

_ACKNOWLEDGE_SECONDS = 1.0

_log = logging.getLogger(__name__)


@dataclass
class Router:
    parts: Parts
    background: Background
    encoder: CardEncoder
    forwarding: Forwarding
    matches: MatchStore
    peers: Peers
    registry: Registry
    languages: Languages
    names: CurrentNames
    sync: MessageSync

    async def command(
        self, interaction: discord.Interaction, handler: Handler, options: dict[str, object]
    ) -> object:
        if interaction.type is discord.InteractionType.autocomplete:
            request = self._request(interaction, self.forwarding.arrival_of(interaction))
            await self._set_languages(request, interaction)
            return await handler.call(self.parts, request, **options)
        await self._run(interaction, lambda request: handler.call(self.parts, request, **options))
        return None

    async def tap(self, interaction: discord.Interaction) -> None:
        data = cast(dict[str, Any], interaction.data or {})
        prefix, *words = data.get("custom_id", "").split(":")
        if prefix != buttons.PREFIX:
            return
        try:
            verb = buttons.VERBS[words[0]]
            typed = [label["component"]["value"] for label in data.get("components", ())]
            arguments = verb.read(words[1:], data.get("values", typed))
        except (LookupError, TypeError, ValueError):
            await self.decline(interaction, refusals.UNKNOWN_BUTTON)
        else:
            match_id = cast(int, arguments[0]) if arguments and verb.names_match else None
            await self._run(
                interaction, lambda request: verb.call(self.parts, request, *arguments), match_id
            )

    async def decline(self, interaction: discord.Interaction, message: str) -> None:
        await self._run(interaction, lambda request: request.reply.tell(request.tr(message)))

    async def _run(
        self,
        interaction: discord.Interaction,
        handle: Callable[[Request], Awaitable[None]],
        match_id: int | None = None,
    ) -> None:
        if self.background.is_closed:
            # Nothing would wait for the answer, and the connection is about to go.
            return
        arrival = self.forwarding.arrival_of(interaction)
        request = self._request(interaction, arrival)
        self.background.track(cast(asyncio.Task[None], asyncio.current_task()))
        self.background.later(request.reply, _ACKNOWLEDGE_SECONDS, request.reply.acknowledge)
        try:
            if self.background.is_closing:
                raise DeclinedError("I am restarting, so nothing changed: try again in a moment.")
            try:
                if arrival.hops == 0:
                    await self._require_home(request, match_id)
                await self._set_languages(request, interaction)
                await self.names.heard(request.venue.scope_id, request.user_id, request.name)
                if request.reply.is_public_tap and not request.venue.delivery.may_post:
                    await self.sync.before_guest_tap(request)
                await handle(request)
            except ElsewhereError as elsewhere:
                await self._pass_on(request, interaction, arrival, elsewhere.scope_id)
        except Exception as error:
            try:
                await request.reply.tell(_explained(request, error))
            except troubles.DISCORD_ERRORS as second:
                _log.warning("Could not answer in match %s: %r", request.match_id, second)
        finally:
            self.background.cancel(request.reply)
        await self.sync.after_answer(request)

    async def _require_home(self, request: Request, match_id: int | None) -> None:
        """A request begins in the process of its match, or else of the place that it came from."""
        if match_id is None:
            self.peers.require_own(request.venue.scope_id)
        else:
            await self.matches.require_own(match_id)

    async def _pass_on(
        self, request: Request, interaction: discord.Interaction, arrival: Arrival, scope_id: int
    ) -> None:
        self.background.cancel(request.reply)
        try:
            await self.forwarding.pass_on(request, arrival, scope_id)
        except StorageError:
            await self._set_languages(request, interaction)
            raise

    def _request(self, interaction: discord.Interaction, arrival: Arrival) -> Request:
        user, channel = interaction.user, interaction.channel
        venue = arrival.venue or _venue(interaction)
        locale = interaction.locale.value
        tr = self.languages.catalogues.translator(locale, locale)
        reply = Reply(interaction, self.encoder, tr)
        reply.resume(arrival.has_responded, arrival.is_thinking)
        return Request(
            user_id=user.id,
            name=user.display_name,
            venue=venue,
            parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
            can_hold_threads=venue.in_server and isinstance(channel, discord.TextChannel),
            member=user if isinstance(user, discord.Member) else None,
            permissions=interaction.permissions,
            bot_permissions=interaction.app_permissions,
            tr=tr,
            shared_tr=tr,
            reply=reply,
            arrived_at=discord.utils.utcnow().timestamp(),
            match_id=self.registry.open_at(venue.channel_id),
        )

    async def _set_languages(self, request: Request, interaction: discord.Interaction) -> None:
        """Apart from `_request`, as it may wait for the database while the deadline runs."""
        tr = await self.languages.heard_person(request.user_id, interaction.locale.value)
        request.tr = request.shared_tr = request.reply.tr = tr
        if request.venue.in_server and (locale := interaction.guild_locale):
            request.shared_tr = await self.languages.heard_server(
                request.venue.scope_id, locale.value
            )


def _venue(interaction: discord.Interaction) -> Venue:
    """A place is private only when Discord says so: a group DM has no server either."""
    guild_id, channel_id = interaction.guild_id, interaction.channel_id or 0
    if guild_id and interaction.client.get_guild(guild_id):
        return Venue(guild_id, channel_id)
    if interaction.context.dm_channel:
        return Venue.private(interaction.user.id, channel_id)
    return Venue.guest(channel_id)


def _explained(request: Request, error: Exception) -> Text:
    tr = request.tr
    if isinstance(error, DeclinedError):
        return tr(str(error), **error.values)
    if isinstance(error, RefusedError):
        return tr(refusals.TABLE[error.reason], **error.values)
    if isinstance(error, IllegalMoveError):
        return tr(refusals.MOVE[error.fault])
    if isinstance(error, StorageError):
        _log.warning("The database failed in match %s: %s", request.match_id, error)
        return tr(refusals.STORAGE.get(type(error), refusals.STORAGE[StorageError]))
    if isinstance(error, discord.HTTPException) and error.code == troubles.TOO_MANY_THREADS:
        return tr(
            "This server has as many active threads as Discord allows: ask a manager to close some, then try again."
        )
    if troubles.is_passing(error) or troubles.is_too_late(error):
        _log.warning("Discord failed in match %s: %r", request.match_id, error)
        return tr("Discord did not take my message: try again in a moment.")
    _log.error("Unexpected error in match %s", request.match_id, exc_info=error)
    return tr(
        "Something went wrong on my side and has been logged: try again, as every saved move is safe."
    )
