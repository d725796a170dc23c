"""`bendomino doctor`: checks a set-up without changing it."""

import argparse
import asyncio
import logging
import re
from pathlib import Path

import discord

from bot.chat.incoming.permissions import (
    USER_INSTALL_IS_OFF,
    allows_user_install,
    invite_link,
    user_install_link,
)
from bot.cli.discord_errors import discord_errors
from bot.cli.errors import CommandError
from bot.cli.hosting import in_full, run_until_stopped, setup_errors
from bot.cli.lasting_disk import require_lasting_disk
from bot.cli.logs import start_logging
from bot.settings import load_settings
from bot.storage import migrations
from bot.storage.backends import backups
from bot.storage.backends.location import Location
from bot.storage.database import Database

_TERMS = (
    "Discord's terms ask for a privacy policy and a support address: see BENDOMINO_PRIVACY_URL and "
    "BENDOMINO_SUPPORT in docs/hosting.md."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--offline", action="store_true", help="do not ask Discord about the token")
    how.add_argument(
        "--live",
        metavar="CHANNEL",
        type=_channel_id,
        help="instead, post, edit and delete each kind of message in this channel, given by its "
        "link or id, and in your DM",
    )
    how.add_argument(
        "--capacity",
        action="store_true",
        help="instead, work this machine for a few seconds and say how many tables it carries",
    )


def _channel_id(text: str) -> int:
    link = r"https://(?:\w+\.)?discord(?:app)?\.com/channels/\d+/"
    if found := re.fullmatch(rf"(?:{link}|<#)?(\d{{15,20}})(?:/\d*|>)?", text.strip(), re.ASCII):
        return int(found[1])
    raise argparse.ArgumentTypeError(
        "that is not a channel's link or id. In Discord, right-click or hold a server's channel, "
        "and choose Copy Link"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.live:
        return _run_live(arguments.live)
    if arguments.capacity:
        return _run_capacity()
    with setup_errors():
        settings = load_settings()
        print("Settings: ok")
        for remark in settings.passed_over:
            print(f"          {remark}")
        print(f"Database: {in_full(settings.database)}")
        require_lasting_disk(settings.database)
        print(f"          {_database_health(settings.database)}")
    if isinstance(settings.database, Path):
        newest = backups.newest_first(settings.database)
        print(
            f"Backup:   {newest[0] if newest else 'none yet; the running bot makes one each day'}"
        )
    if arguments.offline:
        print("Token:    set, but not checked with Discord (--offline)")
        return 0
    start_logging(settings.token)
    with discord_errors():
        asyncio.run(_check_token(settings.token))
    if not (settings.privacy_url and settings.support):
        print(f"Terms:    {_TERMS}")
    return 0


def _run_live(channel_id: int) -> int:
    # Imported here, as it loads the whole bot.
    from bot.cli.live import check_live

    with setup_errors(), discord_errors():
        settings = load_settings()
        start_logging(settings.token, logging.ERROR)
        if failures := run_until_stopped(check_live(settings, channel_id)):
            raise CommandError(f"Checks that failed: {failures}.")
    return 0


def _run_capacity() -> int:
    # Imported here, as it loads the renderer.
    from bot.cli.capacity import live_tables

    print(f"Capacity: about {live_tables():,} live tables at once, each with a move every 10 s.")
    print("          Slow matches hardly count. Whatever else runs here now lowers the figure.")
    return 0


def _database_health(location: Location) -> str:
    version = asyncio.run(Database(location).backend.checked_version())
    if version == 0:
        return "ok: it will be created at the first start"
    return "ok" if version == migrations.newest() else "ok: it will be upgraded at the next start"


async def _check_token(token: str) -> None:
    # Logging in makes two ordinary requests and opens no gateway, so a running bot is undisturbed.
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token)
        print(f"Token:    ok, the bot is {client.user}")
        print(f"Invite:   {invite_link(client.application_id or 0)}")
        link = user_install_link(client.application_id or 0)
        print(f"Any chat: {link if allows_user_install(client) else USER_INSTALL_IS_OFF}")
        if client.application and client.application.interactions_endpoint_url:
            raise CommandError(
                "The application has an Interactions Endpoint URL, so taps would never reach "
                "this bot. Clear it under General Information in the developer portal."
            )
