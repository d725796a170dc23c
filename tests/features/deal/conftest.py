import pytest

from bot.features.deal import deals, line, news, playing, result
from bot.features.deal.referee import DEALING
from bot.runtime.workers import WorkerPool

_ANSWERS = {}


@pytest.fixture
def brief(monkeypatch, abridged):
    """Two rounds, and each position is thought about once for all the tests."""
    for module in (deals, line, news, playing, result):
        monkeypatch.setattr(module, "ROUNDS", 2)
    run = WorkerPool.run

    async def remembered(pool, lane, job, *arguments):
        if lane != DEALING:
            return await run(pool, lane, job, *arguments)
        if arguments not in _ANSWERS:
            _ANSWERS[arguments] = await run(pool, lane, job, *arguments)
        return _ANSWERS[arguments]

    monkeypatch.setattr(WorkerPool, "run", remembered)
