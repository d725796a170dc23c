import io

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.chat.outgoing.uploads import send_forms_whole


async def test_a_form_sent_whole_reads_as_aiohttps_own_does():
    received = []

    async def read(request):
        parts = [
            (part.name, part.filename, part.headers["Content-Type"], bytes(await part.read()))
            async for part in await request.multipart()
        ]
        received.append((request.headers["X-Kept"], parts))
        return web.Response()

    async def send(session, url):
        form = aiohttp.FormData(quote_fields=False)
        form.add_field("payload_json", '{"content": "手札"}')
        for number, data in enumerate([bytes(range(256)) * 300, b"\r\n--\r\n", b""]):
            form.add_field(
                f"files[{number}]", io.BytesIO(data), filename='a "b".png', content_type="image/png"
            )
        async with session.request("POST", url, data=form, headers={"X-Kept": "1"}) as response:
            assert response.status == 200

    app = web.Application()
    app.router.add_post("/", read)
    async with TestServer(app, host="127.0.0.1") as server, aiohttp.ClientSession() as session:
        await send(session, server.make_url("/"))
        send_forms_whole(session)
        await send(session, server.make_url("/"))
    usual, whole = received
    assert whole == usual
    assert len(whole[1]) == 4
