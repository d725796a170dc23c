"""`bendomino doctor --live`: tries the bot's messages on Discord itself, with no fallback.

It opens neither the gateway nor the database, so a running bot is undisturbed.
"""

import asyncio
import platform
import secrets
from collections.abc import AsyncIterator, Awaitable, Iterable, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any

import discord

from bot import VERSION
from bot.app import tuned_bot
from bot.chat.incoming import permissions
from bot.chat.outgoing.cards import Notice, has_files
from bot.chat.outgoing.encoder import CardEncoder
from bot.chat.outgoing.render_pool import RenderPool
from bot.chat.outgoing.sender import send_arguments
from bot.chat.outgoing.troubles import NETWORK_ERRORS
from bot.cli.application import leaves_bot_out
from bot.cli.specimens import Specimen, specimens
from bot.runtime.tuning import Tuning
from bot.runtime.workers import WorkerPool
from bot.settings import Settings
from bot.storage.models import Venue

_NOT_CHECKED = """
Not checked, as Discord allows these only after a tap: answers to commands and buttons, messages
that only one person sees, forms, and edits through a tap's token, which is how a real placeholder
gets its picture. To try them, type /bendomino solo, tap My hand and make a move.
Nor does this see how anything looks, whether a phone rings, threads, roles or events."""


class _FailedError(Exception):
    """Discord answered, but not as the bot needs."""


class _Report:
    def __init__(self) -> None:
        self.failures = 0

    @contextmanager
    def check(self, name: str) -> Iterator[None]:
        try:
            yield
        except (_FailedError, discord.HTTPException, discord.InvalidData) as error:
            self._failed(name, " ".join(str(error).split()))
        except NETWORK_ERRORS as error:
            self._failed(name, f"no answer ({type(error).__name__})")
        else:
            print(f"ok      {name}", flush=True)

    def _failed(self, name: str, why: str) -> None:
        self.failures += 1
        print(f"FAILED  {name}: {why}", flush=True)


async def check_live(settings: Settings, channel_id: int) -> int:
    """Prints a line for each check, and returns how many failed."""
    python = f"Python {platform.python_version()} on {platform.system()}"
    print(f"Bendomino {VERSION}, discord.py {discord.__version__}, {python}")
    report = _Report()
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(settings.token)
        application = client.application or await client.application_info()
        print("ok      the token")
        with report.check("taps come by the gateway"):
            if application.interactions_endpoint_url:
                raise _FailedError("clear the Interactions Endpoint URL in the developer portal")
        with report.check("Add App adds the bot"):
            if leaves_bot_out(application):
                raise _FailedError("start the bot once, which sets that link")
        with report.check("the registered commands"):
            await _check_commands(client, settings, application.id)
        channel = dm = None
        with report.check("find the channel"):
            channel = await _text_channel(client, channel_id)
        if channel:
            with report.check("the bot's permissions there"):
                await _check_permissions(client, channel, application.id)
        owner_id = (application.team and application.team.owner_id) or application.owner.id
        with report.check("open a DM with the application's owner"):
            dm = await client.create_dm(discord.Object(owner_id))
        venue = Venue(channel.guild.id if channel else 0, channel_id)
        async with _messages(report) as messages:
            for specimen in specimens(venue, owner_id):
                await _to_its_end(messages.show(specimen, dm if specimen.is_dm else channel))
    print(_NOT_CHECKED)
    return report.failures


async def _text_channel(
    client: discord.Client, channel_id: int
) -> discord.TextChannel | discord.VoiceChannel | discord.Thread:
    channel = await client.fetch_channel(channel_id)
    if not isinstance(channel, discord.TextChannel | discord.VoiceChannel | discord.Thread):
        raise _FailedError("name a server's text channel or thread")
    return channel


