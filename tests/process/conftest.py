import sys

import pytest

from tests.loopback.fleet import Fleet
from tests.loopback.launcher import Setup
from tests.loopback.process import Bot
from tests.loopback.server import Server

# These tests send POSIX signals and look for processes in /proc.
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture
def shards():
    return 1


@pytest.fixture
async def server(shards):
    async with Server(shards=shards) as server:
        yield server


@pytest.fixture
def world(server):
    return server.world


@pytest.fixture
async def bot(server, tmp_path, migrated_file):
    """Not yet started."""
    folder = tmp_path / "disk"
    folder.mkdir()
    async with Bot(server, folder) as bot:
        bot.setup = Setup(draws=False, pauses=False, login_seconds=0.2, seed=1)
        bot.migrated = migrated_file
        yield bot


@pytest.fixture
async def fleet(server, postgres_place, tmp_path):
    """Not yet started."""
    async with Fleet(server, tmp_path) as fleet:
        fleet.postgres, fleet.setup = postgres_place.setting, fleet.setup._replace(seed=1)
        yield fleet
