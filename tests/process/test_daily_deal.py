"""The daily deal in the real process, and that its audit can fail."""

import asyncio
import itertools
from dataclasses import replace

from bot.features.deal import line
from tests.loopback import screen
from tests.loopback.daily import DailyPlayer, daily_faults
from tests.loopback.faults import Fault
from tests.loopback.process import until


def one_round():
    line.ROUNDS = 1


async def test_a_deal_in_a_group_dm_outlives_a_kill(world, bot, monkeypatch):
    monkeypatch.setattr(line, "ROUNDS", 1)
    bot.setup = bot.setup._replace(bugs=(f"{__name__}:one_round",))
    await bot.start()
    player, steps = DailyPlayer(world, None, 1, retry_seconds=1.0), itertools.count()
    player.channel = world.add_chat(player.person, "group")

    async def kill_once():
        if player.hand and next(steps) == 2:
            await bot.kill()
            await bot.start()

    await asyncio.wait_for(player.play(kill_once), 100)
    assert next(steps) > 2
    assert list(daily_faults([player], world, bot.sql)) == []
    assert all(version.reader is player.person for version in world.versions)

    def doubling(query, *parameters):
        return bot.sql(query, *parameters) * (2 if "deal_weeks" in query else 1)

    world.interactions.clear()
    ((secret,),) = bot.sql("SELECT secret FROM deal_days")
    hidden = line.Line.of(secret).match.round.stock[-1]
    world.versions += [replace(version, content=str(hidden)) for version in world.versions]
    faults = " ".join(daily_faults([player], world, doubling))
    assert "in deal_weeks for a score" in faults
    assert "never tapped" in faults
    assert f"showed ['{hidden}']" in faults


async def test_an_edit_that_is_repeated_late_does_not_leave_an_earlier_move_up(server, world, bot):
    await bot.start()
    player = DailyPlayer(world, None, 1)
    world.command(player.person, player.channel, "daily")
    await until(lambda: player.hand)
    hand = player.hand

    def offered():
        return screen.moves(hand.shown, "deal-move", "deal-pick")

    async def move():
        before = offered()
        world.tap(player.person, hand, before[0])
        await until(lambda: offered() != before)
        return offered()

    # The first request only acknowledges the tap.
    server.faults.plan(player.channel, None, Fault.TIMED_OUT_AFTER_EFFECT)
    await move()
    edits, newest = len(world.versions), await move()
    await until(lambda: len(world.versions) >= edits + 3)

    assert offered() == newest
