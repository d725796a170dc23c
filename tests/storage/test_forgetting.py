import re

import sqlalchemy as sa

from bot.storage.columns import Forget, number, person, text
from bot.storage.database import Database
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


def test_every_column_that_may_name_a_person_says_what_forget_does():
    """Declare it with person(), scope() or thing() from bot.storage.columns."""
    assert [name for table in metadata.tables.values() for name in undeclared(table)] == []
    columns = [number("rival_id"), number("made_by"), person("user_id", Forget.ID), text("name")]
    assert undeclared(sa.Table("t", sa.MetaData(), *columns)) == [
        "t.rival_id",
        "t.made_by",
        "t.name",
    ]


async def test_forget_reaches_every_table_and_spares_everyone_else(place, database):
    def rows():
        return {name: place.sql(f"SELECT * FROM {name}") for name in metadata.tables}

    await fill_every_table(database, STAYER)
    others = rows()
    await fill_every_table(database, LEAVER)
    # Played in a server, so that the rows must be cleaned and do not just go with their match.
    place.sql("UPDATE matches SET in_dm = false WHERE id = ?", LEAVER)
    for table in metadata.tables.values():
        if "scope_id" in table.c:
            place.sql(f"UPDATE {table} SET scope_id = 1 WHERE scope_id = ?", LEAVER)

    await PeopleStore(database).forget(LEAVER)

    for name, left in rows().items():
        assert set(others[name]) <= set(left)
        for column in metadata.tables[name].columns:
            if column.info.get("forget"):
                assert not place.sql(f"SELECT 1 FROM {name} WHERE {column.name} = ?", LEAVER)
    assert place.sql("SELECT name FROM seats WHERE user_id < 0") == [("",)]


async def test_forget_leaves_no_bytes_in_postgresql_tables(own_server):
    def files_with(name):
        own_server.administer("CHECKPOINT")
        return [f for f in own_server.data.glob("base/*/*") if name.encode() in f.read_bytes()]

    database = await Database.open(Place(postgres.create_database(own_server.port)).location)
    for _ in range(3):
        await MatchStore(database).create(finished(1, [(LEAVER, 100), (STAYER, 0)]))
    await PeopleStore(database).forget(LEAVER)
    await database.close()
    assert files_with(f"P{STAYER}")
    assert not files_with(f"P{LEAVER}")
