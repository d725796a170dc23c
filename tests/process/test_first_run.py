"""From no token to a running bot, at a terminal."""

import asyncio
import os
import pty
import signal
from contextlib import suppress

import pytest

from tests.loopback import payloads
from tests.loopback.process import until
from tests.loopback.server import TOKEN

PROMPT = "it will not show): "
COMMANDS_ALONE = {"oauth2_install_params": {"scopes": ["applications.commands"], "permissions": 0}}
WITH_BOT = {"scopes": ["applications.commands", "bot"], "permissions": payloads.INVITED_PERMISSIONS}
NEW = {"integration_types_config": {"0": COMMANDS_ALONE, "1": COMMANDS_ALONE}}


class Terminal:
    def __init__(self, keyboard, process):
        self.keyboard, self.process, self._shown, self._answered = keyboard, process, b"", 0
        os.set_blocking(keyboard, False)

    @property
    def shown(self):
        with suppress(OSError):
            self._shown += os.read(self.keyboard, 2**16)
        return self._shown.decode(errors="replace")

    async def type(self, keys):
        await until(lambda: self.shown.count(PROMPT) > self._answered)
        self._answered += 1
        os.write(self.keyboard, keys if isinstance(keys, bytes) else keys.encode())

    async def end(self):
        await until(lambda: self.process.returncode is not None)
        return self.process.returncode


@pytest.fixture
async def terminal(bot):
    (bot.folder / ".env").write_text("# Café\nDISCORD_TOKEN=\nBENDOMINO_DB=club.db", "utf-16")
    keyboard, screen = pty.openpty()
    process = await asyncio.create_subprocess_exec(
        *bot.command_line(),
        cwd=bot.folder,
        env=bot._settings() | {"DISCORD_TOKEN": ""},
        stdin=screen,
        stdout=screen,
        stderr=screen,
        start_new_session=True,
    )
    bot._remember(process)
    yield Terminal(keyboard, process)
    os.close(screen)
    os.close(keyboard)


async def test_a_token_is_asked_for_checked_and_kept_and_one_link_is_shown(world, bot, terminal):
    world.application |= NEW
    for slip in ("", "123456789012345678", "two words", "a.token.that-was-reset"):
        await terminal.type(f"{slip}\n")
    await terminal.type(f' "Bot {TOKEN}" \n')
    await until(lambda: world.gateway.heard["identify"])

    shown, saved = terminal.shown, bot.folder / ".env"
    for cause in ("is empty", "application id", "has a space", "Discord rejected"):
        assert cause in shown
    assert not any(each in shown for each in (TOKEN, "that-was-reset", "voice", "Traceback"))
    assert shown.count("oauth2/authorize") == 1
    assert saved.read_text() == f"# Café\nBENDOMINO_DB=club.db\nDISCORD_TOKEN={TOKEN}\n"
    assert saved.stat().st_mode & 0o777 == 0o600
    assert (bot.folder / "club.db").exists()
    installs = world.application["integration_types_config"]
    assert installs == {"0": {"oauth2_install_params": WITH_BOT}, "1": COMMANDS_ALONE}
    assert "/bendomino home" in world.application["description"]
    assert world.application["icon"] == world.avatar
    assert world.avatar.startswith("data:image/png")
    terminal.process.send_signal(signal.SIGINT)
    assert await terminal.end() == 0


async def test_giving_up_changes_nothing(bot, terminal):
    before = (bot.folder / ".env").read_bytes()
    await terminal.type("\x04")
    assert await terminal.end() == 1
    assert "No token was given" in terminal.shown
    assert [(each.name, each.read_bytes()) for each in bot.folder.iterdir()] == [(".env", before)]


async def test_on_a_host_only_what_is_lacking_is_set_and_a_refusal_stops_nothing(world, bot):
    only_servers = {"integration_types_config": {"0": COMMANDS_ALONE}, "description": "Ours"}
    world.application |= only_servers
    world.allows_user_install, world.refused_fields = False, {"icon"}
    await bot.start()

    assert world.application["integration_types_config"] == {
        "0": {"oauth2_install_params": WITH_BOT}
    }
    assert (world.application["description"], world.application.get("icon")) == ("Ours", None)
    assert "Could not set the icon" in bot.log
    assert world.avatar


@pytest.mark.parametrize(
    "chosen", [{"bot_public": False}, {"custom_install_url": "https://x.test"}]
)
async def test_an_owners_own_choice_of_link_is_left_alone(world, bot, chosen):
    world.application |= NEW | chosen
    await bot.start()
    assert world.application == NEW | chosen
