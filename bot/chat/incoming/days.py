"""Which day it is for whoever asks."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

import discord

from bot.chat.incoming.request import Request
from bot.storage.puzzles import PuzzleStore
from bot.storage.servers import ServerStore


@dataclass
class Days:
    _puzzles: PuzzleStore
    _servers: ServerStore

    async def now(self, request: Request) -> datetime:
        """Its `date()` is the day here: in a server, that server's.

        Discord tells nobody's zone, so anywhere else a person keeps that of their last puzzle.
        """
        if request.venue.in_server:
            zone = (await self._servers.settings(request.venue.scope_id)).time_zone
        else:
            zone = await self._puzzles.last_zone(request.user_id)
        return discord.utils.utcnow().astimezone(zone)


def end_of_day(now: datetime) -> float:
    return datetime.combine(now.date() + timedelta(days=1), time(), now.tzinfo).timestamp()
