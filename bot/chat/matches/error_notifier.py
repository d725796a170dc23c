"""Tells a table about an unexpected error that no tap is waiting to hear of."""

import logging
from dataclasses import dataclass
from functools import partial

from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.coalescing_job import Subject
from bot.chat.outgoing.notifier import Notifier
from bot.i18n.languages import Languages
from bot.tables.registry import Registry
from bot.wording.shared_buttons import my_hand_button

_log = logging.getLogger(__name__)


@dataclass
class ErrorNotifier:
    _languages: Languages
    _notifier: Notifier
    _registry: Registry

    def subject(self, match_id: int) -> Subject:
        return Subject(f"showing match {match_id}", partial(self.apologise, match_id))

    async def apologise(self, match_id: int) -> None:
        """Once for each state of a match, however often the failed work is tried again."""
        try:
            table = await self._registry.get(match_id)
            tr, info = await self._languages.of_table(table.info), table.info
            text = tr(
                "Something went wrong on my side in match {match} and has been logged. Every move is saved, and I will try again.",
                match=match_id,
            )
            notice = Notice(text, (my_hand_button(tr, match_id),) if table.on_turn else ())
            if info.venue.delivery.may_post:
                key = "error", match_id, info.revision
                await self._notifier.notify_once(key, info.venue.channel_id, notice)
        except Exception as error:
            _log.warning("Could not tell match %d of its error: %r", match_id, error)
