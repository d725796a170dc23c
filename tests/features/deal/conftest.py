import pytest

from bot.features.deal import deals, line, news, playing, result


@pytest.fixture
def brief(monkeypatch):
    for module in (deals, line, news, playing, result):
        monkeypatch.setattr(module, "ROUNDS", 2)
