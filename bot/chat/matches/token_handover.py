"""Carries the tokens of taps over a restart.

Without them each player's next hand is a counted request, and a busy bot lags for a minute.
A quiet bot stores them only as it stops. A crowded one does so regularly, in case it is killed.
"""

import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import discord
from cachetools import TTLCache

from bot.chat.outgoing.sender import TOKEN_SECONDS, Posted, Token, first_message_token
from bot.runtime.background import Background
from bot.runtime.strain import Strain
from bot.runtime.tuning import Tuning
from bot.storage.errors import StorageError
from bot.storage.messages.kept_tokens import KeptToken, KeptTokenStore
from bot.tables.clock import Clock

# Each message comes with the id of its match.
Messages = Callable[[], Iterable[tuple[int, Posted]]]

_MOST_TOKENS = 100_000

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class TokenHandover:
    _background: Background
    _client: discord.Client
    _clock: Clock
    _store: KeptTokenStore
    _strain: Strain
    _tuning: Tuning

    def __post_init__(self) -> None:
        self._unused: TTLCache[int, KeptToken] = TTLCache(_MOST_TOKENS, TOKEN_SECONDS)
        self._messages: Messages = tuple
        self._is_keeping = False

    async def start(self, messages: Messages) -> None:
        self._messages = messages
        self._unused.update((each.message_id, each) for each in await self._store.take())

    def token_for(self, message_id: int) -> Token | None:
        """Told once."""
        if (kept := self._unused.pop(message_id, None)) is None:
            return None
        issued_at = time.monotonic() - (self._clock.now() - kept.issued_at)
        return first_message_token(self._client, kept.secret, issued_at)

    def note_tap(self) -> None:
        if not self._is_keeping and self._strain.is_crowded:
            self._is_keeping = True
            self._background.spawn(self._keep_while_crowded)

    async def leave(self) -> None:
        tokens, to_clock = dict(self._unused), self._clock.now() - time.monotonic()
        for match_id, posted in self._messages():
            if (token := posted.live_token) and token.secret:
                tokens[posted.message_id] = KeptToken(
                    match_id, posted.message_id, token.secret, token.issued_at + to_clock
                )
        await self._keep(list(tokens.values()))

    async def _keep_while_crowded(self) -> None:
        self._is_keeping = self._strain.is_crowded
        if self._is_keeping:
            self._background.later(self, self._tuning.keep_tokens_seconds, self._keep_while_crowded)
        await (self.leave() if self._is_keeping else self._keep([]))

    async def _keep(self, tokens: list[KeptToken]) -> None:
        try:
            await self._store.keep(tokens)
        except StorageError as error:
            _log.warning("The next start may be slow, as no tokens could be kept: %s", error)
