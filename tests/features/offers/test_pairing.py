import math
import random

from bot.features.offers.everywhere.pairing import Seeker, gap, pair
from bot.storage.models import Pace


def seekers(*ratings):
    return [Seeker(number, Pace.LIVE, rating, 0) for number, rating in enumerate(ratings)]


def test_near_ratings_meet_at_once_and_far_ones_after_a_while():
    low, middle, near, high = pool = seekers(800, 1000, 1010, 1150)
    assert pair(pool, (), 0) == ([(middle, near)], 60)
    assert pair([low, high], (), 59.9).pairs == []
    assert pair([low, high], (), 60) == ([(low, high)], math.inf)


def test_any_pool_keeps_paces_and_blocks_apart_and_names_its_next_moment():
    rng = random.Random(1)
    for _ in range(300):
        pool = [
            Seeker(each, rng.choice(list(Pace)), rng.randint(600, 1400), rng.uniform(0, 60))
            for each in range(rng.randint(0, 9))
        ]
        apart = {frozenset(rng.sample(range(9), 2)) for _ in range(6)}
        pairs, next_at = pair(pool, apart, 60)
        paired = [each for two in pairs for each in two]
        assert len(set(paired)) == len(paired)
        assert [gap(*two) for two in pairs] == sorted(gap(*two) for two in pairs)
        for first, second in pairs:
            assert first.pace is second.pace
            assert {first.user_id, second.user_id} not in apart
        rest = [each for each in pool if each not in paired]
        assert pair(rest, apart, min(next_at, 1e9) - 0.01).pairs == []
        assert next_at == math.inf or pair(rest, apart, next_at).pairs
