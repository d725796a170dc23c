import asyncio
import random

from bot.storage import results
from bot.storage.corrections import Corrections
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from tests.seeding import LONG_AGO, finished
from tests.storage.test_results import totals

# None is as in a database from before lengths were stored.
LENGTHS = (None, 0.1, 1.0, 1.0)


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
            assert totals(place) != before
            assert await is_as_rebuilt(place, database)
    assert totals(place) == original


async def test_a_recount_takes_in_what_happens_meanwhile(place, database):
    """Matches end, another manager acts, and two people are forgotten, one of them excluded."""
    rng, corrections = random.Random(4), Corrections(database)
    await play(database, rng, 140)
    await corrections.set_excluded(1, 4, True)
    await asyncio.gather(
        corrections.set_excluded(1, 2, True),
        corrections.set_voided(1, 3, True),
        PeopleStore(database).forget(7),
    )
    assert place.sql("SELECT 1 FROM ratings WHERE user_id IN (2, 4, 7)") == []
    await asyncio.gather(corrections.set_excluded(1, 2, False), play(database, rng, 8))
    await PeopleStore(database).forget(4)
    assert await is_as_rebuilt(place, database)
