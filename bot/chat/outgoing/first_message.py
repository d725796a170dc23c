"""Edits an interaction's first message, which is most of what a busy bot sends.

discord.py's own call keeps the whole interaction in memory for as long as its token is kept, and
builds a message that nobody reads from every answer.
"""

from typing import Any

import discord
from discord.http import handle_message_parameters
from discord.webhook.async_ import async_context

from bot.chat.outgoing.sender import Token


def first_message_token(client: discord.Client, secret: str, issued_at: float) -> Token:
    message = _FirstMessage(client, secret)
    return Token(message.edit, message.delete, issued_at, secret)


class _FirstMessage:
    __slots__ = ("_application_id", "_mentions", "_session", "_token")

    def __init__(self, client: discord.Client, token: str) -> None:
        self._application_id, self._token = client.application_id or 0, token
        self._session = client.http._HTTPClient__session  # type: ignore[attr-defined]
        self._mentions = client.allowed_mentions

    async def edit(self, **arguments: Any) -> None:  # noqa: ANN401
        with handle_message_parameters(
            **arguments, previous_allowed_mentions=self._mentions
        ) as form:
            await async_context.get().edit_original_interaction_response(
                self._application_id, self._token, session=self._session, **form._asdict()
            )

    async def delete(self) -> None:
        await async_context.get().delete_original_interaction_response(
            self._application_id, self._token, session=self._session
        )
