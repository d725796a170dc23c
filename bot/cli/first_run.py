"""Asks for the token at a terminal, checks it with Discord, and keeps it in .env."""

import asyncio
import getpass
import logging
import sys
from dataclasses import replace
from pathlib import Path

import discord

from bot.cli.errors import CommandError
from bot.runtime.env_file import with_setting
from bot.settings import TOKEN, Settings, SettingsError, parse_token
from bot.storage.backends.private_files import new_file

_ENV_FILE = Path(".env")
_WELCOME = """\
Bendomino needs a bot of your own at Discord, which is free:

  1. Open https://discord.com/developers/applications and choose New Application.
  2. Choose Bot, then Reset Token, and copy the token.
"""


def is_at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def with_token_asked_for(settings: Settings) -> Settings:
    # It would advise installing libraries for voice.
    logging.getLogger("discord").setLevel(logging.ERROR)
    print(_WELCOME)
    while not (token := _ask()):
        print("Copy it again from the Bot page, or press Ctrl-C to stop.\n")
    try:
        content = with_setting(_ENV_FILE, TOKEN, token)
        with new_file(_ENV_FILE) as file:
            file.write_text(content, encoding="utf-8")
        print(f"The token is saved in {_ENV_FILE.absolute()}, which only you can read.")
    except OSError as error:
        print(f"Cannot write {_ENV_FILE.absolute()}: {error.strerror}. The next start asks again.")
    return replace(settings, token=token)


def _ask() -> str | None:
    try:
        token = parse_token(getpass.getpass("Paste the token and press Enter (it will not show): "))
        print(f"Discord knows it: the bot is {asyncio.run(_bot_name(token))}.")
    except EOFError:
        raise CommandError("No token was given, and nothing was saved.") from None
    except UnicodeDecodeError:
        print("\nThat has a character that no token has.")
    except SettingsError as error:
        print(error)
    except discord.LoginFailure:
        print("Discord rejected that. The Public Key and the Client Secret are not the token.")
    else:
        return token
    return None


async def _bot_name(token: str) -> str:
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token)
        return str(client.user)
