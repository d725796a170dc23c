import random

from bot.features.standings.board_queries import BoardKey, Order
from bot.storage import results
from bot.storage.database import Database
from bot.ui.stores import Stores
from tests.seeding import LONG_AGO, finished


async def totals(database):
    tables = ("standings", "ratings", "rating_changes")
    return [[tuple(row) for row in await database.rows(f"SELECT * FROM {t}")] for t in tables]


async def test_a_rebuild_equals_the_running_totals(tmp_path):
    """Across servers, seasons, months, table sizes and a player who was forgotten."""
    database, rng = await Database.open(tmp_path / "bot.db"), random.Random(6)
    stores = Stores(database)
    for number in range(60):
        players = rng.sample(range(1, 8), rng.randint(2, 4))
        placed = [(player, 100 - 20 * place) for place, player in enumerate(players)]
        await stores.matches.create(finished(1 + number % 2, placed, LONG_AGO + number * 100_000))
        if number == 20:
            await stores.admin.begin_season(1, 2)
        if number == 40:
            await stores.people.forget(3)
    running = await totals(database)
    await database.write("UPDATE ratings SET mu = 0")
    await database.write("DELETE FROM standings")

    assert await results.rebuild(database) == 60
    assert await totals(database) == running
    assert all(running)
    await database.close()


async def test_equal_scores_share_a_rank_across_pages(tmp_path):
    database = await Database.open(tmp_path / "bot.db")
    stores = Stores(database)
    for winner in (1, *range(1, 13)):
        await stores.matches.create(finished(1, [(winner, 100), (99, 0)]))
    key = BoardKey(1, results.PEOPLE_BOARD, results.ALL_SEASONS, results.WHOLE_SEASON)
    first, last = [await stores.leaderboards.page(key, Order.WINS, n, 12) for n in (0, 7)]
    await database.close()
    assert [row.rank for row in first.rows] == [1] + [2] * 9
    assert [row.rank for row in last.rows] == [2, 2, 13]
    assert (last.number, last.pages, first.own.rank) == (2, 2, 2)
