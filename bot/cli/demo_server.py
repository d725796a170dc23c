"""The simulated server of the demo: one channel, and a match against the computer under way."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import simcord
from simcord.preview import Preview

from bot.app import create_bot
from bot.settings import Settings

# The page is redrawn once the bot has settled after a tap, and settling waits for every timer due
# within this time. So it must outlast the computers' replies, but end before a turn alert is due.
_SETTLE_SECONDS = 20.0


@asynccontextmanager
async def demo_server(database: Path) -> AsyncIterator[Preview]:
    client = create_bot(Settings("no-token", database))
    async with simcord.run(client, settle_timeout=_SETTLE_SECONDS) as env:
        try:
            guild = env.create_guild("Bendomino demo")
            channel = guild.create_text_channel("bendomino")
            players = [guild.add_member(env.create_user(name)) for name in ("Player", "Guest")]
            # The preview shows no DMs, so alerts would go unseen.
            for player in players:
                await player.user.slash("bendomino settings", alerts=False)
            await players[0].slash(channel, "bendomino solo", level="medium", pace="slow")
            async with env.preview(channel, viewers=players, layout="channel") as preview:
                yield preview
        finally:
            await client.close()
