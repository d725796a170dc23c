"""Notices a move that the bot acknowledged and then dropped, which tapping again would hide."""

import asyncio
import time
from contextlib import suppress

import psycopg

from tests.loopback import screen

_LOOK_SECONDS = 0.5


class TapWatch:
    """Give `before_retry` to each party. The audit reports the taps that it marks."""

    def __init__(self, bot, patience_seconds=20.0):
        self._bot = bot
        self._patience_seconds = patience_seconds

    async def before_retry(self, taps):
        """Wait until the move is saved or refused. A bot that dies meanwhile is excused."""
        give_up_at = time.monotonic() + self._patience_seconds
        while self._is_owed_something(taps):
            if time.monotonic() >= give_up_at:
                taps[0].dropped_at = time.monotonic()
                return
            await asyncio.sleep(min(_LOOK_SECONDS, self._patience_seconds))

    def _is_owed_something(self, taps):
        bot = self._bot
        return (
            any(tap.acknowledged_at for tap in taps)
            and not any(tap.has_reply or tap.reply_was_tried for tap in taps)
            and bot.is_running
            and bot.spawned_at < taps[0].at
            and not self._has_moved_on(*screen.aim_of(taps[0].custom_id))
        )

    def _has_moved_on(self, match_id, position):
        # While the server is away nothing moves on.
        with suppress(psycopg.OperationalError):
            return self._bot.sql(
                f"""SELECT 1 FROM log WHERE match_id = {match_id} AND sequence = {position}
                    UNION SELECT 1 FROM matches WHERE id = {match_id} AND status != 'playing'"""
            )
