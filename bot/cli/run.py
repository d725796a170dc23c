"""`bendomino run`: the bot itself."""

import argparse
import asyncio
import gc
import logging
import signal
from contextlib import suppress
from pathlib import Path

import discord

from bot.app import create_bot
from bot.cli.hosting import discord_errors, setup_errors
from bot.cli.lasting_disk import require_lasting_disk
from bot.cli.logs import start_logging
from bot.settings import Settings, load_settings
from bot.storage.backends.private_files import make_private

# At Python's 700, what a move makes is looked over several times before its edits have gone.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
_CLOSE_SECONDS = 8.0
_CANCEL_AGAIN_SECONDS = 1.0
_LOGIN_RETRY_SECONDS = 5.0

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Reads DISCORD_TOKEN, BENDOMINO_DB, BENDOMINO_HTTP, BENDOMINO_REQUESTS_PER_SECOND and "
        "BENDOMINO_SHARDS from the environment or .env."
    )


def run(_arguments: argparse.Namespace) -> int:
    with setup_errors(), discord_errors():
        settings = load_settings()
        start_logging(settings.token)
        require_lasting_disk(settings.database)
        for remark in settings.passed_over:
            _log.warning(remark)
        make_private(Path(".env"))
        # What is imported stays, so no collection needs to hold up taps to go through it.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        asyncio.run(_serve(settings))
    return 0


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or Ctrl-C. Windows has no such handlers: there Ctrl-C cancels the caller."""
    stop = asyncio.Event()
    with suppress(NotImplementedError):
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def _serve(settings: Settings) -> None:
    stopping = asyncio.create_task(stop_signal().wait())
    while not stopping.done():
        try:
            await _run_client(settings, stopping)
            break
        except (discord.DiscordServerError, discord.GatewayNotFound) as error:
            _log.warning("Discord is failing, so the start is put off: %s", error)
            await asyncio.wait([stopping], timeout=_LOGIN_RETRY_SECONDS)
    _log.info("Stopped")


async def _run_client(settings: Settings, stopping: asyncio.Task[bool]) -> None:
    client = create_bot(settings)
    running = asyncio.create_task(client.start(settings.token))
    try:
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
    finally:
        # A shard that is reconnecting swallows a cancellation.
        while running.cancel():
            await asyncio.wait([running], timeout=_CANCEL_AGAIN_SECONDS)
        # The database closes first; a gateway that does not answer must not hold up the exit.
        with suppress(TimeoutError):
            await asyncio.wait_for(client.close(), _CLOSE_SECONDS)
