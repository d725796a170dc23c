"""Answers one interaction: always within Discord's three seconds, and privately by default.

The first response carries no file, as nothing else could be sent until its upload ended. The one
exception is `acknowledge_by_edit`.
"""

import asyncio
import logging
import time
import weakref
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

import discord

from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Card, Form, Notice, has_files
from bot.chat.outgoing.encoder import CardEncoder, Encoded, form_modal, notice_arguments
from bot.chat.outgoing.sender import Posted, Token, first_message_token, is_recent
from bot.i18n.translator import Text, Translator
from bot.runtime import metrics

T = TypeVar("T")
FollowUp = Callable[[Notice], Awaitable[bool]]
_Callback = discord.InteractionCallbackResponse[discord.Client]

# Sending a form is answered like the tap that opened it.
TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)

_RESPONSE_ATTEMPTS = 3
_ANSWER_SECONDS = 3.0
# A slower response is broken off, which leaves time for one with no file.
_UPLOAD_SECONDS = 1.0
# A guest has five follow-ups. Two are kept for the answer itself.
_LATER_POSTS = 3
# Longer than this is one of Discord's limits, which can last for minutes.
_THREAD_SECONDS = 5.0

_log = logging.getLogger(__name__)


class Reply:
    def __init__(
        self, interaction: discord.Interaction, encoder: CardEncoder, tr: Translator
    ) -> None:
        self._interaction = interaction
        # The interaction's own `response` would tie the two in a cycle, for the collector to find.
        self._response = discord.InteractionResponse(interaction)
        self._encoder = encoder
        self.tr = tr
        self.received_at = time.monotonic()
        # The first response may come from the handler or from its deadline, but only once.
        self._responding = asyncio.Lock()
        self._has_responded = False
        self._first_message_id: int | None = None
        self._first_is_ephemeral = False
        self._is_thinking = False
        self._was_made_private = False
        self._posts_left = _LATER_POSTS

    @property
    def locale(self) -> str:
        """That of the person's Discord, with its region, which no catalogue may have."""
        return self._interaction.locale.value

    @property
    def is_live(self) -> bool:
        return is_recent(self.received_at)

    @property
    def is_forced_private(self) -> bool:
        """In a server that has not installed the bot, it has only the rights of its user."""
        interaction, rights = self._interaction, self._interaction.permissions
        guild_id, in_thread = interaction.guild_id, isinstance(interaction.channel, discord.Thread)
        if (
            not guild_id
            or interaction.is_guild_integration()
            or interaction.client.get_guild(guild_id)
        ):
            return False
        may_send = rights.send_messages_in_threads if in_thread else rights.send_messages
        return self._was_made_private or not (
            may_send and rights.use_external_apps and rights.attach_files
        )

    @property
    def can_post(self) -> bool:
        is_answered = self._has_responded and not self._is_thinking
        return is_answered and self._posts_left > 0 and self.is_live and not self.is_forced_private

    @property
    def is_public_tap(self) -> bool:
        message = self._interaction.message
        return message is not None and not message.flags.ephemeral

    @property
    def is_tap(self) -> bool:
        return self._interaction.type in TAPS

    async def progress(self) -> tuple[bool, bool]:
        """For another process to `resume` from, once any response on its way has arrived."""
        async with self._responding:
            return self._has_responded, self._is_thinking

    def resume(self, has_responded: bool, is_thinking: bool) -> None:
        self._has_responded, self._is_thinking = has_responded, is_thinking

    async def acknowledge(self) -> Posted | None:
        """Buy time. For a tap, gives its message with a token that edits it for free.

        A failure is not raised: the person still meant what they tapped.
        """
        try:
            await self._defer(thinking=not self.is_tap)
        except troubles.DISCORD_ERRORS as error:
            _log.warning("Could not acknowledge an interaction: %r", error)
            return None
        return self._tapped()

    def acknowledge_by_edit(self) -> Posted | None:
        """As `acknowledge`, but the token's first edit is the response, which saves a request.

        Call `acknowledge` soon in case no edit comes, and before any other answer.
        """
        tapped = self._tapped()
        if tapped and (token := tapped.token):
            # Weakly, as the token outlives the response by 15 minutes.
            edit = partial(_edit_in_response, weakref.ref(self), token)
            tapped.token = token._replace(edit=edit)
        return tapped

    async def _responded_by_edit(self, arguments: dict[str, Any]) -> bool:
        """If not, the tap is acknowledged by now, and the edit is still to be made."""
        if time.monotonic() - self.received_at > _ANSWER_SECONDS:
            return False
        async with self._responding:
            if self._has_responded:
                return False
            with suppress(TimeoutError, *troubles.DISCORD_ERRORS):
                async with asyncio.timeout(_UPLOAD_SECONDS):
                    await self._response.edit_message(**arguments)
                self._note_responded()
                return True
        # Broken off while it waits out a rate limit, discord.py would keep the next one waiting.
        async with asyncio.timeout(_ANSWER_SECONDS):
            await self._defer(thinking=False)
        for file in arguments.get("attachments", ()):
            file.reset()
        return False

    def _tapped(self) -> Posted | None:
        message = self._interaction.message
        if message is None:
            return None
        tapped = self._original(message.id, None, message.flags.ephemeral)
        tapped.is_notice = not message.flags.components_v2
        return tapped

    async def tell(self, notice: Text | Notice) -> None:
        arguments = notice_arguments(Notice(notice) if isinstance(notice, str) else notice)
        async with self._responding:
            send = self._response.send_message
            if await self._respond_first(partial(send, **arguments, ephemeral=True)):
                return
            if self._is_thinking:
                await self._interaction.edit_original_response(**arguments)
                self._is_thinking = False
            else:
                await self._interaction.followup.send(**arguments, ephemeral=True)

    async def ask(self, form: Form) -> None:
        """Only a first response can open one, so call this before anything slow."""
        async with self._responding:
            if await self._respond_first(partial(self._response.send_modal, form_modal(form))):
                return
        await self.tell(self.tr("I was too slow to open the form: try again."))

    async def announce(self, notice: Notice) -> Posted:
        """A notice for the whole channel, which needs no permission to send there."""
        interaction, arguments = self._interaction, notice_arguments(notice)
        async with self._responding:
            if await self._respond_first(partial(self._response.send_message, **arguments)):
                message_id = self._first_message_id or (await interaction.original_response()).id
                return self._original(message_id, None, self._first_is_ephemeral)
            await self._stop_thinking()
            message = await interaction.followup.send(**arguments, wait=True)
        token = Token(message.edit, message.delete, self.received_at)
        return Posted(interaction.channel_id or 0, message.id, token, None, message.flags.ephemeral)

    @property
    def follow_up(self) -> FollowUp:
        """Tells the person something later on, if it still can. It keeps little in memory."""
        return partial(_follow_up, self._interaction.followup, self.received_at)

    async def post(self, **arguments: Any) -> Posted | None:  # noqa: ANN401
        """A later message for everyone to see. None if Discord will take no more through this."""
        try:
            message = await self._interaction.followup.send(**arguments, wait=True)
        except discord.HTTPException as error:
            is_about_files = arguments.get("files") and troubles.may_refuse_only_files(error)
            if is_about_files or not troubles.is_refused_to_guest(error):
                raise
            self._posts_left = 0
            return None
        if message.flags.ephemeral:
            self._posts_left = 0
            return None
        self._posts_left -= 1
        token = Token(message.edit, message.delete, self.received_at)
        return Posted(self._interaction.channel_id or 0, message.id, token)

    async def placeholder(self, *, public: bool = False) -> Posted:
        """An answer for a match's own job to fill in, so that the message has one writer.

        A response has no nonce. Should this one be lost or repeated, it offers nothing to tap.
        """
        return await self.send((self.tr("One moment…"),), public=public)

    async def send(self, card: Card, *, public: bool = False) -> Posted:
        if not has_files(card):
            return await self._send(card, public, await self._encoder.encode(card))
        if public:
            posted = await self.placeholder(public=True)
            await self._deliver(card, partial(_edit, cast(Token, posted.token).edit))
            return posted
        await self._defer(thinking=True)
        return await self._deliver(card, partial(self._send, card, False))

    async def _deliver(self, card: Card, send: Callable[[Encoded], Awaitable[T]]) -> T:
        async def attempt(with_files: bool) -> T:
            return await send(await self._encoder.encode(card, with_files))

        return await self._encoder.deliver(self._interaction.channel_id or 0, attempt)

    async def _send(self, card: Card, public: bool, encoded: Encoded) -> Posted:
        interaction, private, (view, files) = self._interaction, not public, encoded
        async with self._responding:
            send = self._response.send_message
            if await self._respond_first(partial(send, view=view, files=files, ephemeral=private)):
                message_id = self._first_message_id or (await interaction.original_response()).id
                self._was_made_private = public and self._first_is_ephemeral
                return self._original(message_id, card, private or self._first_is_ephemeral)
            if self._is_thinking and private:
                edited = await interaction.edit_original_response(view=view, attachments=files)
                self._is_thinking = False
                return self._original(edited.id, card, private)
            await self._stop_thinking()
            message = await interaction.followup.send(
                view=view, files=files, ephemeral=private, wait=True
            )
        token = Token(message.edit, message.delete, self.received_at)
        return Posted(
            interaction.channel_id or 0, message.id, token, card, private or message.flags.ephemeral
        )

    async def update(self, card: Card) -> None:
        """Replace the private card that was tapped. Anywhere else, send a new private one."""
        message = self._interaction.message
        if not (message and message.flags.ephemeral and message.flags.components_v2):
            await self.send(card)
            return
        if has_files(card):
            await self._defer(thinking=False)
        await self._deliver(card, self._update)

    async def _update(self, encoded: Encoded) -> None:
        async with self._responding:
            if not await self._respond_first(partial(_edit, self._response.edit_message, encoded)):
                await _edit(self._interaction.edit_original_response, encoded)

    async def dismiss(self) -> None:
        """Delete the private card that was tapped, which has done its work."""
        if (tapped := await self.acknowledge()) and tapped.token:
            with suppress(*troubles.DISCORD_ERRORS):
                await tapped.token.delete()

    async def open_thread(self, name: str) -> int:
        channel = cast(discord.TextChannel, self._interaction.channel)
        kind = discord.ChannelType.public_thread
        # Never cancelled: discord.py would then not lift a global limit that it was waiting out.
        opening = asyncio.ensure_future(channel.create_thread(name=name, type=kind))
        await asyncio.wait([opening], timeout=_THREAD_SECONDS)
        if not opening.done():
            text = self.tr(
                "Discord is making new threads wait. Your table will open as soon as it can."
            )
            with suppress(*troubles.DISCORD_ERRORS):
                await self.tell(text)
        return (await opening).id

    async def _stop_thinking(self) -> None:
        """The private placeholder must be filled in before anything public can follow it."""
        if self._is_thinking:
            await self._interaction.edit_original_response(content=self.tr("Here it is."))
            self._is_thinking = False

    async def _defer(self, *, thinking: bool) -> None:
        async with self._responding:
            defer = partial(self._response.defer, ephemeral=True, thinking=thinking)
            if await self._respond_first(defer):
                self._is_thinking = thinking

    async def _respond_first(self, respond: Callable[[], Awaitable[_Callback | None]]) -> bool:
        """Make this the interaction's one response. False if it has had one."""
        if self._has_responded:
            return False
        for attempt in range(1, _RESPONSE_ATTEMPTS + 1):
            try:
                callback = await respond()
                self._first_message_id = callback.message_id if callback else None
                self._first_is_ephemeral = bool(callback and callback.is_ephemeral())
            except discord.HTTPException as error:
                # Discord took an earlier attempt, whose answer was lost.
                if error.code != troubles.ALREADY_ACKNOWLEDGED:
                    raise
            except troubles.NETWORK_ERRORS:
                if attempt < _RESPONSE_ATTEMPTS:
                    continue
                raise
            break
        self._note_responded()
        return True

    def _note_responded(self) -> None:
        self._has_responded = True
        metrics.ANSWER_DELAY.observe(time.monotonic() - self.received_at)

    def _original(self, message_id: int, card: Card | None, is_ephemeral: bool) -> Posted:
        interaction = self._interaction
        token = first_message_token(interaction.client, interaction.token, self.received_at)
        return Posted(interaction.channel_id or 0, message_id, token, card, is_ephemeral)


async def _edit(edit: Callable[..., Awaitable[T]], encoded: Encoded) -> T:
    return await edit(view=encoded.view, attachments=encoded.files)


async def _edit_in_response(
    reply: Callable[[], Reply | None],
    token: Token,
    **arguments: Any,  # noqa: ANN401
) -> None:
    if not ((waiting := reply()) and await waiting._responded_by_edit(arguments)):
        await token.edit(**arguments)


async def _follow_up(webhook: discord.Webhook, issued_at: float, notice: Notice) -> bool:
    if is_recent(issued_at):
        with suppress(*troubles.DISCORD_ERRORS):
            await webhook.send(**notice_arguments(notice), ephemeral=True)
            return True
    return False
