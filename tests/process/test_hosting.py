"""The real process on PostgreSQL, as a host runs and watches it."""

import asyncio
import re
import signal

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from bot.storage.backends.location import parse_location
from bot.storage.database import Database
from tests import postgres
from tests.loopback.process import Bot, until
from tests.process.playing import catches_up, harm_done, long_match, play_a_move, soon, stored_log


async def fetch(port, page):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/{page}") as response:
        return response.status, await response.text()


async def health_becomes(port, status, line):
    async def look():
        while (seen := await fetch(port, "healthz"))[0] != status or line not in seen[1]:  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    await soon(look())


async def test_a_second_bot_waits_and_then_plays_on(server, world, bot, postgres_place, tmp_path):
    async with Bot(server, tmp_path) as second:
        bot.postgres = second.postgres = postgres_place.setting
        second.setup = bot.setup
        await bot.start()
        await second.spawn()
        party = await long_match(world, bot)
        await until(lambda: "Waiting for it to go" in second.log)
        assert world.gateway.heard["identify"] == 1

        assert await bot.terminate() == 0
        log = stored_log(second, party)
        await until(lambda: world.gateway.heard["identify"] == 2)
        assert (await play_a_move(second, party))[: len(log)] == log
        assert harm_done(world, second) == {}

        # Someone else gets in first after an outage, so this bot must go.
        second.signal(signal.SIGSTOP)
        with postgres.out_of_reach(second.postgres):
            pass
        await (await Database.open(parse_location(second.postgres))).close()
        second.signal(signal.SIGCONT)
        assert await soon(second.process.wait()) == [1]
        assert second.log.endswith("took over the database while it was out of reach.\n")
        assert postgres.PASSWORD not in bot.log + second.log


async def test_health_and_metrics_follow_play_and_a_crash_of_the_server(world, bot, own_server):
    bot.postgres, port = postgres.create_database(own_server.port), postgres.free_port()
    await bot.start(BENDOMINO_HTTP=f"127.0.0.1:{port}")
    party = await long_match(world, bot)
    await health_becomes(port, 200, "gateway: ok\ndatabase: ok\nevent loop: ok\n")

    await asyncio.to_thread(own_server.stop, "immediate")
    await health_becomes(port, 503, "database: out of reach")
    await asyncio.to_thread(own_server.start)
    await health_becomes(port, 200, "")
    log = await play_a_move(bot, party)
    # Some deals begin with draws that the bot makes.
    while sum(cause == "chosen" for _, cause in log) < 2:
        log = await play_a_move(bot, party)
    # A move is counted after it is saved, and before it is shown.
    await catches_up(bot, party)
    assert harm_done(world, bot) == {}

    _, page = await fetch(port, "metrics")
    families = text_string_to_metric_families(page)
    figures = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert figures["bendomino_tables",] == 1
    assert figures["bendomino_moves_total", "chosen"] >= 2
    assert figures["bendomino_memory_bytes",] > 10**7
    for delay in ("answer", "table", "save", "loop"):
        assert figures[f"bendomino_{delay}_delay_seconds_count",] > 0
    assert figures["bendomino_requests_total", "yes"] > 0
    assert figures["bendomino_requests_total", "no"] > 0
    for person in party.people:
        assert not re.search(f"{person.id}|{person.name}", page)

    world.gateway.drop(resumable=False)
    await health_becomes(port, 503, "gateway: shard 0 is disconnected")
    assert " ERROR bot" not in bot.log


async def test_a_port_that_is_taken_stops_the_bot_before_it_logs_in(server, world, bot):
    status, output = await bot.run("run", BENDOMINO_HTTP=f"127.0.0.1:{server.port}")
    assert (status, world.gateway.heard["identify"]) == (1, 0)
    assert "bendomino: BENDOMINO_HTTP cannot be used" in output
    assert "Traceback" not in output
