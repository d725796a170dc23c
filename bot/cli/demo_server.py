"""The demo's simulated server: one channel, four people, and a match against the computer."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import discord
import simcord
from simcord.preview import Preview

from bot.app import tuned_bot
from bot.cli.demo_deal import show_deal
from bot.runtime.tuning import Tuning
from bot.settings import Settings

# The page is redrawn only once the bot has settled after a tap, so nobody would see a pause. A run
# of automatic draws with their pauses could also outlast the settling, and leave the page behind.
# Time stands still too. Settling would wait for any timer that is soon due, and each that fired
# would make the simulator's clock jump, past a turn's end and ahead of the page's clock.
_NO_PAUSES = Tuning(computer_seconds=0, draw_seconds=(0, 0), longest_timer_seconds=5)
_SETTLE_SECONDS = 20.0


@asynccontextmanager
async def demo_server(database: Path, *, daily: bool = False) -> AsyncIterator[Preview]:
    client = tuned_bot(Settings("no-token", database), _NO_PAUSES)
    async with simcord.run(client, settle_timeout=_SETTLE_SECONDS) as env:
        try:
            env.backend.bot_user.name = "Bendomino"
            guild = env.create_guild("Bendomino demo")
            channel = guild.create_text_channel("bendomino")
            names = ("Player", "Guest", "Friend")
            players = [guild.add_member(env.create_user(name)) for name in names]
            rights = discord.Permissions(manage_guild=True, manage_events=True)
            managers = guild.create_role("Managers", permissions=rights)
            players.append(guild.add_member(env.create_user("Manager"), roles=[managers]))
            # The welcome comes first, so that the page ends at the hand.
            await env.settle()
            if daily:
                await show_deal(client.parts, channel, players)
            else:
                await players[0].slash(channel, "bendomino solo")
            async with env.preview(channel, viewers=players, layout="channel") as preview:
                _keep_replaced_pictures(preview)
                yield preview
        finally:
            await client.close()


def _keep_replaced_pictures(preview: Preview) -> None:
    """The page drops a picture once the bot replaces it, a second before it shows the new one.

    simcord has no setting for this, so its check is wrapped. Its version is pinned.
    """
    check: Callable[..., None] = preview._authorize_attachment_source

    def allow_replaced(*arguments: object) -> None:
        try:
            check(*arguments)
        except simcord.SetupError as error:
            if str(error) != "asset is unavailable":
                raise

    preview._authorize_attachment_source = allow_replaced  # type: ignore[assignment,method-assign]
