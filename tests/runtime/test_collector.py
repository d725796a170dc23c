from types import SimpleNamespace

import pytest

from bot.runtime import collector


@pytest.mark.parametrize(
    ("took", "later", "is_allowed"), [(1.0, 200, False), (1.0, 260, True), (0.02, 6, True)]
)
def test_a_slow_full_collection_puts_off_the_next(monkeypatch, took, later, is_allowed):
    now, thresholds = [0.0], []
    clock = SimpleNamespace(monotonic=lambda: now[0], thread_time=lambda: now[0])
    monkeypatch.setattr(collector, "time", clock)
    setter = SimpleNamespace(set_threshold=lambda *given: thresholds.append(given[2]))
    monkeypatch.setattr(collector, "gc", setter)
    spacing = collector.FullCollections()

    for generation, seconds in ((2, took), (0, later)):
        spacing.heard("start", {"generation": generation})
        now[0] += seconds
        spacing.heard("stop", {"generation": generation})

    assert [each == 1 for each in thresholds] == [False, is_allowed]
