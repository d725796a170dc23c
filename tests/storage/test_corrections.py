import asyncio
import random
from itertools import count as counting

import pytest

from bot.storage import corrections as module
from bot.storage import results
from bot.storage.corrections import Corrections
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from tests.seeding import LONG_AGO, finished
from tests.storage import test_results

# None is as in a database from before lengths were stored.
LENGTHS = (None, 0.1, 1.0, 1.0)


def totals(place):
    return [*test_results.totals(place), sorted(place.sql("SELECT * FROM leads"))]


async def play(database, rng, count, scope_id=1):
    for _ in range(count):
        placed = [
            (player, rng.randrange(100)) for player in rng.sample(range(1, 8), rng.randint(2, 4))
        ]
        change = finished(scope_id, placed, LONG_AGO + rng.randrange(10**7))
        result = change.result._replace(rated=rng.random() < 0.8, length=rng.choice(LENGTHS))
        await MatchStore(database).create(change._replace(result=result))


async def is_as_rebuilt(place, database):
    running = totals(place)
    await results.rebuild(database)
    return totals(place) == running


async def test_every_correction_leaves_what_a_rebuild_would_and_can_be_undone(place, database):
    rng, corrections = random.Random(3), Corrections(database)
    await play(database, rng, 15)
    place.sql("INSERT INTO servers (guild_id, season) VALUES (1, 2)")
    await play(database, rng, 15)
    await play(database, rng, 3, scope_id=9)
    original = totals(place)
    steps = [(corrections.set_voided, match_id) for match_id in rng.sample(range(1, 31), 3)]
    steps += [(corrections.set_excluded, user_id) for user_id in (2, 5)]
    for on in (True, False):
        rng.shuffle(steps)
        for correct, which in steps:
            before = totals(place)
            await correct(1, which, on)
            await corrections.recount(1)
            assert totals(place) != before
            assert await is_as_rebuilt(place, database)
    assert totals(place) == original


@pytest.fixture
def before_commit(monkeypatch):
    """Makes a recount's steps tiny, and gives a list of what to do before each of its commits."""
    hooks, commit = [], module._Recount._commit

    async def hooked(self, steps):
        for hook in hooks:
            await hook()
        await commit(self, steps)

    monkeypatch.setattr(module, "_ROWS_AT_ONCE", 25)
    monkeypatch.setattr(module._Recount, "_commit", hooked)
    return hooks


async def test_matches_may_end_between_any_two_steps(place, database, before_commit):
    rng, corrections, steps = random.Random(4), Corrections(database), counting()
    await play(database, rng, 45)

    async def end_a_match():
        if next(steps) < 45:
            await play(database, rng, 1)

    before_commit.append(end_a_match)
    await corrections.set_excluded(1, 2, True)
    await corrections.recount(1)
    assert next(steps) > 45
    assert await is_as_rebuilt(place, database)


async def test_a_recount_starts_again_for_a_correction_or_a_forgotten_person(
    place, database, before_commit
):
    corrections, people, steps = Corrections(database), PeopleStore(database), counting()
    await play(database, random.Random(4), 20)
    meanwhile = {
        2: lambda: corrections.set_voided(1, 3, True),
        5: lambda: people.forget(7),
        8: lambda: people.forget(4),
    }

    async def act():
        if action := meanwhile.pop(next(steps), None):
            await action()

    before_commit.append(act)
    await corrections.set_excluded(1, 4, True)
    await corrections.recount(1)
    assert not meanwhile
    assert place.sql("SELECT 1 FROM ratings WHERE user_id IN (4, 7)") == []
    assert await is_as_rebuilt(place, database)


async def test_a_recount_that_is_cut_off_anywhere_is_owed_until_it_is_finished(
    place, database, before_commit
):
    rng = random.Random(5)
    await play(database, rng, 12)
    for last in range(40):
        await Corrections(database).set_excluded(1, 2, last % 2 == 0)
        steps = iter(range(last))

        async def die(steps=steps):
            if next(steps, None) is None:
                raise InterruptedError

        before_commit[:] = [die]
        try:
            await Corrections(database).recount(1)
            break
        except InterruptedError:
            before_commit.clear()
        restarted = Corrections(database)
        assert await restarted.owed() == [1]
        await restarted.recount(1)
        assert await restarted.owed() == []
        assert await is_as_rebuilt(place, database)
    assert 4 < last < 39


async def test_repeats_share_one_recount(database, monkeypatch):
    corrections, runs, run = Corrections(database), [], module._Recount.run
    monkeypatch.setattr(module._Recount, "run", lambda self: runs.append(self) or run(self))
    await play(database, random.Random(6), 10)

    async def tap():
        await corrections.set_voided(1, 1, True)
        await corrections.set_excluded(1, 99, True)
        await corrections.recount(1)

    await asyncio.gather(tap(), tap(), tap())
    await tap()
    assert len(runs) == 1
    assert corrections.progress(1) > 0.9
