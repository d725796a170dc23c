"""What the person who hosts the bot is told about their token."""

import pytest

from tests.loopback import payloads
from tests.loopback.server import TOKEN

WRONG_TOKEN = "a.token.that-was-reset"


@pytest.mark.parametrize("subcommand", ["run", "doctor"])
async def test_a_rejected_token_is_tried_once_and_explained_briefly(server, bot, subcommand):
    status, output = await bot.run(subcommand, DISCORD_TOKEN=WRONG_TOKEN)

    assert status == 1
    assert "bendomino: Discord rejected DISCORD_TOKEN." in output
    assert len(output.splitlines()) <= 5
    assert "Traceback" not in output
    assert WRONG_TOKEN not in output
    assert [request.status for request in server.served] == [401]
    assert not server.world.gateway.heard


async def test_doctor_prints_both_install_links_without_opening_the_gateway(world, bot):
    status, output = await bot.run("doctor")

    assert status == 0
    for_server, for_user = (word for word in output.split() if word.startswith("https://"))
    assert all(f"client_id={payloads.APPLICATION_ID}" in link for link in (for_server, for_user))
    assert f"permissions={payloads.INVITED_PERMISSIONS}" in for_server
    assert "integration_type=1" in for_user
    assert TOKEN not in output
    assert not world.gateway.heard
