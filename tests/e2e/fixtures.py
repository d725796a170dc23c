import logging
import random
import shutil
from functools import cache
from pathlib import Path

import pytest
import simcord
from cachetools import LRUCache

from bot.app import tuned_bot
from bot.chat.outgoing.render_pool import RenderPool
from bot.engine.record import parse_deal
from bot.engine.tiles import ALL_TILES
from bot.i18n.catalogues import Catalogues
from bot.runtime.tuning import Tuning
from bot.runtime.workers import WorkerPool
from bot.settings import _likeness, load_settings
from tests.e2e import hurry
from tests.e2e.limits import check_requests
from tests.e2e.world import ANN_OPENS, World

# After these, a test is given the last picture of the same kind again.
_PICTURES_A_TEST = 8
_PICTURES, _ANSWERS = {}, {}
# Most tests begin with the same deal, and so with the same pictures.
_DRAWN = LRUCache(1000)
# Each start looks for misspelt settings among all the variables of the environment.
_LIKENESS = cache(_likeness)
ENGLISH_ONLY = Catalogues(Path(__file__).parent)


class Dealer(random.Random):
    """Seeded shuffles, after any deals that a test has stacked."""

    def __init__(self):
        super().__init__(2026)
        self.stacked = []

    def stack(self, first_tiles):
        first = parse_deal(first_tiles)
        self.stacked.append([*first, *(tile for tile in ALL_TILES if tile not in first)])

    def sample(self, tiles, count):
        return self.stacked.pop(0) if self.stacked else super().sample(tiles, count)


@pytest.fixture
def dealer():
    return Dealer()


@pytest.fixture
def errors(caplog):
    """Takes the errors logged so far. A test fails on any that it leaves untaken."""
    taken = []

    def take():
        records = [r for phase in ("setup", "call") for r in caplog.get_records(phase)]
        new = [r for r in records if r.levelno >= logging.ERROR and r not in taken]
        taken.extend(new)
        return [r.getMessage() for r in new]

    yield take
    assert take() == []


@pytest.fixture
def tuning(request, dealer):
    """Seeded, so that a test plays the same match every time. `@pytest.mark.tuning` changes it."""
    tuning = Tuning(
        deals=dealer,
        daily_secrets=random.Random(2026),
        computer_seeds=random.Random(2026),
        # The simulator would sit through a computer's pause in real time.
        computer_seconds=0,
        draw_seconds=(0, 0),
        # Simulated time stands still, so every long match would pass for a rush.
        busy_seconds=-1,
        # Registering the commands in every language would slow the start of every test.
        catalogues=ENGLISH_ONLY,
        # A long test would otherwise meet this timer in real time, and wait for it.
        first_backup_seconds=1e9,
        # So that a rated match takes one round.
        rated_target=1,
        # Or every test would begin with it in its channel.
        welcome_seconds=-1,
    )
    for mark in request.node.iter_markers("tuning"):
        tuning = tuning._replace(**mark.kwargs)
    return tuning


@pytest.fixture
def settings(empty_folder, place, monkeypatch):
    monkeypatch.setenv("BENDOMINO_DB", place.setting)
    monkeypatch.setenv("DISCORD_TOKEN", "test-token")
    monkeypatch.setattr("bot.settings._likeness", _LIKENESS)
    return load_settings()


async def run_here(_, lane, job, *arguments):
    """In place of `WorkerPool.run`, whose processes give way to all else on a busy machine."""
    if lane.name not in ("dealing", "reviewing", "thinking"):
        return job(*arguments)
    if (key := (job, *arguments)) not in _ANSWERS:
        _ANSWERS[key] = job(*arguments)
    return _ANSWERS[key]


@pytest.fixture
def abridged(request, place, monkeypatch):
    """Drawing and starting processes are most of a test's cost. `unabridged` keeps them all."""
    draw, allowance = RenderPool.draw, iter(range(_PICTURES_A_TEST if place.is_sqlite else 0))

    async def draw_some(pool, picture):
        if next(allowance, None) is not None or picture.is_slow or picture.draw not in _PICTURES:
            key = picture.draw, picture.scene
            if picture.is_slow or key not in _DRAWN:
                _DRAWN[key] = await draw(pool, picture)
            _PICTURES[picture.draw] = _DRAWN[key]
        return _PICTURES[picture.draw]

    if not (
        request.node.get_closest_marker("unabridged") or request.config.getoption("--thorough")
    ):
        monkeypatch.setattr(RenderPool, "draw", draw_some)
        monkeypatch.setattr(WorkerPool, "run", run_here)


@pytest.fixture
def hurried(request, monkeypatch, tuning):
    hurry.copy_quickly(monkeypatch)
    hurry.track_less(monkeypatch)
    if not request.config.getoption("--thorough"):
        hurry.run_sqlite_here(monkeypatch)
    if tuning.catalogues is ENGLISH_ONLY:
        hurry.translate_no_commands(monkeypatch)


@pytest.fixture
async def env(settings, place, migrated_file, tuning, errors, abridged, hurried, monkeypatch):
    if place.is_sqlite and not place.location.exists():
        shutil.copy(migrated_file, place.location)
    # Long enough for a worker process to start, and shorter than any alert.
    env = simcord.Env(tuned_bot(settings, tuning), settle_timeout=20)
    hurry.Settling(env, monkeypatch)
    await env.start()
    yield env
    await env.bot.close()
    await env.shutdown()
    env.raise_errors()
    check_requests(env.http_requests)


@pytest.fixture
async def world(env, settings, tuning):
    return World(env, settings, tuning)


@pytest.fixture
async def bobs_turn(world, dealer):
    """A two-player match in which Bob is on turn and can lay 2-6 at B."""
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob)
    return world
