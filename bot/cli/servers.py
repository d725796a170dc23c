"""`bendomino servers`: lists the servers that have removed the bot, and deletes one's data."""

import argparse
import asyncio
from contextlib import suppress
from datetime import UTC, datetime

import discord

from bot.cli.discord_errors import discord_errors
from bot.cli.errors import CommandError
from bot.cli.hosting import existing_database, setup_errors
from bot.cli.logs import start_logging
from bot.settings import load_settings
from bot.storage import migrations
from bot.storage.backends.location import Location
from bot.storage.database import Database
from bot.storage.forgetting import forget_server
from bot.storage.servers import ServerStore, StoredServer

_INTENTS = discord.Intents(guilds=True)
_GATEWAY_SECONDS = 60.0
_START_FIRST = "Start the bot once with this version first, so that it notes which bot it is."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--delete", type=int, metavar="ID", help="delete all data of this server, after asking"
    )
    parser.epilog = "Listing works beside a running bot. Stop the bot before deleting."


def run(arguments: argparse.Namespace) -> int:
    with setup_errors(), discord_errors():
        token, location = load_settings().token, existing_database()
        start_logging(token)
        kept, gone = asyncio.run(_survey(location, token))
        if arguments.delete is None:
            _print_list(len(kept), gone)
        elif arguments.delete in gone:
            _delete(location, token, gone[arguments.delete])
        elif arguments.delete in kept:
            raise _still_in(arguments.delete)
        else:
            raise CommandError(f"The database holds no server {arguments.delete}.")
    return 0


async def _survey(location: Location, token: str) -> tuple[set[int], dict[int, StoredServer]]:
    """The servers that the bot is in, and the stored ones that it is not."""
    database = Database(location)
    if await database.backend.checked_version() < migrations.newest():
        raise CommandError(_START_FIRST)
    # Before asking Discord, so that a server that adds the bot meanwhile is not taken for gone.
    try:
        stored, bot_id = await ServerStore(database).stored(), await ServerStore(database).bot_id()
    finally:
        await database.close()
    if not bot_id:
        raise CommandError(_START_FIRST)
    async with discord.Client(intents=_INTENTS) as client:
        await client.login(token)
        if client.application_id != bot_id:
            raise CommandError(
                f"DISCORD_TOKEN is that of {client.user}, but this database was last used by the "
                f"application {bot_id}. Only its token can tell which servers are gone."
            )
        kept = {guild.id async for guild in client.fetch_guilds(limit=None, with_counts=False)}
    return kept, {each.id: each for each in stored if each.id not in kept}


def _print_list(kept: int, gone: dict[int, StoredServer]) -> None:
    print(f"Servers that have the bot: {kept:,}. Stored servers that do not: {len(gone):,}.")
    for server in gone.values():
        print(f"  {_described(server)}")
    if gone:
        print("To delete one's data, stop the bot and run: bendomino servers --delete ID")


def _delete(location: Location, token: str, server: StoredServer) -> None:
    # So that nobody is asked, only to be told afterwards to stop the bot.
    asyncio.run(_require_unused(location))
    print(f"Server {_described(server)}")
    print("This deletes its matches, ratings, tournaments and settings, and cannot be undone.")
    answer = ""
    with suppress(EOFError):
        answer = input("Type delete to go on: ")
    if answer.strip().lower() != "delete":
        raise CommandError("Nothing was deleted.")
    asyncio.run(_delete_if_gone(location, token, server.id))
    print(f"Deleted the data of server {server.id}. Earlier backups still hold it.")


async def _require_unused(location: Location) -> None:
    await (await Database.open(location)).close()


async def _delete_if_gone(location: Location, token: str, guild_id: int) -> None:
    database = await Database.open(location)
    try:
        if await _gateway_lists(token, guild_id):
            raise _still_in(guild_id)
        await forget_server(database, guild_id)
    finally:
        await database.close()


async def _gateway_lists(token: str, guild_id: int) -> bool:
    """A shard's first message names all its servers at once, those in an outage included."""
    async with discord.Client(intents=_INTENTS) as client:
        await client.login(token)
        total, *_ = await client.http.get_bot_gateway()
    shard, answers = (guild_id >> 22) % total, []
    async with discord.Client(intents=_INTENTS, shard_id=shard, shard_count=total) as client:

        @client.event
        async def on_connect() -> None:
            answers.append(client.get_guild(guild_id) is not None)
            await client.close()

        await asyncio.wait_for(client.start(token, reconnect=False), _GATEWAY_SECONDS)
    if not answers:
        raise CommandError("Discord hung up before it answered, so nothing was deleted.")
    return answers[0]


def _still_in(guild_id: int) -> CommandError:
    return CommandError(f"The bot is still in server {guild_id}, so nothing was deleted.")


def _described(server: StoredServer) -> str:
    if not server.matches:
        return f"{server.id}: no matches"
    day = datetime.fromtimestamp(server.last_played, UTC).date()
    return f"{server.id}: last played on {day}, matches: {server.matches:,}"
