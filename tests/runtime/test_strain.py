from types import SimpleNamespace

import pytest

from bot.runtime import strain as module
from bot.runtime.strain import Strain
from bot.runtime.tuning import Tuning


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, cpu=0.0)
    fake = SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.cpu)
    monkeypatch.setattr(module, "time", fake)
    return clock


def run(clock, strain, *, share, tables=200, seconds=40):
    for _ in range(seconds):
        clock.now, clock.cpu = clock.now + 1, clock.cpu + share
        for match_id in range(tables):
            strain.note_play(match_id, scope_id=1)
        has_room = strain.has_room
    return has_room


@pytest.mark.parametrize(
    ("share", "tables", "has_room"), [(0.55, 200, True), (0.8, 200, False), (0.8, 20, True)]
)
def test_only_a_crowded_bot_with_a_busy_loop_has_no_room(clock, share, tables, has_room):
    assert run(clock, Strain(Tuning()), share=share, tables=tables) is has_room


@pytest.mark.parametrize(("share", "let_in"), [(0.55, 21), (0.3, 100)])
def test_a_stretched_bot_lets_a_rush_in_a_part_at_a_time(clock, share, let_in):
    strain, opened = Strain(Tuning()), 0
    run(clock, strain, share=share)

    while strain.has_room and opened < 100:
        strain.note_opened()
        opened += 1

    assert opened == let_in
    assert run(clock, strain, share=share)


def test_pictures_that_keep_waiting_fill_the_bot_and_a_burst_does_not(clock):
    strain = Strain(Tuning())
    strain.pictures_waiting = 200
    assert run(clock, strain, share=0, tables=1, seconds=2)
    assert not run(clock, strain, share=0, tables=1, seconds=10)
    strain.pictures_waiting = 0
    assert run(clock, strain, share=0, tables=1)
