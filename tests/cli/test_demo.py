import random
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.request import ProxyHandler, build_opener

import pytest

from bot.cli.demo_server import _NO_PAUSES, demo_server
from tests.e2e.messages import moves, text


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """Some deals give so many moves that they come in a menu, and not as buttons."""
    seeds = {"deals": random.Random(2026), "computer_seeds": random.Random(2026)}
    seeds["daily_secrets"] = random.Random(2026)
    monkeypatch.setattr("bot.cli.demo_server._NO_PAUSES", _NO_PAUSES._replace(**seeds))


def test_the_demo_serves_on_loopback_and_leaves_nothing_behind(empty_folder):
    command = [sys.executable, "-m", "bot", "demo", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", demo.stdout.readline())[0]
            with build_opener(ProxyHandler({})).open(address) as page:
                assert page.status == 200
        finally:
            demo.terminate()
    assert demo.returncode == 0
    assert list(empty_folder.iterdir()) == []


async def test_the_computers_reply_is_in_by_the_time_a_tap_is_answered(tmp_path):
    async with demo_server(tmp_path / "demo.db") as preview:
        player = preview.viewers[0]
        for _ in range(2):
            panel = preview.channel.history(viewer=player)[-1]
            await player.click(panel, label=moves(panel)[0])
        welcome, table, panel = preview.channel.history(viewer=player)
        assert "curved tiles" in text(welcome)
        assert "Medium computer" in text(table)
        assert "Your turn" in text(panel)


async def test_pictures_stay_on_the_page_until_it_is_redrawn(tmp_path):
    async with demo_server(tmp_path / "demo.db") as preview:
        player, page = preview.viewers[0], preview._open_page()
        shown = preview._page_payload(page)["assets"]
        panel = preview.channel.history(viewer=player)[-1]
        assert panel.attachments[0].filename in [asset["filename"] for asset in shown.values()]
        await player.click(panel, label=moves(panel)[0])
        assert preview._page_payload(page)["assets"].keys() == shown.keys()


async def test_the_demo_can_begin_with_a_daily_deal_and_its_table(tmp_path, abridged):
    async with demo_server(tmp_path / "demo.db", daily=True) as preview:
        *_, shared, table, hand = preview.channel.history(viewer=preview.viewers[0])
        assert "Score: " in text(shared)
        assert all(name in text(table) for name in ("Guest", "Friend", "Expert computer"))
        assert moves(hand)


async def test_time_stands_still_in_a_blitz_match(tmp_path):
    async with demo_server(tmp_path / "demo.db") as preview:
        for player in preview.viewers[1:3]:
            await player.slash(preview.channel, "bendomino find", pace="blitz")
        assert abs((preview.env.now() - preview.capture_time).total_seconds()) < 1
        await preview.env.advance_time(3600)
        with closing(sqlite3.connect(tmp_path / "demo.db")) as database:
            blitz = "SELECT status, alerted FROM matches WHERE pace = 'blitz'"
            assert database.execute(blitz).fetchall() == [("playing", 0)]
