"""`doctor --live`, against a server that takes everything and one that does not."""

import signal
from types import SimpleNamespace

import pytest

from tests.loopback import payloads
from tests.loopback.model import RefusedError
from tests.loopback.process import until
from tests.loopback.server import TOKEN


@pytest.fixture
def owner(world):
    owner = world.add_user()
    world.application["owner"] = payloads.user(owner)
    return owner


@pytest.fixture
def channel(server, world, owner, monkeypatch):
    # Or the run would wait out the limit of each channel.
    monkeypatch.setattr(server, "_spend", lambda *_: {})
    return world.add_channel(world.add_guild())


def lines(output, verdict):
    return [line for line in output.splitlines() if line.startswith(verdict)]


async def test_beside_a_running_bot_all_passes_and_nothing_is_left(world, bot, owner, channel):
    await bot.start()
    bot.setup = bot.setup._replace(draws=True)
    link = f"https://discord.com/channels/{channel.guild_id}/{channel.id}"
    status, output = await bot.run("doctor", "--live", link, BENDOMINO_DB="unused.db")

    assert (status, lines(output, "FAILED"), lines(output, "skipped")) == (0, [], [])
    assert "Not checked" in output
    assert not any(str(each) in output for each in (TOKEN, owner.id, channel.id, bot.folder))
    assert channel.messages == owner.dm.messages == {}
    assert not (bot.folder / "unused.db").exists()
    for place in (channel, owner.dm):
        files = [f for v in world.versions if v.channel_id == place.id for f in v.files.values()]
        assert sum(file.size > 5000 for file in files) >= 4
    assert world.gateway.heard["identify"] == 1
    assert bot.sql("SELECT * FROM matches") == []
    assert "ERROR" not in bot.log


async def test_each_refusal_is_named_and_the_rest_goes_on(world, bot, owner, channel, monkeypatch):
    def edit(message, body, files, edit=world.edit):
        if files and not message.shown.files:
            raise RefusedError(SimpleNamespace(name="No such attachment", value=(400, 50035)))
        return edit(message, body, files)

    monkeypatch.setattr(world, "edit", edit)
    monkeypatch.setattr("tests.loopback.world._NONCE_SECONDS", 0)
    owner.accepts_dms, world.granted = False, world.granted & ~(1 << 15)
    status, output = await bot.run("doctor", "--live", channel.id)

    failed = "\n".join(lines(output, "FAILED"))
    assert status == 1
    assert "registered commands: Discord lacks" in failed
    assert "it lacks Attach Files" in failed
    assert "table with a picture: 400 Bad Request (error code: 50035): No such attachment" in failed
    assert "DM: post a plain notice: 403 Forbidden (error code: 50007)" in failed
    assert "no second message: it made one" in failed
    assert "skipped DM: edit the notice into a hand" in output
    assert "ok      channel: post a table with a picture" in output
    assert not channel.messages


async def test_without_the_channel_the_dm_is_still_tried(world, bot, owner, channel):
    status, output = await bot.run("doctor", "--live", channel.id + 1)
    assert status == 1
    assert "find the channel: 404 Not Found (error code: 10003)" in output
    assert "ok      DM: edit the notice into a hand" in output
    assert not owner.dm.messages


async def test_stopping_it_halfway_leaves_nothing(server, world, bot, owner, channel):
    def stop_at_first_dm_edit(method, path, _):
        if method == "PATCH" and str(owner.dm.id) in path:
            bot.signal(signal.SIGTERM)

    server.on_request = stop_at_first_dm_edit
    await bot.spawn(bot.command_line("doctor", "--live", channel.id))
    await until(lambda: not bot.is_running)
    assert bot.process.returncode == 130
    assert world.messages
    assert channel.messages == owner.dm.messages == {}
