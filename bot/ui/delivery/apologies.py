"""Tells a table about an unexpected error that no tap is waiting to hear of."""

import logging
from functools import partial

from cachetools import LRUCache

from bot.runtime.background import Background
from bot.tables.registry import Registry
from bot.ui.cards.blocks import Notice
from bot.ui.cards.table import my_hand_button
from bot.ui.delivery.courier import Courier
from bot.ui.words import refusals

_log = logging.getLogger(__name__)


class Apologies:
    """One notice for each state of a match, however often the failed work is tried again."""

    def __init__(self, registry: Registry, courier: Courier, background: Background) -> None:
        self._registry = registry
        self._courier = courier
        self._background = background
        self._told_at_revision: LRUCache[int, int] = LRUCache(maxsize=10_000)

    def make(self, match_id: int) -> None:
        self._background.spawn(partial(self._tell, match_id))

    async def _tell(self, match_id: int) -> None:
        try:
            table = await self._registry.get(match_id)
            info = table.info
            if self._told_at_revision.get(match_id) != info.revision:
                self._told_at_revision[match_id] = info.revision
                buttons = (my_hand_button(match_id),) if table.on_turn else ()
                notice = Notice(refusals.UNEXPECTED_AT_TABLE.format(match=match_id), buttons)
                await self._courier.notify(info.venue.channel_id, notice)
        except Exception as error:
            _log.warning("Could not tell match %d of its error: %r", match_id, error)
