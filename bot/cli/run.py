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
from bot.chat.incoming.permissions import invite_link
from bot.cli.application import fill_in, leaves_bot_out
from bot.cli.discord_errors import discord_errors
from bot.cli.first_run import is_at_terminal, with_token_asked_for
from bot.cli.hosting import setup_errors
from bot.cli.lasting_disk import require_lasting_disk
from bot.cli.logs import start_logging
from bot.settings import NoTokenError, Settings, load_settings
from bot.storage.backends.private_files import make_private

# At Python's 700, what a move makes is looked over several times before its edits have gone.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
_CLOSE_SECONDS = 8.0
_CANCEL_AGAIN_SECONDS = 1.0
_LOGIN_RETRY_SECONDS = 5.0
_LAST_STEP = """
Open this link to add the bot to your server, and then type /bendomino home there:

  {link}

The bot runs until you press Ctrl-C or close this window. The same command starts it again."""

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Reads DISCORD_TOKEN, BENDOMINO_DB and the other settings of docs/hosting.md from the "
        "environment or .env. At a terminal, it asks for a token if it has none."
    )


def run(_arguments: argparse.Namespace) -> int:
    with setup_errors(), discord_errors():
        try:
            settings = load_settings()
        except NoTokenError:
            if not is_at_terminal():
                raise
            settings = load_settings(need_token=False)
        is_first_run = not settings.token
        require_lasting_disk(settings.database)
        if is_first_run:
            settings = with_token_asked_for(settings)
        # At a first run the log would bury the link.
        start_logging(settings.token, logging.WARNING if is_first_run else logging.INFO)
        for remark in settings.passed_over:
            _log.warning(remark)
        make_private(Path(".env"))
        # What is imported stays, so no collection needs to hold up taps to go through it.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        asyncio.run(_serve(settings, is_first_run))
    return 0


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or Ctrl-C. Windows has no such handlers: there Ctrl-C cancels the caller."""
    stop = asyncio.Event()
    with suppress(NotImplementedError):
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def _serve(settings: Settings, is_first_run: bool) -> None:
    stopping = asyncio.create_task(stop_signal().wait())
    while not stopping.done():
        try:
            await _run_client(settings, is_first_run, stopping)
            break
        except (discord.DiscordServerError, discord.GatewayNotFound) as error:
            _log.warning("Discord is failing, so the start is put off: %s", error)
            await asyncio.wait([stopping], timeout=_LOGIN_RETRY_SECONDS)
    _log.info("Stopped")


async def _run_client(settings: Settings, is_first_run: bool, stopping: asyncio.Task[bool]) -> None:
    client = create_bot(settings)
    running = asyncio.create_task(_start(client, settings.token, is_first_run))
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


async def _start(client: discord.Client, token: str, is_first_run: bool) -> None:
    await client.login(token)
    application, bot = client.application, client.user
    # On a host the token is never asked for, but an untouched link shows a new application.
    if application and bot and (is_first_run or leaves_bot_out(application)):
        await fill_in(application, bot)
    if is_first_run:
        print(_LAST_STEP.format(link=invite_link(client.application_id or 0)), flush=True)
    await client.connect()
