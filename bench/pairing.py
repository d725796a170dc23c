"""Simulates the waits and rating gaps of playing everywhere: `python -m bench.pairing`."""

import math
import random
from statistics import quantiles

from bot.features.offers.everywhere.pairing import Seeker, gap, pair
from bot.features.offers.offer import wait_of
from bot.storage.models import EVERYWHERE, Pace, Seat

ARRIVALS = 20_000
RATING_SPREAD = 150


def simulate(an_hour: float, pace: Pace, rng: random.Random) -> tuple[list[float], list[int]]:
    """People arrive at random, all for one pace, and stay until they are paired or lapse."""
    patience = wait_of(Seat(1), EVERYWHERE, 1, pace).lifetime
    pool, waits, gaps = list[Seeker](), list[float](), list[int]()
    arrived, arrives_at, next_at = 0, 0.0, math.inf
    while (now := min(arrives_at, next_at)) < math.inf:
        if now == arrives_at:
            pool.append(Seeker(arrived, pace, round(rng.gauss(1000, RATING_SPREAD)), now))
            arrived += 1
            arrives_at = now + rng.expovariate(an_hour / 3600) if arrived < ARRIVALS else math.inf
        pool = [each for each in pool if now < each.since + patience]
        pairs, next_at = pair(pool, (), now)
        for two in pairs:
            pool = [each for each in pool if each not in two]
            waits += [now - each.since for each in two]
            gaps.append(gap(*two))
    return waits, gaps


if __name__ == "__main__":
    print(
        "| Pace | Arrivals an hour | Paired | Median wait | 90% within | Median gap | 90% within |"
    )
    for pace in (Pace.LIVE, Pace.SLOW):
        for an_hour in (1, 10, 1000):
            waits, gaps = simulate(an_hour, pace, random.Random(1))
            *_, wait, _, _, _, long_wait = quantiles(waits, n=10)
            *_, usual_gap, _, _, _, wide_gap = quantiles(gaps, n=10)
            figures = f"{wait:.0f} s | {long_wait:.0f} s | {usual_gap:.0f} | {wide_gap:.0f}"
            print(f"| {pace} | {an_hour:,} | {len(waits) / ARRIVALS:.0%} | {figures} |")
