"""Every feature in every language, with the longest names. `env` checks each message."""

import pytest

from bot.chat.outgoing.render_pool import RenderPool
from tests.e2e.limits import message_payloads
from tests.i18n.speaking import SHIPPED, every_language, speak
from tests.i18n.tour import Tour

# Each of these characters doubles: by its escape, or in UTF-16.
LONGEST_NAMES = ("*" * 32, "_" * 32, "🁫" * 32, "|" * 32)


@every_language
@pytest.mark.long
@pytest.mark.tuning(catalogues=SHIPPED)
async def test_every_message_is_within_discords_limits(world, monkeypatch, code):
    async def draw_nothing(*_):
        return b"picture"

    monkeypatch.setattr(RenderPool, "draw", draw_nothing)
    speak(world, code)
    tour = Tour(world, LONGEST_NAMES)

    await tour.everywhere()

    assert world.sql("SELECT status FROM matches ORDER BY id")[0] == ("finished",)
    assert {
        "move",
        "replay",
        "hint",
        "puzzle",
        "lesson",
        "review",
        "choice",
        "tried",
    } <= tour.tapped
    assert world.sql("SELECT stage FROM tournaments") == [("finished",)] * 2
    sent = str([body for _, body in message_payloads(world.env.http_requests)])
    assert repr(SHIPPED.translator(code)("Rematch")) in sent
