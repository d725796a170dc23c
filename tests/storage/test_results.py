import asyncio
import random
import shutil
from types import SimpleNamespace

from bot.chat.incoming.sight import Sight, Sights
from bot.features.history.queries import EVERYONE, HistoryQueries
from bot.features.standings.board_queries import BoardKey, BoardQueries, Order
from bot.storage import results
from bot.storage.database import Database
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from bot.storage.totals import ALL_SEASONS, WHOLE_SEASON
from bot.tables.clock import Clock
from tests.games import DATA
from tests.seeding import LONG_AGO, finished


def totals(place):
    tables = ("standings", "ratings", "rating_changes")
    return [sorted(place.sql(f"SELECT * FROM {table}")) for table in tables]


async def test_a_rebuild_equals_the_running_totals(place, database):
    """Across servers, seasons, months, table sizes and a player who was forgotten."""
    rng = random.Random(6)
    for number in range(60):
        players = rng.sample(range(1, 8), rng.randint(2, 4))
        placed = [(player, 100 - 20 * at) for at, player in enumerate(players)]
        await MatchStore(database).create(
            finished(1 + number % 2, placed, LONG_AGO + number * 100_000)
        )
        if number == 20:
            place.sql("INSERT INTO servers (guild_id, season) VALUES (1, 2)")
        if number == 40:
            await PeopleStore(database).forget(3)
    running = totals(place)
    place.sql("UPDATE ratings SET mu = 0")
    place.sql("DELETE FROM standings")

    assert await results.rebuild(database) == 60
    assert totals(place) == running
    assert all(running)


async def test_equal_scores_share_a_rank_across_pages(database):
    for winner in (1, *range(1, 13)):
        await MatchStore(database).create(finished(1, [(winner, 100), (99, 0)]))
    key = BoardKey(1, results.PEOPLE_BOARD, ALL_SEASONS, WHOLE_SEASON)
    first, last = [await BoardQueries(database).page(key, Order.WINS, n, 12) for n in (0, 7)]
    assert [row.rank for row in first.page.items] == [1] + [2] * 9
    assert [row.rank for row in last.page.items] == [2, 2, 13]
    assert (last.page.number, last.page.pages, first.own.rank) == (2, 2, 2)


async def test_matches_that_end_at_the_same_moment_are_all_rated(place, database):
    big = 2**63 - 9
    ends = [finished(big, [(big + 1 + n % 2, 100), (big + 3, 0)]) for n in range(10)]
    await asyncio.gather(*map(MatchStore(database).create, ends))
    running = totals(place)
    assert place.sql("SELECT matches FROM ratings WHERE user_id = ?", big + 3) == [(10,), (10,)]
    await results.rebuild(database)
    assert totals(place) == running


async def test_history_and_rebuild_do_not_need_consecutive_ids(place, database):
    for winner in (1, 2, 3):
        await MatchStore(database).create(finished(1, [(winner, 100), (8, 50), (9, 0)]))
    running = totals(place)
    place.sql("UPDATE results SET id = 100 + match_id + 10 * seat")
    client = SimpleNamespace(get_guild=lambda _: None)
    sight = Sight(Sights(client, Clock(lambda: 0, 0, (0, 0)), database), 1, set(), user_id=8)
    for user_id in (EVERYONE, 9):
        past = await HistoryQueries(database).recent(sight, user_id, 0, 5)
        seated = [[each.seat.user_id for each in match.seats] for match in past]
        assert seated == [[3, 8, 9], [2, 8, 9], [1, 8, 9]]
    assert await results.rebuild(database) == 3
    assert totals(place) == running


async def test_an_upgrade_joins_the_seasons_of_a_month(sqlite_place):
    shutil.copy(DATA / "version-1.0.0.db", sqlite_place.location)
    month = "FROM standings WHERE month != '' AND board = 'people' AND user_id = 12"
    sqlite_place.sql(
        f"INSERT INTO standings SELECT scope_id, board, 2, month, user_id, name, 3, 2, 100 {month}"
    )
    await (await Database.open(sqlite_place.location)).close()
    assert sqlite_place.sql(f"SELECT season, matches, wins, points {month}") == [(0, 5, 3, 159)]
