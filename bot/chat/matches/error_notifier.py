"""Tells a table about an unexpected error that no tap is waiting to hear of."""

import logging
from functools import partial

from cachetools import LRUCache

from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.sender import MessageSender, nonce_for
from bot.i18n.languages import Languages
from bot.runtime.background import Background
from bot.tables.registry import Registry
from bot.wording.shared_buttons import my_hand_button

_log = logging.getLogger(__name__)


class ErrorNotifier:
    """One notice for each state of a match, however often the failed work is tried again."""

    def __init__(
        self,
        registry: Registry,
        sender: MessageSender,
        background: Background,
        languages: Languages,
    ) -> None:
        self._registry = registry
        self._sender = sender
        self._background = background
        self._languages = languages
        self._told_at_revision: LRUCache[int, int] = LRUCache(maxsize=10_000)

    def notify(self, match_id: int) -> None:
        self._background.spawn(partial(self._tell, match_id))

    async def _tell(self, match_id: int) -> None:
        try:
            table = await self._registry.get(match_id)
            tr, info = await self._languages.of_table(table.info), table.info
            if (
                info.venue.delivery.may_post
                and self._told_at_revision.get(match_id) != info.revision
            ):
                self._told_at_revision[match_id] = info.revision
                text = tr(
                    "Something went wrong on my side in match {match} and has been logged. Every move is saved, and I will try again.",
                    match=match_id,
                )
                buttons = (my_hand_button(tr, match_id),) if table.on_turn else ()
                nonce = nonce_for(match_id, "error", info.revision)
                await self._sender.notify(info.venue.channel_id, Notice(text, buttons), nonce)
        except Exception as error:
            _log.warning("Could not tell match %d of its error: %r", match_id, error)
