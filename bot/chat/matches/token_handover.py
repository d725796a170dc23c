"""Carries the tokens of taps over a restart.

Without them each player's next hand is a counted request, and a busy bot lags for a minute.
"""

import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass

import discord
from cachetools import TTLCache

from bot.chat.outgoing.sender import TOKEN_SECONDS, Posted, Token, first_message_token
from bot.storage.errors import StorageError
from bot.storage.messages.kept_tokens import KeptToken, KeptTokenStore
from bot.tables.clock import Clock

_MOST_TOKENS = 100_000

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class TokenHandover:
    _client: discord.Client
    _clock: Clock
    _store: KeptTokenStore

    def __post_init__(self) -> None:
        self._unused: TTLCache[int, KeptToken] = TTLCache(_MOST_TOKENS, TOKEN_SECONDS)

    async def start(self) -> None:
        self._unused.update((each.message_id, each) for each in await self._store.take())

    def token_for(self, message_id: int) -> Token | None:
        """Told once."""
        if (kept := self._unused.pop(message_id, None)) is None:
            return None
        issued_at = time.monotonic() - (self._clock.now() - kept.issued_at)
        return first_message_token(self._client, kept.secret, issued_at)

    async def leave(self, messages: Iterable[tuple[int, Posted]]) -> None:
        """Each message comes with the id of its match."""
        tokens, to_clock = dict(self._unused), self._clock.now() - time.monotonic()
        for match_id, posted in messages:
            if (token := posted.live_token) and token.secret:
                tokens[posted.message_id] = KeptToken(
                    match_id, posted.message_id, token.secret, token.issued_at + to_clock
                )
        try:
            await self._store.keep(list(tokens.values()))
        except StorageError as error:
            _log.warning("The next start may be slow, as no tokens could be kept: %s", error)
