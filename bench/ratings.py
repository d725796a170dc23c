"""What honest play and farming do to ratings: `python -m bench.ratings`.

Farming goes through the bot's own storage, into a throwaway SQLite file, and `forget` is the real
one. "Plain" is the same results under the bare model, which a result with no length is given.
"""

import asyncio
import math
import random
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from itertools import combinations, count
from pathlib import Path
from statistics import fmean, pstdev

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from bot.storage.rating import Rating
from bot.storage.schema import ratings
from bot.storage.totals import ALL_SEASONS, Played, Totals
from bot.tables.scoring import RATED_A_DAY, length_after
from tests.seeding import LONG_AGO, finished

# So many servers of each honest kind.
SERVERS = 200
MATCHES_EACH = 40
FARMING_DAYS = 30

_ids = count(1)


class Server:
    def __init__(self, database: Database, people: int, *, is_plain: bool) -> None:
        self.database, self.is_plain = database, is_plain
        self.id, self.people = next(_ids), [next(_ids) for _ in range(people)]
        self.now = LONG_AGO

    async def play(self, order: Sequence[int], length: float = 1.0) -> None:
        """`order` has the winner first. Each day has as many matches as are rated."""
        self.now += 86_400 / RATED_A_DAY
        change = finished(self.id, [(self.people[at], 0) for at in order], self.now)
        result = change.result._replace(length=None if self.is_plain else length)
        await MatchStore(self.database).create(change._replace(result=result))

    async def ratings(self) -> list[int]:
        here = sa.select(ratings).filter_by(scope_id=self.id, season=ALL_SEASONS)
        rated = {row.user_id: Rating.of(row.mu, 0).value for row in await self.database.rows(here)}
        return [rated.get(person, 1000) for person in self.people]


Farm = Callable[[Server, int], Awaitable[None]]


def conceding(accounts: int, moves: int) -> Farm:
    async def farm(server: Server, _number: int) -> None:
        for account in range(1, accounts + 1):
            await server.play((0, account), length_after(moves))
        # Each pair has its own rated matches.
        server.now -= (accounts - 1) * 86_400 / RATED_A_DAY

    return farm


async def forgetting(server: Server, number: int) -> None:
    """Three times a day, the most that `forget` allows."""
    await server.play((0, 1))
    if number % RATED_A_DAY in (0, 2, 4):
        await PeopleStore(server.database).forget(server.people[1])


async def losing_sometimes(server: Server, number: int) -> None:
    await server.play((1, 0) if number % 5 == 3 else (0, 1))


async def table_of_three(server: Server, _number: int) -> None:
    await server.play((0, 1, 2))


FARMS = {
    "One account resigns after a move each": conceding(1, 1),
    "Two accounts do": conceding(2, 1),
    "One account loses full matches": conceding(1, 6),
    "Two accounts do so": conceding(2, 6),
    "Both at one table": table_of_three,
    "One that wins every fifth": losing_sometimes,
    "One that uses `forget` three times a day": forgetting,
}


async def farmed(database: Database, farm: Farm, *, is_plain: bool) -> str:
    server, figures = Server(database, 3, is_plain=is_plain), []
    for number in range(FARMING_DAYS * RATED_A_DAY):
        await farm(server, number)
        if number + 1 in (RATED_A_DAY, FARMING_DAYS * RATED_A_DAY):
            figures.append((await server.ratings())[0])
    return " / ".join(map(str, figures))


def honest(people: int, chance: float, *, is_plain: bool) -> str:
    """Skills are evenly spaced, and the best beats the worst with that `chance`."""
    rng, step = random.Random(1), math.log(chance / (1 - chance)) / (people - 1)
    best, in_order = [], []
    for _ in range(SERVERS):
        totals = Totals()
        for _ in range(people * MATCHES_EACH // 2):
            a, b = rng.sample(range(people), 2)
            order = (a, b) if rng.random() < 1 / (1 + math.exp(step * (a - b))) else (b, a)
            # One match in twenty is given up early.
            length = length_after(rng.randint(1, 5)) if rng.random() < 0.05 else 1.0
            stored = None if is_plain else length
            totals.rate([Played(0, at, 1, 1, who, at, stored) for at, who in enumerate(order)])
        skills = totals.ladders[1, ALL_SEASONS].skills
        rated = [Rating.of(skills[who].mu, 0).value for who in range(people)]
        best.append(rated[0])
        in_order += [better > worse for better, worse in combinations(rated, 2)]
    return f"{fmean(best):.0f} ± {pstdev(best):.0f}, {fmean(in_order):.0%}"


async def main(folder: str) -> None:
    database = await Database.open(Path(folder, "ratings.db"))
    try:
        print(f"The farmer's rating after a day / {FARMING_DAYS} days: the bot's | plain")
        for name, farm in FARMS.items():
            both = [await farmed(database, farm, is_plain=plain) for plain in (False, True)]
            print("", name, *both, "", sep=" | ", flush=True)
        print("The best player's rating, and the pairs in the order of skill: the bot's | plain")
        for people, chance in ((2, 0.6), (2, 0.75), (3, 0.7), (8, 0.8)):
            both = [honest(people, chance, is_plain=p) for p in (False, True)]
            print("", people, f"{chance:.0%}", *both, "", sep=" | ", flush=True)
    finally:
        await database.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(temporary))
