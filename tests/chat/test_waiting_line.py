import asyncio
import math

import pytest

from bot.chat.outgoing import waiting_line
from bot.chat.outgoing.pacer import GlobalLimit
from bot.chat.outgoing.waiting_line import Need, WaitingLine
from bot.runtime.background import Background
from bot.runtime.strain import Strain
from bot.runtime.tuning import Tuning

NEEDS = {need.name[0].lower(): need for need in Need}


async def order_called(names):
    """Each name begins with its need. All join the line while pictures are behind."""
    strain, called = Strain(Tuning()), []
    line = WaitingLine(Background(), GlobalLimit(), strain, Tuning())

    async def join(name):
        await line.wait(lambda: NEEDS[name[0]])
        called.append(name)

    strain.pictures_waiting = 100
    joined = asyncio.gather(*map(join, names.split()))
    await asyncio.sleep(0.01)
    strain.pictures_waiting = 0
    await joined
    return " ".join(called)


@pytest.mark.parametrize(
    ("overdue_seconds", "order"),
    [(math.inf, "n w1 w2 w3 u1 u2 s"), (-1, "n w1 u1 w2 u2 w3 s")],
    ids=["by need", "overdue tables take every other turn"],
)
async def test_the_order_of_the_line(monkeypatch, overdue_seconds, order):
    monkeypatch.setattr(waiting_line, "_OVERDUE_SECONDS", overdue_seconds)
    assert await order_called("s u1 u2 w1 w2 w3 n") == order


async def test_hands_off_turn_go_after_those_on_turn_and_before_tables():
    assert await order_called("u w o1 o2 n") == "n o1 o2 w u"


async def test_only_an_overdue_table_is_drawn_while_hands_wait_for_the_cpu(monkeypatch):
    strain = Strain(Tuning())
    line = WaitingLine(Background(), GlobalLimit(), strain, Tuning())
    strain.pictures_waiting = 10
    hand = asyncio.create_task(line.wait(lambda: Need.OFF_TURN))
    table = asyncio.create_task(line.wait(lambda: Need.UNWATCHED))
    await asyncio.sleep(0.05)
    assert not table.done()

    monkeypatch.setattr(waiting_line, "_OVERDUE_SECONDS", -1)
    await table
    assert not hand.done()

    strain.pictures_waiting = 0
    await hand


async def test_a_hand_does_not_wait_for_requests():
    limit, strain = GlobalLimit(), Strain(Tuning())
    line = WaitingLine(Background(), limit, strain, Tuning())
    limit.queue.hold(3600)
    table = asyncio.create_task(line.wait(lambda: Need.WATCHED))
    await asyncio.sleep(0.05)
    strain.pictures_waiting = 100
    hand = asyncio.create_task(line.wait(lambda: Need.OFF_TURN))
    await asyncio.sleep(0)
    strain.pictures_waiting = 0
    await hand
    assert not table.done()
    table.cancel()


async def test_the_line_stands_still_while_hands_have_booked_the_requests():
    limit = GlobalLimit()
    line, need = WaitingLine(Background(), limit, Strain(Tuning()), Tuning()), Need.WATCHED
    limit.queue.hold(3600)

    def urgency():
        return need

    waiting = asyncio.create_task(line.wait(urgency))
    await asyncio.sleep(0.05)
    assert not waiting.done()

    need = Need.NOW
    line.review(urgency)
    await waiting
