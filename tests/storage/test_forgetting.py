import re

import sqlalchemy as sa

from bot.cluster.shards import ShardRange
from bot.storage.columns import Forget, number, part_of, person, server, text, thing
from bot.storage.corrections import Corrections
from bot.storage.database import Database
from bot.storage.forgetting import forget_server, in_server
from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from bot.storage.schema import metadata
from tests import postgres
from tests.databases import Place
from tests.seeding import fill_every_table, finished

MAY_BE_A_PERSON = re.compile(
    r".+_ids?|.+_by|(.+_)?(user|person|player|member|owner|host|author|organi[sz]er|winner)s?"
)
LEAVER, STAYER = 2**62 + 1, 2**62 + 2


def undeclared(table):
    """Columns whose names suggest a person, and that do not say what `forget` must do."""
    declared = {name for column in table.c for name in column.info.get("blank", ())}
    keeps_rows = any(column.info.get("forget") is Forget.ID for column in table.c)
    return [
        str(column)
        for column in table.columns
        if "forget" not in column.info and not column.foreign_keys and column.name not in declared
        if MAY_BE_A_PERSON.fullmatch(column.name) or (keeps_rows and column.name == "name")
    ]


def rows(place):
    return {name: place.sql(f"SELECT * FROM {name}") for name in metadata.tables}


def test_every_column_that_may_name_a_person_says_what_forget_does():
    """Declare it with person(), scope() or thing() from bot.cluster.shards import ShardRange
    from bot.storage.columns."""
    assert [name for table in metadata.tables.values() for name in undeclared(table)] == []
    columns = [number("rival_id"), number("made_by"), person("user_id", Forget.ID), text("name")]
    assert undeclared(sa.Table("t", sa.MetaData(), *columns)) == [
        "t.rival_id",
        "t.made_by",
        "t.name",
    ]


async def test_forget_reaches_every_table_and_spares_everyone_else(place, database):
    await fill_every_table(database, STAYER)
    others = rows(place)
    await fill_every_table(database, LEAVER)
    # Played in a server, so that the rows must be cleaned and do not just go with their match.
    place.sql("UPDATE matches SET in_dm = false WHERE id = ?", LEAVER)
    for table in metadata.tables.values():
        if "scope_id" in table.c:
            place.sql(f"UPDATE {table} SET scope_id = 1 WHERE scope_id = ?", LEAVER)

    await PeopleStore(database).forget(LEAVER)

    for name, left in rows(place).items():
        assert set(others[name]) <= set(left)
        for column in metadata.tables[name].columns:
            if column.info.get("forget"):
                kept = place.sql(f"SELECT 1 FROM {name} WHERE {column.name} = ?", LEAVER)
                assert bool(kept) == (name in ("exclusions", "role_holders")), column
    assert place.sql("SELECT name FROM seats WHERE user_id < 0") == [("",)]


async def test_an_excluded_persons_number_in_that_server_leads_to_no_other(place, database):
    for guild_id in (1, 2, 3):
        await MatchStore(database).create(finished(guild_id, [(LEAVER, 100), (STAYER, 0)]))
    await Corrections(database).set_excluded(1, LEAVER, True)
    for _ in range(2):
        await PeopleStore(database).forget(LEAVER)
    (barred,), (second,), (third,) = place.sql(
        "SELECT user_id FROM results JOIN seats USING (match_id, seat, user_id)"
        " WHERE seat = 0 ORDER BY scope_id"
    )
    assert barred != second == third < 0
    assert sorted(place.sql("SELECT * FROM exclusions")) == [(1, barred), (1, LEAVER)]


def test_every_table_says_which_server_its_rows_belong_to():
    """Give it a server() or scope() column, a part_of() one, or info={"in_no_server": True}."""

    def unplaced(tables):
        return [
            name
            for name, table in tables.tables.items()
            if (in_server(table, 1) is None) != table.info.get("in_no_server", False)
        ]

    assert unplaced(metadata) == []
    planned = sa.MetaData()
    sa.Table("clubs", planned, number("id", primary_key=True), server("guild_id"))
    sa.Table("members", planned, part_of("club_id", "clubs.id"))
    sa.Table("guests", planned, part_of("club_id", "clubs.id", nullable=True))
    sa.Table("badges", planned, thing("guild_id"))
    assert unplaced(planned) == ["guests", "badges"]


async def test_deleting_a_server_reaches_every_table_and_spares_all_else(place, database):
    await fill_every_table(database, STAYER)
    others = rows(place)
    await fill_every_table(database, LEAVER)
    personal = {n: r for n, r in rows(place).items() if metadata.tables[n].info.get("in_no_server")}
    await forget_server(database, LEAVER)
    assert rows(place) == others | personal


async def test_on_postgresql_forget_rewrites_nothing_until_the_next_start(own_server):
    def files_with(name):
        own_server.administer("CHECKPOINT")
        return [f for f in own_server.data.glob("base/*/*") if name.encode() in f.read_bytes()]

    def files():
        return set(place.sql("SELECT relname, relfilenode FROM pg_class WHERE relkind = 'r'"))

    async def rewritten_by_a_start(shards=None):
        before = files()
        await (await Database.open(place.location, wait=True, shards=shards)).close()
        return {name for name, _ in files() - before}

    place = Place(postgres.create_database(own_server.port))
    database = await Database.open(place.location)
    for _ in range(3):
        await MatchStore(database).create(finished(1, [(LEAVER, 100), (STAYER, 0)]))
    before = files()
    await PeopleStore(database).forget(LEAVER)
    await database.close()
    assert files() == before

    assert not await rewritten_by_a_start(ShardRange(0, 0, 2))
    assert await rewritten_by_a_start() == {"seats", "results", "standings", "ratings"}
    assert files_with(f"P{STAYER}")
    assert not files_with(f"P{LEAVER}")
    assert not await rewritten_by_a_start()
