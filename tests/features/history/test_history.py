import io
import json
import re

import pytest
from PIL import Image

from bot.engine.record import replay
from tests.e2e.messages import answer, labels, parts, said, text


async def test_history_has_the_record_and_a_gif_of_any_round_but_no_running_match(world):
    await world.begin(world.ann, world.bob, target=40)
    await world.play_out(world.ann, world.bob)
    assert "Round 1 is over" in said(await world.tap(world.cy, world.table(), "Replay"))
    await world.begin(world.cy, world.dee)
    page = answer(await world.command(world.cy, "history"))
    assert "Ann" in text(page)
    assert "Dee" not in text(page)

    await world.choose(world.cy, page, "1")
    match = replay(json.loads(await page.attachments[1].read()))
    assert len(match.rounds) > 1
    await world.choose(world.cy, page, str(len(match.rounds)))
    gif = await page.attachments[0].read()
    assert Image.open(io.BytesIO(gif)).n_frames >= len(match.round.chain.laid)
    assert len(gif) < 2_000_000
    await world.tap(world.cy, page, "All matches")
    assert "Past matches" in text(page)
    assert "No finished" in said(await world.command(world.cy, "history", player=world.dee))


async def test_the_round_in_which_someone_resigned_has_a_replay(bobs_turn):
    world = bobs_turn
    await world.tap(world.bob, world.panel(world.bob), "2-6 B")
    await world.resign(world.bob)
    card = answer(await world.tap(world.cy, world.table(), "Replay"))
    assert text(card).startswith("## Match 1, <t:")
    assert "ended during round 1" in text(card)
    assert Image.open(io.BytesIO(await card.attachments[0].read())).n_frames >= 2


async def test_history_pages(world):
    results = [[(1, 100 + n), (2, 0)] for n in range(7)]
    await world.add_finished_matches(results)
    page = answer(await world.command(world.ann, "history"))
    assert re.findall(r"P1\*\* (\d+)", text(page)) == [str(n) for n in range(106, 100, -1)]
    newest = parts(page, 3)[0]["options"][0]
    assert (newest["label"], newest["value"]) == ("Match 7: 106 : 0", "7")
    assert "\n**7.** " in text(page).split("106")[0]
    await world.tap(world.ann, page, "Next")
    assert re.findall(r"P1\*\* (\d+)", text(page)) == ["100"]


@pytest.mark.long
async def test_history_goes_back_to_its_player_and_page(world):
    await world.quick_match(world.ann, world.bob)
    await world.add_finished_matches([[(world.ann.id, 100), (2, 0)]] * 6 + [[(1, 100), (2, 0)]])
    page = answer(await world.command(world.cy, "history", player=world.ann))
    await world.tap(world.cy, page, "Next")
    before = text(page)
    assert before.startswith("## Past matches of Ann\n**1.**")
    await world.choose(world.cy, page, "1")
    assert labels(page) == ["Review", "Back to the list"]
    await world.choose(world.cy, page, "1")
    await world.tap(world.cy, page, "Back to the list")
    assert text(page) == before

    page = answer(await world.command(world.cy, "history", player=world.dee))
    assert "for that player" in text(page)
    await world.tap(world.cy, page, "All matches")
    assert "P1" in text(page)
