import pytest

from bot.runtime.workers import WorkerPool

_REVIEWS = {}


@pytest.fixture
def no_workers(monkeypatch):
    """Spares starting processes, and analysing the same round again for each language."""

    async def run_here(_, lane, job, *arguments):
        if lane.name != "reviewing":
            return job(*arguments)
        if arguments not in _REVIEWS:
            _REVIEWS[arguments] = job(*arguments)
        return _REVIEWS[arguments]

    monkeypatch.setattr(WorkerPool, "run", run_here)
