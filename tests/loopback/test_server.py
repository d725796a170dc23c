"""The server must be as strict as Discord, or passing against it proves little."""

import asyncio

import aiohttp
import pytest

from tests.loopback import limits
from tests.loopback import server as server_module
from tests.loopback.faults import Fault
from tests.loopback.model import ACKNOWLEDGE_SECONDS, EPHEMERAL, TOKEN_SECONDS
from tests.loopback.server import TOKEN, Server

HELLO = {"content": "hello"}


class Client:
    def __init__(self, server, session):
        self.server, self.world, self._session = server, server.world, session
        self.user = self.world.add_user()
        self.channel = self.world.add_channel(self.world.add_guild())

    async def request(self, method, path, body=None):
        url = f"http://127.0.0.1:{self.server.port}/api/v10{path}"
        async with self._session.request(method, url, json=body) as response:
            is_json = response.content_type == "application/json"
            return response, await response.json() if is_json else None

    async def post(self, body=HELLO):
        return await self.request("POST", f"/channels/{self.channel.id}/messages", body)

    def tap(self):
        return self.world.tap(self.user, self.world.post(self.channel, HELLO, {}), "button")

    async def acknowledge(self, tap):
        path = f"/interactions/{tap.id}/{tap.token}/callback"
        return await self.request("POST", path, {"type": 6})

    async def follow_up(self, tap, body=HELLO):
        return await self.request("POST", f"/webhooks/1/{tap.token}", body)


@pytest.fixture
async def client(monkeypatch):
    # Windows so long that no busy machine can outwait them.
    monkeypatch.setattr(limits, "GLOBAL", limits.GLOBAL._replace(seconds=600))
    monkeypatch.setattr(server_module, "PER_CHANNEL", limits.PER_CHANNEL._replace(seconds=600))
    headers = {"Authorization": f"Bot {TOKEN}"}
    async with Server() as server, aiohttp.ClientSession(headers=headers) as session:
        yield Client(server, session)


async def test_a_late_acknowledgement_is_refused(client):
    tap = client.tap()
    tap.at -= ACKNOWLEDGE_SECONDS
    response, body = await client.acknowledge(tap)
    assert (response.status, body["code"]) == (404, 10062)


async def test_a_token_sends_private_followups_until_it_expires(client):
    tap = client.tap()
    await client.acknowledge(tap)
    await client.follow_up(tap, HELLO | {"flags": EPHEMERAL})
    tap.at -= TOKEN_SECONDS
    response, body = await client.follow_up(tap)
    assert (response.status, body["code"]) == (401, 50027)
    assert [version.reader for version in client.world.versions] == [None, client.user]


async def test_a_channel_takes_five_messages_and_counts_them_down(client):
    responses = [(await client.post())[0] for _ in range(6)]
    assert [response.status for response in responses] == [200] * 5 + [429]
    assert [each.headers["X-RateLimit-Remaining"] for each in responses] == list("432100")
    assert len(client.channel.messages) == 5


async def test_the_global_limit_spares_interactions(client):
    replies = [await client.request("GET", "/users/@me") for _ in range(51)]
    assert [response.status for response, _ in replies] == [200] * 50 + [429]
    assert replies[-1][1]["global"] is True
    tap = client.tap()
    assert (await client.acknowledge(tap))[0].status == 200
    assert (await client.follow_up(tap))[0].status == 200


async def test_a_message_sent_again_after_a_lost_reply_is_posted_once_if_it_has_a_nonce(client):
    body = HELLO | {"nonce": "once", "enforce_nonce": True}
    client.server.faults.plan(client.channel, Fault.DROPPED_AFTER_EFFECT)
    with pytest.raises(aiohttp.ClientConnectionError):
        await client.post(body)
    (first,) = client.channel.messages
    _, second = await client.post(body)
    assert list(client.channel.messages) == [first] == [int(second["id"])]


async def test_an_outage_fails_everything_and_a_global_limit_spares_interactions(client):
    faults, tap = client.server.faults, client.tap()
    faults.global_limit.last(600)
    response, body = await client.post()
    assert (response.status, body["global"], body["retry_after"] > 500) == (429, True, True)
    assert (await client.acknowledge(tap))[0].status == 200
    faults.outage.last(600)
    assert (await client.follow_up(tap))[0].status == 503
    assert len(client.channel.messages) == 1


async def test_delayed_requests_overtake_each_other(client):
    client.server.faults.delay = (0.1, 0.4)
    await asyncio.gather(*(client.post({"content": number}) for number in "12345"))
    order = [version.content for version in client.world.versions]
    assert order != sorted(order) == list("12345")


async def test_a_picture_must_come_with_its_file(client):
    gallery = {"type": 12, "items": [{"media": {"url": "attachment://table.png"}}]}
    response, body = await client.post({"components": [gallery]})
    assert (response.status, body["code"]) == (400, 50035)
