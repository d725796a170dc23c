import pytest

from bench import ratings as simulation
from bench.ratings import Server
from bot.storage import results
from bot.storage.corrections import Corrections
from bot.storage.people import PeopleStore
from bot.storage.rating import MOST_LEAD
from bot.tables.scoring import length_after
from tests.storage.test_results import totals


def everything(place):
    return [*totals(place), sorted(place.sql("SELECT * FROM leads"))]


@pytest.mark.parametrize(
    ("farm", "most"),
    [
        (simulation.forgetting, MOST_LEAD),
        (simulation.conceding(1, 1), 10),
        (simulation.conceding(2, 1), 20),
        (simulation.conceding(1, 6), MOST_LEAD),
        (simulation.table_of_three, 2 * MOST_LEAD),
    ],
)
async def test_farming_earns_little_and_recounts_the_same(place, database, farm, most):
    server = Server(database, 3, is_plain=False)
    for number in range(7):
        await farm(server, number)
    assert 1000 < (await server.ratings())[0] <= 1000 + most
    live = everything(place)
    for voided in (True, False):
        await Corrections(database).set_voided(server.id, 2, voided)
        await Corrections(database).recount(server.id)
    assert everything(place) == live
    await results.rebuild(database)
    assert everything(place) == live


async def test_resigning_early_costs_the_loser_as_much_as_playing_on(database):
    rated = []
    for moves in (1, 3, 6):
        server = Server(database, 2, is_plain=False)
        await server.play((0, 1), length_after(moves))
        rated.append(await server.ratings())
    assert rated == [[1001, 947], [1013, 947], [1053, 947]]


async def test_a_voided_or_excluded_win_leaves_the_ratings_of_a_server_without_it(database):
    orders = [(0, 1), (2, 0), (0, 1), (0, 1), (1, 0)]
    server, without = Server(database, 3, is_plain=False), Server(database, 3, is_plain=False)
    for order in orders:
        await server.play(order)
    for order in orders[2:]:
        await without.play(order)
    await Corrections(database).set_voided(server.id, 1, True)
    await Corrections(database).set_excluded(server.id, server.people[2], True)
    await Corrections(database).recount(server.id)
    assert await server.ratings() == await without.ratings()


async def test_a_forgotten_rival_limits_only_new_rivals_and_only_for_a_month(database):
    server, gains = Server(database, 5, is_plain=False), []
    for order in [(2, 0), *[(0, 1)] * 4]:
        await server.play(order)
    await PeopleStore(database).forget(server.people[1])
    for rival, days in ((3, 0), (2, 0), (4, 31)):
        server.now += days * 86_400
        before = (await server.ratings())[0]
        await server.play((0, rival))
        gains.append((await server.ratings())[0] - before)
    assert gains[0] <= 1
    assert min(gains[1:]) > 20