async def _check_commands(client: discord.Client, settings: Settings, application_id: int) -> None:
    tree = tuned_bot(settings, Tuning()).tree
    ours = set(_names(each.to_dict(tree) for each in tree.get_commands()))
    missing = sorted(ours - set(_names(await client.http.get_global_commands(application_id))))
    if missing:
        raise _FailedError(
            f"Discord lacks {len(missing)} commands and options, such as {missing[0]}. Start this "
            "version of the bot, whose log says if they are refused"
        )


def _names(commands: Iterable[Mapping[str, Any]], parent: str = "") -> Iterator[str]:
    for each in commands:
        yield (name := f"{parent} {each['name']}".strip())
        yield from _names(each.get("options", ()), name)


async def _check_permissions(
    client: discord.Client, channel: discord.abc.GuildChannel | discord.Thread, bot_id: int
) -> None:
    # Only a channel that is fetched through its server knows the server's roles.
    guild = await client.fetch_guild(channel.guild.id)
    parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
    place = await guild.fetch_channel(parent_id or channel.id)
    granted = place.permissions_for(await guild.fetch_member(bot_id))
    needed = permissions.IN_THREAD if parent_id else permissions.IN_CHANNEL
    if missing := [name for name in needed if not getattr(granted, name)]:
        raise _FailedError(f"it lacks {', '.join(missing).replace('_', ' ').title()}")


class _Messages:
    def __init__(self, report: _Report, encoder: CardEncoder) -> None:
        self._report, self._encoder = report, encoder
        self._tried: set[str] = set()
        self._posted: dict[str, discord.Message] = {}

    async def show(self, specimen: Specimen, place: discord.abc.Messageable | None) -> None:
        name = f"{'DM' if specimen.is_dm else 'channel'}: {specimen.check}"
        message, is_edit = self._posted.get(specimen.message), specimen.message in self._tried
        self._tried.add(specimen.message)
        if place is None or (is_edit and message is None):
            print(f"skipped {name}")
            return
        nonce, is_first = secrets.token_hex(12), not self._posted
        with self._report.check(name):
            arguments = await self._arguments(specimen, is_edit)
            if message:
                shown = await message.edit(**arguments)
            else:
                shown = self._posted[specimen.message] = await place.send(**arguments, nonce=nonce)
            sent = arguments["view"].to_components() if arguments.get("view") else []
            if [part.type.value for part in shown.components] != [part["type"] for part in sent]:
                raise _FailedError("Discord took it, but shows something else")
        if is_first and self._posted:
            with self._report.check("a repeated post makes no second message"):
                again = await place.send(**await self._arguments(specimen, False), nonce=nonce)
                if again.id != self._posted[specimen.message].id:
                    self._posted["repeat"] = again
                    raise _FailedError("it made one")

    async def delete_all(self) -> None:
        for name, message in self._posted.items():
            with self._report.check(f'delete the message "{name}"'):
                await message.delete()

    async def _arguments(self, specimen: Specimen, is_edit: bool) -> dict[str, Any]:
        content = specimen.content
        encoded = await self._encoder.encode(() if isinstance(content, Notice) else content)
        if not isinstance(content, Notice) and has_files(content) and not encoded.files:
            raise _FailedError("this machine could not draw the picture")
        return send_arguments(content, encoded, is_edit=is_edit)


@asynccontextmanager
async def _messages(report: _Report) -> AsyncIterator[_Messages]:
    """Deletes what was posted, after Ctrl-C too."""
    async with AsyncExitStack() as resources:
        workers = WorkerPool()
        resources.push_async_callback(workers.close)
        pictures = RenderPool(workers, Tuning())
        resources.callback(pictures.close)
        messages = _Messages(report, CardEncoder(pictures))
        try:
            yield messages
        finally:
            await _to_its_end(messages.delete_all())


async def _to_its_end(work: Awaitable[None]) -> None:
    """Ctrl-C waits for it, or a post that was on its way would be left behind."""
    running = asyncio.ensure_future(work)
    try:
        await asyncio.shield(running)
    finally:
        await asyncio.wait([running])
