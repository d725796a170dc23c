import pytest

from tests.features.tournaments.night import Night


@pytest.fixture
def night(world):
    return Night(world)
