"""`bendomino servers`, against the loopback server."""

import asyncio

import discord
import pytest
import yarl

from bot.cli import servers
from bot.storage.database import Database
from bot.storage.matches import MatchStore
from bot.storage.servers import ServerStore
from tests.loopback import payloads
from tests.loopback.server import TOKEN, Server
from tests.seeding import finished

PERSON, CHAT = 5, -6


class Owner:
    """Their bot has played in a server that it is in, one that it has left, a DM and a chat."""

    def __init__(self, server, place, bendomino):
        self.world, self.place, self._bendomino = server.world, place, bendomino
        self.kept, self.gone = self.world.add_guild(), self.world.add_guild(shard=1)
        del self.world.guilds[self.gone]
        self.answer = lambda: pytest.fail("It asked.")

    async def run(self, *arguments):
        status, out, errors = await asyncio.to_thread(self._bendomino, "servers", *arguments)
        assert status == bool(errors)
        return out + errors

    def scopes(self):
        return {scope for (scope,) in self.place.sql("SELECT scope_id FROM results")}

    @property
    def has_lost_nothing(self):
        return self.scopes() == {self.kept, self.gone, PERSON, CHAT}


@pytest.fixture
async def owner(bendomino, place, monkeypatch):
    async with Server(shards=2) as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.port}/api/v10")
        gateway = yarl.URL(server.world.gateway.url)
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        monkeypatch.setattr(servers, "start_logging", lambda _: None)
        monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
        monkeypatch.setenv("BENDOMINO_DB", place.setting)
        owner = Owner(server, place, bendomino)
        monkeypatch.setattr("builtins.input", lambda _: owner.answer())
        database = await Database.open(place.location)
        for scope_id in (owner.kept, owner.gone, PERSON, CHAT):
            await MatchStore(database).create(finished(scope_id, [(PERSON, 100), (2, 0)]))
        await ServerStore(database).note_bot(payloads.APPLICATION_ID)
        await database.close()
        place.sql("UPDATE matches SET in_dm = true WHERE scope_id = ?", PERSON)
        yield owner


async def test_it_lists_the_servers_that_are_gone_and_deletes_one(owner):
    owner.place.sql("INSERT INTO servers (guild_id) VALUES (77)")
    # So that the server with matches is on the list's second page.
    owner.world.guilds.update({number << 22: [] for number in range(1, 201)})
    running = await Database.open(owner.place.location)
    assert (await owner.run()).splitlines()[:-1] == [
        "Servers that have the bot: 201. Stored servers that do not: 2.",
        "  77: no matches",
        f"  {owner.gone}: last played on 2023-11-14, matches: 1",
    ]
    # A file's lock keeps out only other processes.
    if not owner.place.is_sqlite:
        assert "Stop that one" in await owner.run("--delete", owner.gone)
    await running.close()

    owner.answer = lambda: "delete"
    assert "Deleted the data" in await owner.run("--delete", owner.gone)
    assert owner.scopes() == {owner.kept, PERSON, CHAT}
    assert "that do not: 1." in await owner.run()


@pytest.mark.only_on("sqlite")
async def test_it_deletes_nothing_else_and_nothing_unasked(owner):
    def no_keyboard():
        raise EOFError

    assert "still in server" in await owner.run("--delete", owner.kept)
    for other in (PERSON, CHAT, 2**70):
        assert "holds no server" in await owner.run(f"--delete={other}")
    for owner.answer in (no_keyboard, lambda: "", lambda: "no"):
        assert "Nothing was deleted" in await owner.run("--delete", owner.gone)
    assert owner.has_lost_nothing


@pytest.mark.only_on("sqlite")
async def test_it_does_not_trust_the_list(owner, monkeypatch):
    def after_the_bot_is_added_again():
        owner.world.guilds[owner.gone] = []
        return "delete"

    owner.answer = after_the_bot_is_added_again
    assert "still in server" in await owner.run("--delete", owner.gone)
    owner.world.unlisted.add(owner.kept)
    assert "still in server" in await owner.run("--delete", owner.kept)

    monkeypatch.setattr(servers, "_GATEWAY_SECONDS", 0.2)
    owner.world.gateway.is_stalling = True
    assert "Cannot reach Discord" in await owner.run("--delete", owner.kept)
    assert owner.has_lost_nothing


@pytest.mark.only_on("sqlite")
async def test_another_bots_token_is_refused(owner):
    for bot_id, reason in {7: "last used by the application 7", 0: "Start the bot once"}.items():
        owner.place.sql("UPDATE heartbeat SET bot_id = ?", bot_id)
        assert reason in await owner.run()
        assert reason in await owner.run("--delete", owner.gone)
    assert owner.has_lost_nothing


@pytest.mark.only_on("sqlite")
async def test_a_bot_that_starts_notes_which_it_is(world):
    assert world.sql("SELECT bot_id FROM heartbeat") == [(world.env.bot.application_id,)]
