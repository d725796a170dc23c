"""Results written through the real storage code, where playing the matches would take too long."""

from bot.engine.rules import Rules
from bot.storage.database import Database
from bot.storage.matches import Change, MatchStore
from bot.storage.models import Pace, Result, Seat, SeatResult, Status, TableInfo, Venue
from bot.storage.results import PEOPLE_BOARD
from bot.storage.schema import metadata

LONG_AGO = 1_700_000_000.0


def finished(scope_id, placed, at=LONG_AGO, names=None, channel_id=1):
    """`placed` holds (user id, points), the winner first."""
    seats = tuple(Seat(user_id, (names or {}).get(user_id, f"P{user_id}")) for user_id, _ in placed)
    venue = Venue(scope_id, channel_id)
    info = TableInfo(0, venue, Rules(), Pace.LIVE, seats, Status.FINISHED, since=at)
    outcomes = tuple(
        SeatResult(place, place == 1, points, points, 0)
        for place, (_, points) in enumerate(placed, 1)
    )
    return Change(info, None, True, 0, (), Result(PEOPLE_BOARD, True, outcomes))


async def add_finished_matches(store, scope_id, matches, names=None, channel_id=1):
    for number, placed in enumerate(matches):
        await store.create(finished(scope_id, placed, LONG_AGO + number * 600, names, channel_id))


async def store_finished_matches(location, scope_id, matches):
    """For a database that no bot has open."""
    database = await Database.open(location)
    try:
        await add_finished_matches(MatchStore(database), scope_id, matches)
    finally:
        await database.close()


async def fill_every_table(database, number):
    """One row in each table, new ones included, with `number` or a text of it in every column."""
    made_up = {int: number, float: number / 7, bool: True, str: f"é{number}", bytes: b"\0\xff"}
    async with database.transaction() as connection:
        for table in metadata.sorted_tables:
            if not table.info.get("seeded"):
                row = {column.name: made_up[column.type.python_type] for column in table.columns}
                await connection.execute(table.insert(), row)
