"""`bendomino doctor`: checks a set-up without changing it."""

import argparse
import asyncio
from pathlib import Path

import discord

from bot.cli.errors import CommandError
from bot.cli.hosting import data_loss_warning, discord_errors, setup_errors
from bot.cli.logs import start_logging
from bot.settings import load_settings
from bot.storage import migrations, sqlite
from bot.ui.permissions import invite_link


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--offline", action="store_true", help="do not ask Discord about the token")


def run(arguments: argparse.Namespace) -> int:
    with setup_errors():
        settings = load_settings()
        print("Settings: ok")
        print(f"Database: {settings.database.absolute()}")
        print(f"          {_database_health(settings.database)}")
    if warning := data_loss_warning(settings.database):
        print(f"Warning:  {warning}")
    if arguments.offline:
        print("Token:    set, but not checked with Discord (--offline)")
        return 0
    start_logging(settings.token)
    with discord_errors():
        asyncio.run(_check_token(settings.token))
    return 0


def _database_health(path: Path) -> str:
    sqlite.check_writable(path)
    version, newest = sqlite.checked_version(path, migrations.newest()), migrations.newest()
    if version == 0:
        return "ok: it will be created at the first start"
    return "ok" if version == newest else "ok: it will be upgraded at the next start"


async def _check_token(token: str) -> None:
    # Logging in makes two ordinary requests and opens no gateway, so a running bot is undisturbed.
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token)
        print(f"Token:    ok, the bot is {client.user}")
        print(f"Invite:   {invite_link(client.application_id or 0)}")
        if client.application and client.application.interactions_endpoint_url:
            raise CommandError(
                "The application has an Interactions Endpoint URL, so taps would never reach "
                "this bot. Clear it under General Information in the developer portal."
            )
