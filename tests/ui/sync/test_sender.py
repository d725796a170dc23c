import asyncio
import time
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from bot.ui.sync.sender import MessageSender, Posted

DISCORDS_LIMIT = 50


@pytest.mark.parametrize("deed", ["post", "edit"])
async def test_requests_held_up_by_drawing_do_not_then_leave_all_at_once(deed):
    drawing_resumes, client = asyncio.Event(), Mock()
    channel = client.get_partial_messageable.return_value
    request = channel.send = channel.get_partial_message.return_value.edit = AsyncMock()

    async def encode(card):
        await drawing_resumes.wait()
        return None, []

    sender, compose = (
        MessageSender(client, SimpleNamespace(encode=encode)),
        AsyncMock(return_value=("",)),
    )
    sent = asyncio.gather(
        *(
            sender.post(number, compose)
            if deed == "post"
            else sender.edit(Posted(number, number), compose)
            for number in range(DISCORDS_LIMIT + 1)
        )
    )
    await asyncio.sleep(1.2)
    resumed_at = time.monotonic()
    drawing_resumes.set()
    await sent
    assert request.await_count == DISCORDS_LIMIT + 1
    assert time.monotonic() - resumed_at > 1
