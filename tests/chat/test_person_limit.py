"""Costly requests: identical ones are done once, and one person may make only so many."""

import re

from bot.chat.outgoing.render_pool import RenderPool
from bot.runtime.workers import WorkerPool
from tests.e2e.messages import answer, said
from tests.e2e.world import ANN_OPENS


def calls_of(monkeypatch, part, name):
    calls, method = [], getattr(part, name)
    monkeypatch.setattr(part, name, lambda *given: calls.append(given) or method(*given))
    return calls


async def test_a_burst_of_replays_draws_once_and_is_told_when_to_try_again(world, monkeypatch):
    await world.quick_match(world.ann, world.bob)
    drawn = calls_of(monkeypatch, world.env.bot.parts.get(RenderPool), "draw")

    *served, refused = await world.race(*[(world.ann, world.table(), "Replay")] * 13)

    assert len(drawn) == 1
    assert all(answer(each).attachments for each in served)
    assert answer(await world.tap(world.bob, world.table(), "Replay")).attachments
    wait = int(re.search(r"try again <t:(\d+):R>", said(refused))[1]) - world.env.now().timestamp()
    await world.env.advance_time(wait + 0.01)
    assert answer(await world.tap(world.ann, world.table(), "Replay")).attachments


async def test_a_burst_of_hints_is_thought_about_once(world, dealer, monkeypatch):
    dealer.stack(" ".join(reversed(ANN_OPENS.split("  "))))
    await world.command(world.ann, "solo")
    thoughts = calls_of(monkeypatch, world.env.bot.parts.get(WorkerPool), "run")

    answers = await world.race(*[(world.ann, world.panel(world.ann), "Hint")] * 25)

    assert len(thoughts) == 1
    assert sum("try again" in said(each) for each in answers if each.followups) == 5
