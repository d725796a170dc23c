from types import SimpleNamespace

import discord
import pytest

from bot.app import create_bot
from bot.settings import Settings
from bot.storage.backends.location import parse_location


async def test_messages_on_their_way_keep_the_token_when_discord_fails_the_login(
    tmp_path, monkeypatch
):
    async def failing(*_, **__):
        raise discord.DiscordServerError(SimpleNamespace(status=503, reason="Down"), "")

    monkeypatch.setattr(discord.http.HTTPClient, "request", failing)
    async with create_bot(Settings("token", parse_location(str(tmp_path / "a.db")))) as client:
        with pytest.raises(discord.DiscordServerError):
            await client.login("token")

        assert client.http.token == "token"
